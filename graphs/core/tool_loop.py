"""A model that calls tools until it can answer: LangChain's agent loop, with each round put through `ask_model`."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from typing import Any, cast

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.outputs import ChatResult
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function

from graphs.core.errors import ModelFaultError
from graphs.core.llm import Exchange, ask_model
from graphs.core.nesting import without_checkpoints
from graphs.core.record import recording


class ToolLoop:
    """Built once: the model and the schema come with each exchange. After `rounds` of tools the model must answer."""

    def __init__(self, tools: Sequence[BaseTool], *, rounds: int) -> None:
        self._rounds, self._has_tools = _Rounds(tools, rounds), bool(tools)
        middleware = [self._rounds, _RecordTools()] if tools else [self._rounds]
        self.graph = create_agent(_ModelFromDeps(), tools, middleware=middleware, context_schema=Exchange)

    async def ask(self, messages: Sequence[AnyMessage], exchange: Exchange, *, resumable: bool = False) -> str:
        """If `resumable`, each round is saved with the graph around it. Otherwise a restart asks again."""
        if not resumable:  # Most replies call no tool, and need not pay for the graph.
            first = await self._rounds.take(messages, exchange)
            if not (first.tool_calls and self._has_tools):
                return str(first.text)
            messages = [*messages, first]
        start: Any = {"messages": [*messages]}
        with nullcontext() if resumable else without_checkpoints():
            state = await self.graph.ainvoke(start, {"recursion_limit": 2 * self._rounds.limit + 2}, context=exchange)
        return str(state["messages"][-1].text)


class _Rounds(AgentMiddleware[Any, Exchange]):
    """Stands in for the loop's own call of the model, which has no fallbacks and keeps no record."""

    def __init__(self, tools: Sequence[BaseTool], limit: int) -> None:
        self._schemas, self.limit = [convert_to_openai_function(tool) for tool in tools], limit

    async def take(self, messages: Sequence[AnyMessage], exchange: Exchange) -> AIMessage:
        done = sum(map(_calls_tools, messages))
        tools = deepcopy(self._schemas) if done < self.limit else ()  # Strict mode rewrites them in place.
        reply = await ask_model(
            messages, replace(exchange, tools=tools, must_use_tool=exchange.must_use_tool and not done)
        )
        if reply.tool_calls and done >= self.limit:
            raise ModelFaultError("bad_reply", f"The model was still calling tools after {done} rounds.")
        return reply

    async def awrap_model_call(self, request: ModelRequest[Exchange], handler: object) -> ModelResponse[Any]:
        if _calls_tools(first := request.messages[-1]):
            return ModelResponse([first])  # The round taken ahead of the graph: its id keeps it from being doubled.
        return ModelResponse([await self.take(request.messages, request.runtime.context)])


class _RecordTools(AgentMiddleware[Any, Exchange]):
    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        if request.tool and (request.tool.metadata or {}).get("is_agent"):  # It records itself.
            return await handler(request)
        with recording(request.tool_call["name"], "tool") as call:
            result = await handler(request)
            if cast("Exchange", request.runtime.context).deps.trace_content:
                call["content"] = {"input": request.tool_call["args"], "output": result.content}
            return result


class _ModelFromDeps(BaseChatModel):
    """Holds the place that `create_agent` wants filled when it is built."""

    @property
    def _llm_type(self) -> str:
        return "from-deps"

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        raise AssertionError("_Rounds asks the model of the exchange instead")


def _calls_tools(message: AnyMessage) -> bool:
    return isinstance(message, AIMessage) and bool(message.tool_calls)
