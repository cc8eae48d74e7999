"""Members that are not Agents to begin with: functions and LangChain Runnables."""

import asyncio
import contextvars
import inspect
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache
from typing import Any, Unpack

from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function
from langgraph.pregel import Pregel

from graphs.core.agent import Agent, AgentOptions
from graphs.core.errors import AyumiError
from graphs.core.events import fold
from graphs.core.frame import Frame
from graphs.core.runtime.internals import without_checkpoints
from graphs.core.runtime.invoking import invoke_graph
from graphs.core.scope import Json
from graphs.teams.sharing import copied

MAX_THREADS = 10_000

Member = Agent | Runnable[Any, Any] | Callable[[Any], Any]


class FunctionAgent(Agent):
    """A function from a dict to a dict: plain, async, or an async generator of deltas."""

    def __init__(self, function: Callable[[Any], Any], **options: Unpack[AgentOptions]) -> None:
        name = getattr(function, "__name__", type(function).__name__)
        description = inspect.getdoc(function) or ""
        super().__init__(**AgentOptions(name=name, description=description) | options)
        self._function = function
        self._blocks = not (inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function))

    async def _work(self, input: Json, frame: Frame) -> Any:
        result = await _in_thread(self._function, copied(input)) if self._blocks else self._function(copied(input))
        if inspect.isawaitable(result):
            return await result
        return await drain(result, frame) if isinstance(result, AsyncIterator) else result


class _RunnableAgent(Agent):
    def __init__(self, runnable: Runnable[Any, Any]) -> None:
        schema = convert_to_openai_function(runnable)["parameters"] if isinstance(runnable, BaseTool) else None
        super().__init__(
            name=runnable.get_name(), description=getattr(runnable, "description", ""), input_schema=schema
        )
        self._runnable = runnable
        self.graph = runnable if isinstance(runnable, Pregel) else None

    async def _work(self, input: Json, frame: Frame) -> Any:
        if isinstance(self._runnable, BaseTool):
            input = {name: input[name] for name in self._runnable.args if name in input}
        if self.graph is None:
            result = await self._runnable.ainvoke(copied(input))
        else:
            with without_checkpoints() if self.graph.checkpointer is False else nullcontext():
                result = await invoke_graph(self.graph, copied(input))
        if isinstance(result, dict):
            return result
        return {"message": str(result.text) if isinstance(result, BaseMessage) else result}


def as_agent(member: Member) -> Agent:
    if isinstance(member, Agent):
        return member
    if isinstance(member, Runnable):
        return _RunnableAgent(member)
    if callable(member):
        return FunctionAgent(member)
    raise AyumiError("config", f"A member must be an Agent, a function or a Runnable, not {type(member).__name__}.")


async def drain(events: AsyncIterator[Json], frame: Frame) -> Json:
    """Pass on an agent's deltas as they come, and return what they add up to."""
    result: Json = {}
    async for event in events:
        if not (isinstance(event, dict) and event.keys() & {"delta", "progress"}):
            raise AyumiError(
                "bad_output", 'A generator must yield {"delta": {"text": ...}} or {"delta": {"json": ...}}.'
            )
        delta = event.get("delta") or {}
        for name, piece in (delta.get("text") or {}).items():
            frame.write_text(name, piece)
        fold(result, event)
        if delta.get("json"):
            frame.write_values(delta["json"])
    return result


def _in_thread(function: Callable[[Json], Any], input: Json) -> "asyncio.Future[Any]":
    def call() -> Any:
        try:
            return function(input)
        except (StopIteration, SystemExit) as error:  # A future cannot hold the one; the other would end the process.
            raise RuntimeError(f"the function raised {type(error).__name__}") from error

    return asyncio.get_running_loop().run_in_executor(_threads(), contextvars.copy_context().run, call)


@cache
def _threads() -> ThreadPoolExecutor:
    """asyncio's own pool has a handful of threads, whatever `concurrency` says. This one grows on demand."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="ayumi")
