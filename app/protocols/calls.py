"""Calling an agent for a caller who waits for the answer, as chat and MCP clients do."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.platform.caller import Caller
from app.platform.limits import Allowance, Limits
from graphs.core.deps import Deps


class WaitingCalls:
    def __init__(self, deps: Deps, limits: Limits) -> None:
        self.deps = deps
        self._limits = limits
        self._by_key = Counter[str | None]()

    @asynccontextmanager
    async def admit(self, caller: Caller) -> AsyncIterator[Deps]:
        """The caller's Deps, within the limits of a run."""
        caller.check_room(self._by_key[caller.key_id] + 1)
        self._by_key[caller.key_id] += 1
        try:
            async with Allowance(self._limits).in_force():
                yield caller.confine(self.deps)
        finally:
            self._by_key[caller.key_id] -= 1
