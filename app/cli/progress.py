"""A run's progress on standard error: a live tree on a terminal, and plain lines elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from graphs.core.scope import Json

_ITEM = re.compile(r"\[\d+\]$")


class Progress:
    def __init__(self, *, quiet: bool) -> None:
        self.console, self._quiet = Console(stderr=True), quiet
        self._members: dict[tuple[str, ...], Counter[str]] = {}
        self._live: Live | None = None

    def __enter__(self) -> None:
        if self.console.is_terminal and not self._quiet:
            self._live = Live(get_renderable=self._tree, console=self.console, transient=True, redirect_stdout=False)
            self._live.start()

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()
            self.console.print(self._tree())

    @contextmanager
    def paused(self) -> Iterator[None]:
        if self._live:
            self._live.stop()
        yield
        self.__enter__()

    def report(self, event: Json) -> None:
        if self._quiet:
            return
        # All the items of an iteration count towards one line.
        path, what = tuple(_ITEM.sub("[]", part) for part in event["progress"]["path"]), event["progress"]["event"]
        counts = self._members.setdefault(path, Counter())
        counts[what] += 1
        if not self._live and what != "agentFailed" and counts[what] in (1, 10, 100, 1_000, 10_000, 100_000):
            state = "started" if what == "agentStarted" else "done"
            times = f" x{counts[what]}" if counts[what] > 1 else ""
            self.console.out(f"{state}: {' > '.join(path)}{times}", highlight=False)

    def _tree(self) -> Text:
        order = {path: place for place, path in enumerate(list(self._members))}
        paths = sorted(order, key=lambda path: [order.get(path[: n + 1], -1) for n in range(len(path))])
        return Text("\n").join(_line(path, self._members[path]) for path in paths)


def _line(path: tuple[str, ...], counts: Counter[str]) -> Text:
    started, done = counts["agentStarted"], counts["agentSucceed"]
    mark, style = ("✗", "red") if counts["agentFailed"] else ("✓", "green") if done == started else ("…", "yellow")
    indent = "  " * sum(not part.endswith("[]") for part in path[:-1])
    return Text.assemble(indent, (mark, style), f" {path[-1]}", (f"  {done} done" if started > 1 else "", "dim"))
