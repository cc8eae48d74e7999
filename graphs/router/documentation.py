"""Documentation for the libraries that a request names, from Context7 where the operator has set it up."""

import asyncio
import re
import time
import warnings
from collections.abc import Collection, Mapping
from contextlib import AsyncExitStack

import prompts
from graphs.core.agent import Agent
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.masking import mask
from graphs.router.wording import gist, normalise
from graphs.tools.builtin import builtin_tools

FRESH_SECONDS = 15 * 60
RETRY_SECONDS = 60
TIMEOUT_SECONDS = 20
MAX_LIBRARIES = 2
MAX_LENGTH = 6_000
MAX_QUERY_LENGTH = 200
MAX_CACHED = 100


class Documentation:
    def __init__(self) -> None:
        self._cache: dict[tuple[str, str, str], tuple[float, str]] = {}
        self._retry_at = 0.0

    async def find(self, request: str, project_libraries: Collection[str], deps: Deps) -> str:
        """Fresh if it can be had, else stale, else nothing."""
        known = {*prompts.read("router/libraries.txt").split(), *project_libraries}
        words = re.findall(r"[@a-z][a-z0-9@/._-]*[a-z0-9]", normalise(request))
        query = mask(gist(request, pasted_kept=0))[:MAX_QUERY_LENGTH]
        keys = [(deps.tenant, word, query) for word in dict.fromkeys(words) if word in known][:MAX_LIBRARIES]
        now = time.monotonic()
        if (due := [key for key in keys if self._cache.get(key, (0, ""))[0] <= now]) and now >= self._retry_at:
            try:
                await self._fetch(due, deps)
            except (AyumiError, TimeoutError):
                self._retry_at = time.monotonic() + RETRY_SECONDS
                warnings.warn("Context7 gave no documentation. Going on without it.", AyumiWarning, stacklevel=1)
        return "\n\n".join(f"# {key[1]}\n{text}" for key in keys if (text := self._cache.get(key, (0, ""))[1]))

    async def _fetch(self, keys: list[tuple[str, str, str]], deps: Deps) -> None:
        async with asyncio.timeout(TIMEOUT_SECONDS), AsyncExitStack() as stack:
            tools = {tool.name: tool for tool in await builtin_tools()["context7_mcp"].offer(deps, stack)}
            for key in keys:
                self._cache[key] = time.monotonic() + FRESH_SECONDS, await _look_up(tools, *key[1:])
        self._cache = dict([*self._cache.items()][-MAX_CACHED:])


async def _look_up(tools: Mapping[str, Agent], library: str, query: str) -> str:
    """Context7 has renamed a tool and its arguments. Each tool is sent only the arguments that it declares."""
    resolve, read = tools.get("resolve-library-id"), tools.get("query-docs") or tools.get("get-library-docs")
    if resolve is None or read is None:
        raise AyumiError("unavailable", "Context7's tools are missing.")
    matches = _text(await resolve.ainvoke({"libraryName": library, "query": query}))
    if not (found := re.search(r"library ID: (/\S+)", matches)):
        return ""
    arguments = {"libraryId": found[1], "query": query, "context7CompatibleLibraryID": found[1], "topic": query}
    return _text(await read.ainvoke(arguments))[:MAX_LENGTH]


def _text(output: Mapping[str, object]) -> str:
    return "\n".join(map(str, output.values()))
