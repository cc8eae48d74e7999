"""A run's record as a tree, on standard error."""

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from graphs.core.masking import mask
from graphs.core.record import Call
from graphs.core.text import clean

MAX_BRANCHES = 30
_STYLES = {"workflow": "bold", "agent": "bold", "model": "magenta", "tool": "cyan"}


def show_trace(root: Call) -> None:
    Console(stderr=True).print(_tree(root))


def _tree(call: Call) -> Tree:
    tree, below = Tree(_label(call), guide_style="dim"), call["calls"]
    shown = [inner for place, inner in enumerate(below) if place < MAX_BRANCHES or inner["error"]][: 2 * MAX_BRANCHES]
    tree.children += map(_tree, shown)
    if len(shown) < len(below):
        tree.add(Text(f"and {len(below) - len(shown):,} more", "dim"))
    return tree


def _label(call: Call) -> Text:
    details, seconds = call.get("details", {}), call["seconds"]
    facts = (
        call["kind"],
        "item" in call and f"item {call['item']}",
        f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms",
        call["input_tokens"] and f"{call['input_tokens']:,} → {call['output_tokens']:,} tokens",
        "level" in details and f"level {details['level']}: {details.get('resource', details['skill'])}",
        call.get("writes") and f"wrote {', '.join(map(str, call['writes']))}",
    )
    name, rest = (mask(clean(text)) for text in (call["name"], " · ".join(str(fact) for fact in facts if fact)))
    failure = f"  ✗ {call['error']}" if call["error"] else ""
    return Text.assemble((name, _STYLES[call["kind"]]), (f"  {rest}", "dim"), (failure, "red"))
