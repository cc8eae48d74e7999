"""Calling an agent for a caller who waits for the answer, as chat and MCP clients do."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from app.platform.keys.store import Caller
from app.platform.limits import Allowance, limits_of
from app.platform.settings import Settings
from graphs.catalog import Catalog
from graphs.core.deps import Deps


@dataclass(frozen=True)
class Gateway:
    settings: Settings
    catalog: Catalog
    deps: Deps
    _waiting: Counter[str | None] = field(default_factory=Counter)

    def deps_of(self, caller: Caller) -> Deps:
        return replace(self.deps, tenant=caller.tenant, workspace=caller.workspace)

    @asynccontextmanager
    async def calling(self, caller: Caller) -> AsyncIterator[Deps]:
        """The caller's Deps, within the limits of a run."""
        caller.check_room(self._waiting[caller.key_id] + 1)
        self._waiting[caller.key_id] += 1
        try:
            async with Allowance(limits_of(self.settings)).in_force():
                yield self.deps_of(caller)
        finally:
            self._waiting[caller.key_id] -= 1
