"""An Agent is a name, a description, and something that turns a dict into a dict."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator

from graphs.core.deps import Deps
from graphs.core.scope import Json, recording


class Agent(ABC):
    name: str
    description: str

    @abstractmethod
    async def _work(self, input: Json, deps: Deps) -> Json: ...

    async def ainvoke(self, input: Json, *, deps: Deps | None = None) -> Json:
        with recording(self.name):
            return await self._work(input, deps or Deps())

    async def astream(self, input: Json, *, deps: Deps | None = None) -> AsyncIterator[Json]:
        """Yield deltas which, folded in order, give the result of `ainvoke`."""
        yield {"delta": {"json": await self.ainvoke(input, deps=deps)}}
