"""The coach for Python callers, on the configured database and model."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, Self

from langchain_core.language_models import BaseChatModel

from app.platform.settings import read_settings
from app.service.wiring import Services, open_services
from graphs.self_analysis.coach import Coach, state_of
from graphs.self_analysis.graph import SelfAnalysisState, build_graph


class SelfAnalysisOrchestrator:
    """Use it with `async with` to keep its connections open; otherwise each `run` opens and closes them."""

    def __init__(self, *, database_url: str | None = None, model: str | BaseChatModel | None = None) -> None:
        self.graph = build_graph()
        self._settings, self._url, self._model = read_settings(), database_url, model
        self._stack = AsyncExitStack()
        self._services: Services | None = None

    async def __aenter__(self) -> Self:
        self._services = await self._stack.enter_async_context(self._open())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._services = None
        await self._stack.aclose()

    async def run(self, messages: Sequence[Mapping[str, Any]], session_id: str) -> SelfAnalysisState:
        """Take a turn. `messages` is the whole history or only the newest message; nothing is stored twice."""
        async with AsyncExitStack() as stack:
            services = self._services or await stack.enter_async_context(self._open())
            reply = await Coach(self.graph, services.deps).converse(messages, session_id)
        return state_of(reply.session)

    def _open(self) -> AbstractAsyncContextManager[Services]:
        return open_services(self._settings, url=self._url, model=self._model)
