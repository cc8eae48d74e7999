"""A run's progress on standard error: a live tree on a terminal, and plain lines elsewhere."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from graphs.core.scope import Json

_ITEM = re.compile(r"\[\d+\]$")


@contextmanager
def live_progress(*, quiet: bool) -> Iterator[Callable[[Json], None] | None]:
    console = Console(stderr=True)
    members: dict[tuple[str, ...], Counter[str]] = {}

    def on_progress(event: Json) -> None:
        # All the items of an iteration count towards one line.
        path, what = tuple(_ITEM.sub("[]", part) for part in event["progress"]["path"]), event["progress"]["event"]
        counts = members.setdefault(path, Counter())
        counts[what] += 1
        if not console.is_terminal and what != "agentFailed" and counts[what] in (1, 10, 100, 1_000, 10_000, 100_000):
            times = f" x{counts[what]}" if counts[what] > 1 else ""
            console.out(
                f"{'started' if what == 'agentStarted' else 'done'}: {' > '.join(path)}{times}", highlight=False
            )

    def tree() -> Text:
        order = {path: place for place, path in enumerate(list(members))}
        paths = sorted(order, key=lambda path: [order.get(path[: n + 1], -1) for n in range(len(path))])
        return Text("\n").join(_line(path, members[path]) for path in paths)

    if quiet or not console.is_terminal:
        yield None if quiet else on_progress
    else:
        with Live(get_renderable=tree, console=console, refresh_per_second=8, redirect_stdout=False):
            yield on_progress


def _line(path: tuple[str, ...], counts: Counter[str]) -> Text:
    started, done = counts["agentStarted"], counts["agentSucceed"]
    mark, style = ("✗", "red") if counts["agentFailed"] else ("✓", "green") if done == started else ("…", "yellow")
    indent = "  " * sum(not part.endswith("[]") for part in path[:-1])
    return Text.assemble(indent, (mark, style), f" {path[-1]}", (f"  {done} done" if started > 1 else "", "dim"))
