"""Asking a model: a bounded tool loop that copes with plain servers and turns every failure into one error.

Time-outs and the retries of 429 and 5xx belong to the model's own client, which honours Retry-After.
"""

import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, cast

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core import exceptions
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, AnyMessage, BaseMessage, SystemMessage
from langchain_core.outputs import ChatResult
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langgraph.types import StreamMode

import prompts
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, Fault, ModelFaultError
from graphs.core.nesting import without_checkpoints
from graphs.core.record import BudgetSpentError, Call, recording
from graphs.core.scope import Json
from graphs.core.text import clean_all

_FEATURE_WORDS = {"tools": r"tool|function", "schema": r"response.format|schema|grammar|structured"}
_BAD_REPLY = "The model's reply was refused, cut short or not the JSON asked for. Try again, or try another model."
_FAULTS: list[tuple[type[Exception] | tuple[type[Exception], ...], Fault, str]] = [
    ((exceptions.ModelTimeoutError, TimeoutError), "timeout", "The model timed out. Raise AYUMI_MODEL_TIMEOUT."),
    (exceptions.ModelRateLimitError, "busy", "The model's rate limit or quota is used up. Wait, or raise it."),
    (
        (exceptions.ModelAuthenticationError, exceptions.ModelPermissionDeniedError),
        "rejected",
        "The model's server rejected the key. Check OPENAI_API_KEY.",
    ),
    (exceptions.ModelNotFoundError, "rejected", "The model was not found. Check AYUMI_MODEL and OPENAI_BASE_URL."),
    (exceptions.ContextOverflowError, "rejected", "The text does not fit the model's context. Use a larger one."),
    (exceptions.ModelInvalidRequestError, "rejected", "The model's server rejected the request. See its log."),
    (exceptions.ModelConnectionError, "unreachable", "The model's server does not answer. Check OPENAI_BASE_URL."),
    (exceptions.ModelAPIError, "unreachable", "The model's server failed. Try again later."),
    (exceptions.ModelRefusalError, "bad_reply", _BAD_REPLY),
]

Handler = Callable[[ModelRequest["Exchange"]], Awaitable[ModelResponse[Any]]]


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """The context of one question to the model. Tools that need more subclass it."""

    deps: Deps
    schema: Json | None = None
    """The JSON Schema of the answer, named by its `title`."""
    tool_rounds: int = 2
    """After this many rounds of tool calls the model must answer."""
    must_use_tool: bool = False
    offered: Sequence[Json] = ()
    """Tools that the caller runs itself: the reply asks for them, and the loop ends."""
    resumable: bool = False
    """Whether each round is saved with the graph around it. Otherwise, after a restart, it is asked again."""
    settings: Json = field(default_factory=dict)
    """Sampling options, such as `temperature`."""
    on_text: Callable[[str], None] | None = None
    """Receives the reply's text as it is written."""


class ToolLoop:
    """LangChain's agent loop, built once; the model and the schema come with each exchange."""

    def __init__(self, tools: Sequence[BaseTool] = ()) -> None:
        middleware = [_Guard(), _RecordTools()] if tools else [_Guard()]
        self.graph = create_agent(_ModelFromDeps(), tools, middleware=middleware, context_schema=Exchange)

    async def ask(self, messages: Sequence[AnyMessage], exchange: Exchange) -> str:
        return str((await self.reply(messages, exchange)).text)

    async def reply(self, messages: Sequence[AnyMessage], exchange: Exchange) -> AIMessage:
        config = RunnableConfig(recursion_limit=2 * exchange.tool_rounds + 2)
        modes: list[StreamMode] = ["values", "messages"] if exchange.on_text else ["values"]
        start: Any = {"messages": [*messages]}
        parts: AsyncIterator[Any] = self.graph.astream(start, config, context=exchange, stream_mode=modes)
        with nullcontext() if exchange.resumable else without_checkpoints():
            async for mode, part in parts:
                if mode == "values":
                    state = part
                elif exchange.on_text and isinstance(part[0], AIMessageChunk) and part[0].text:
                    exchange.on_text(str(part[0].text))
        return cast("AIMessage", state["messages"][-1])


def parse_object(text: str) -> Json:
    """Read the JSON object in a reply, whatever fence, thinking or chatter surrounds it."""
    text = text.rpartition("</think>")[2] if text.lstrip().startswith("<think>") else text
    try:
        found: Json = clean_all(json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0])
    except (ValueError, RecursionError, AyumiError):
        raise bad_reply() from None
    return found


def bad_reply() -> ModelFaultError:
    return ModelFaultError("bad_reply", _BAD_REPLY)


class _ModelFromDeps(BaseChatModel):
    """Holds the place that `create_agent` wants filled when it is built."""

    @property
    def _llm_type(self) -> str:
        return "from-deps"

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        raise AssertionError("_Guard replaces this model on every call")


class _Guard(AgentMiddleware[Any, Exchange]):
    async def awrap_model_call(self, request: ModelRequest[Exchange], handler: Handler) -> ModelResponse[Any]:
        exchange = request.runtime.context
        if exchange.deps.gate:
            await exchange.deps.gate()
        rounds = sum(isinstance(message, AIMessage) and bool(message.tool_calls) for message in request.messages)
        spent = bool(request.tools) and rounds >= exchange.tool_rounds
        request = request.override(
            model=exchange.deps.require_model("This agent"),
            model_settings=exchange.settings,
            tools=[*request.tools, *exchange.offered],
            tool_choice="required" if exchange.must_use_tool and not rounds else None,
        )
        refused = {name for model, name in exchange.deps._unsupported if model == _name(request.model)}
        wanted = {"tools": request.tools and not spent, "schema": exchange.schema}
        features = [name for name, want in wanted.items() if want and name not in refused]
        response = await _call(request, handler, features)
        reply = response.result[-1]
        if isinstance(reply, AIMessage) and spent and reply.tool_calls:
            raise ModelFaultError("bad_reply", f"The model was still calling tools after {rounds} rounds.")
        if isinstance(reply, AIMessage) and (
            reply.additional_kwargs.get("refusal")
            or reply.response_metadata.get("finish_reason") in ("length", "content_filter")
        ):
            raise bad_reply()
        return response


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


async def _call(request: ModelRequest[Exchange], handler: Handler, features: list[str]) -> ModelResponse[Any]:
    """Call the model, and again with one feature fewer each time that its server refuses the request."""
    try:
        with recording(_name(request.model), "model") as call:
            response = await handler(sent := _using(features, request))
            _note(call, sent, response.result[-1])
            return response
    except BudgetSpentError:
        raise
    except Exception as error:  # noqa: BLE001 - a provider may raise anything, and may quote the prompt in it
        named = [name for name in features if re.search(_FEATURE_WORDS[name], str(error), re.IGNORECASE)]
        if not features or not _refuses_request(error, bool(named)):
            raise _explain(error) from None
    response = await _call(request, handler, [name for name in features if name != (named or features)[0]])
    request.runtime.context.deps._unsupported.update((_name(request.model), name) for name in named[:1])
    return response


def _note(call: Call, request: ModelRequest[Exchange], reply: BaseMessage) -> None:
    if usage := getattr(reply, "usage_metadata", None):
        call["input_tokens"], call["output_tokens"] = usage["input_tokens"], usage["output_tokens"]
    about = reply.response_metadata
    call["details"] = {
        "provider": about.get("model_provider"),
        "finish_reasons": [about.get("finish_reason") or "stop"],
    }
    if request.runtime.context.deps.trace_content:
        call["content"] = {"input": [*map(_parts, request.messages)], "output": [_parts(reply)]}


def _parts(message: BaseMessage) -> Json:
    calls = (
        {"type": "tool_call", "name": c["name"], "arguments": c["args"]} for c in getattr(message, "tool_calls", ())
    )
    role = {"human": "user", "ai": "assistant"}.get(message.type, message.type)
    return {"role": role, "parts": [{"type": "text", "content": str(message.text)}, *calls]}


def _name(model: BaseChatModel) -> str:
    return getattr(model, "model_name", None) or model.get_name()


def _refuses_request(error: Exception, names_feature: bool) -> bool:
    if isinstance(error, exceptions.ContextOverflowError):
        return False
    status = getattr(error, "status_code", None)
    return (
        isinstance(error, NotImplementedError | exceptions.ModelInvalidRequestError)
        or status in (400, 422, 501)
        or (names_feature and (status in (404, 500) or isinstance(error, TypeError)))
    )


def _using(features: list[str], request: ModelRequest[Exchange]) -> ModelRequest[Exchange]:
    if "tools" not in features:
        request = request.override(tools=[])
    if (schema := request.runtime.context.schema) is None:
        return request
    if "schema" in features:
        wrapped = {"name": schema["title"], "schema": schema, "strict": _is_strict(schema)}
        settings = request.model_settings | {"response_format": {"type": "json_schema", "json_schema": wrapped}}
        return request.override(model_settings=settings)
    demand = f"{prompts.read('json_only.md')}\n{json.dumps(schema, ensure_ascii=False)}"
    first, *rest = request.messages
    if isinstance(first, SystemMessage):  # Some chat templates allow only one.
        return request.override(messages=[SystemMessage(f"{first.text}\n\n{demand}"), *rest])
    return request.override(messages=[SystemMessage(demand), first, *rest])


def _is_strict(schema: Any) -> bool:
    """Strict mode guarantees the shape, but takes only schemas whose objects are closed and have no optional field."""
    if not isinstance(schema, dict):
        return not isinstance(schema, list) or all(map(_is_strict, schema))
    closed = schema.get("additionalProperties") is False and {*schema.get("required", ())} == {
        *schema.get("properties", ())
    }
    return (schema.get("type") != "object" or closed) and all(map(_is_strict, schema.values()))


def _explain(error: Exception) -> ModelFaultError:
    for kinds, fault, message in _FAULTS:
        if isinstance(error, kinds):
            return ModelFaultError(fault, message)
    if type(error).__name__.endswith("FinishReasonError"):  # OpenAI's, for truncated and filtered replies
        return bad_reply()
    return ModelFaultError("unreachable", f"The model call failed with {type(error).__name__}. Check the endpoint.")
