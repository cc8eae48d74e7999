"""The coach for Python callers, on the configured database and model."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, Self

from langchain_core.language_models import BaseChatModel

from app.coach.opening import open_coach_deps
from app.platform.settings import read_settings
from graphs.core.deps import Deps
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import build_graph
from graphs.self_analysis.state import SelfAnalysisState, state_of


class SelfAnalysisOrchestrator:
    """Use it with `async with` to keep its connections open; otherwise each `run` opens and closes them."""

    def __init__(self, *, database_url: str | None = None, model: str | BaseChatModel | None = None) -> None:
        self.graph = build_graph()
        self._settings = read_settings()
        self._database_url = database_url
        self._model = model
        self._stack = AsyncExitStack()
        self._deps: Deps | None = None

    async def __aenter__(self) -> Self:
        self._deps = await self._stack.enter_async_context(self._open())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._deps = None
        await self._stack.aclose()

    async def run(self, messages: Sequence[Mapping[str, Any]], session_id: str) -> SelfAnalysisState:
        """Take a turn. `messages` is the whole history or only the newest message; nothing is stored twice."""
        async with AsyncExitStack() as stack:
            deps = self._deps or await stack.enter_async_context(self._open())
            reply = await Coach(self.graph, deps).converse(messages, session_id)
        return state_of(reply.session)

    def _open(self) -> AbstractAsyncContextManager[Deps]:
        return open_coach_deps(self._settings, database_url=self._database_url, model=self._model)
