"""Routing decisions in a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.prompt import Prompt
from rich.table import Table
from rich.text import Text

from graphs.core.scope import Json
from graphs.core.text import clean
from graphs.router.decision import Decision

BAR_LENGTH = 20
NO_AGENT = "(no agent)"


def show(what: RenderableType) -> None:
    if not isinstance(what, str):
        Console().print(what, soft_wrap=isinstance(what, Text))
    elif what:
        print(what)


def headline(decision: Decision) -> Text:
    agents = " → ".join(str(step["agent"]) for step in decision["plan"]) or NO_AGENT
    style = "bold yellow" if decision["needs_clarification"] else "bold green"
    return Text.assemble((agents, style), f"  {decision['confidence']:.0%}\n", (decision["reasoning"], "dim"))


def details(decision: Decision) -> Group:
    primary, secondary = decision["intents"]["primary"], decision["intents"]["secondary"]
    intents = ", ".join(f"{intent['type']} {intent['score']:.2f}" for intent in (primary, *secondary))
    scores = ((agent, f"{s:.2f}", "█" * round(s * BAR_LENGTH)) for agent, s in decision["scores"].items())
    steps = [(s["agent"], f"{s['confidence']:.0%}", _excerpt(s["subtask"])) for s in decision["plan"]]
    return Group(
        headline(decision),
        Text(f"\nIntents: {intents}\nComplexity: {decision['complexity']:.2f}"),
        *([_table(("Plan", "Confidence", "Subtask"), steps)] if len(steps) > 1 else []),
        _table(("Agent", "Score", ""), scores),
    )


def batch_table(decisions: Iterable[tuple[str, Decision]]) -> Table:
    rows = ((_excerpt(text), headline(d).plain.partition("  ")[0], f"{d['confidence']:.0%}") for text, d in decisions)
    return _table(("Request", "Agent", "Confidence"), rows)


def history_table(rows: Iterable[Json]) -> Table:
    def cells(row: Json) -> Sequence[object]:
        decided = (
            (f"{row['confidence']:.0%}", f"{row['decision_seconds'] * 1000:.1f} ms") if row["selections"] else "--"
        )
        ran = (f"{row['successes'] / row['runs']:.0%}", f"{row['run_seconds']:.1f} s") if row["runs"] else "--"
        return (row["agent"] or NO_AGENT, row["selections"], *decided, row["runs"], *ran)

    return _table(("Agent", "Chosen", "Confidence", "To decide", "Runs", "Success", "To run"), map(cells, rows))


def choose(question: Json) -> str:
    console = Console(stderr=True)
    console.print(Text(question["message"]))
    return Prompt.ask("Agent", console=console, choices=question["candidates"], default=question["candidates"][0])


def _excerpt(text: str) -> str:
    line = " ".join(clean(text[:200]).split())
    return line if len(line) <= 60 else f"{line[:59]}…"


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    return table
