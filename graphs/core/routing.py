"""What is kept of routing, the protocol of its store, and a store in memory. Only a correction keeps its text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

HISTORY_WINDOW = 500
MAX_CORRECTIONS = 1_000


class Selection(NamedTuple):
    agent: str | None
    intent: str
    confidence: float
    seconds: float
    success: bool | None = None
    """None for a decision, with the time to make it. Running it adds an entry with the outcome and the agent's time."""


class Correction(NamedTuple):
    text: str
    agent: str | None


@dataclass(frozen=True)
class History:
    runs: Sequence[Selection] = ()
    """The latest selections that were run, up to `HISTORY_WINDOW`."""
    corrections: Sequence[Correction] = ()
    """The latest, up to `MAX_CORRECTIONS`, oldest first."""


class RoutingStore(Protocol):
    async def history(self, tenant: str) -> History: ...

    async def record(self, tenant: str, selections: Sequence[Selection]) -> None: ...

    async def correct(self, tenant: str, correction: Correction) -> None: ...


class MemoryRouting:
    def __init__(self) -> None:
        self._histories: dict[str, History] = defaultdict(History)

    async def history(self, tenant: str) -> History:
        return self._histories[tenant]

    async def record(self, tenant: str, selections: Sequence[Selection]) -> None:
        if runs := [selection for selection in selections if selection.success is not None]:
            old = self._histories[tenant]
            self._histories[tenant] = History([*old.runs, *runs][-HISTORY_WINDOW:], old.corrections)

    async def correct(self, tenant: str, correction: Correction) -> None:
        old = self._histories[tenant]
        self._histories[tenant] = History(old.runs, [*old.corrections, correction][-MAX_CORRECTIONS:])
