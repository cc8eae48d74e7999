"""Where an agent stands in a run. Unlike the scope, none of it is saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from graphs.core.deps import Deps
from graphs.core.events import Stream
from graphs.core.scope import Json, Scope


class Frame(NamedTuple):
    deps: Deps
    path: tuple[str, ...] = ()
    on_progress: Callable[[Json], None] | None = None
    stream: Stream | None = None
    """Set only where the agent's output is certain to be part of the run's."""
    hidden: frozenset[str] = frozenset()
    """The keys that a team further out will drop."""
    resumable: bool = False
    """Whether this is the only call of its graph node, and so finds its own checkpoint again."""
    scope: Scope | None = None
    """Where the outermost agent leaves its final values."""

    def inner(self, *, shown: bool = False, resumable: bool = False) -> "Frame":
        """The frame from which to call another agent."""
        return Frame(self.deps, self.path, self.on_progress, self.stream if shown else None, self.hidden, resumable)

    def progress(self, event: str, **details: object) -> None:
        if self.on_progress:
            self.on_progress({"progress": {"event": event, "path": list(self.path), **details}})

    def write_text(self, name: str, piece: str) -> None:
        if self.stream and piece and name not in self.hidden:
            self.stream.text(self, name, piece)

    def write_values(self, values: Json) -> None:
        if self.stream:
            self.stream.values(self, {name: value for name, value in values.items() if name not in self.hidden})


current_frame: ContextVar[Frame | None] = ContextVar("frame", default=None)


@contextmanager
def standing_in(frame: Frame) -> Iterator[None]:
    token = current_frame.set(frame)
    try:
        yield
    finally:
        current_frame.reset(token)
