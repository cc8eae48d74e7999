"""One question to a model, put in a form that its server takes.

Time-outs and the retries of 429 and 5xx belong to the model's own client, which honours Retry-After.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, SystemMessage, message_chunk_to_message
from langchain_core.runnables import Runnable
from langgraph.constants import TAG_NOSTREAM

import prompts
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.faults import bad_reply, explained, refuses_request
from graphs.core.record import BudgetSpentError, Call, recording
from graphs.core.scope import Json
from graphs.core.text import clean_all

_FEATURE_WORDS = {"tools": r"tool|function", "schema": r"response.format|schema|grammar|structured"}


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """The context of one question to the model. Tools that need more subclass it."""

    deps: Deps
    schema: Json | None = None
    """The JSON Schema of the answer, named by its `title`."""
    tools: Sequence[Json] = ()
    """The tools that the reply may ask for. A `ToolLoop` puts its own here."""
    must_use_tool: bool = False
    settings: Json = field(default_factory=dict)
    """Sampling options, such as `temperature`."""
    on_text: Callable[[str], None] | None = None
    """Receives the reply's text as it is written."""


async def ask_model(messages: Sequence[BaseMessage], exchange: Exchange) -> AIMessage:
    deps = exchange.deps
    if deps.gate:
        await deps.gate()
    model = deps.require_model("This agent")
    wanted = {"tools": exchange.tools, "schema": exchange.schema}
    features = [name for name, want in wanted.items() if want and (_name(model), name) not in deps.refused]
    reply = await _call(model, messages, exchange, features)
    cut_short = reply.response_metadata.get("finish_reason") in ("length", "content_filter")
    if cut_short or reply.additional_kwargs.get("refusal"):
        raise bad_reply()
    return reply


def parse_object(text: str) -> Json:
    """Read the JSON object in a reply, whatever fence, thinking or chatter surrounds it."""
    text = text.rpartition("</think>")[2] if text.lstrip().startswith("<think>") else text
    try:
        found: Json = clean_all(json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0])
    except (ValueError, RecursionError, AyumiError):
        raise bad_reply() from None
    return found


async def _call(
    model: BaseChatModel, messages: Sequence[BaseMessage], exchange: Exchange, features: list[str]
) -> AIMessage:
    """Call the model, and again with one feature fewer each time that its server refuses the request."""
    sent = _demanding(exchange.schema, messages) if exchange.schema and "schema" not in features else [*messages]
    try:
        with recording(_name(model), "model") as call:
            bound = _using(features, model, exchange)
            if exchange.schema:  # It has yet to be checked, so it stays out of LangGraph's `messages` stream.
                bound = bound.with_config(tags=[TAG_NOSTREAM])
            reply = await (_stream(bound, sent, exchange.on_text) if exchange.on_text else bound.ainvoke(sent))
            _note(call, reply)
            if exchange.deps.trace_content:
                call["content"] = {"input": [*map(_parts, sent)], "output": [_parts(reply)]}
            return reply
    except BudgetSpentError:
        raise
    except Exception as error:  # noqa: BLE001 - a provider may raise anything, and may quote the prompt in it
        named = [name for name in features if re.search(_FEATURE_WORDS[name], str(error), re.IGNORECASE)]
        if not features or not refuses_request(error, names_feature=bool(named)):
            raise explained(error) from None
    dropped = (named or features)[0]
    reply = await _call(model, messages, exchange, [name for name in features if name != dropped])
    if named:
        exchange.deps.refused.add((_name(model), dropped))
    return reply


async def _stream(
    model: Runnable[LanguageModelInput, AIMessage], messages: list[BaseMessage], on_text: Callable[[str], None]
) -> AIMessage:
    chunks: list[AIMessageChunk] = []
    async for part in model.astream(messages):
        if not isinstance(part, AIMessageChunk):  # A model that cannot stream gives its whole reply.
            return part
        chunks.append(part)
        on_text(str(part.text))
    return cast("AIMessage", message_chunk_to_message(chunks[0] + chunks[1:]))


def _using(features: list[str], model: BaseChatModel, exchange: Exchange) -> Runnable[LanguageModelInput, AIMessage]:
    settings = exchange.settings
    if exchange.schema and "schema" in features:
        wrapped = {"name": exchange.schema["title"], "schema": exchange.schema, "strict": _is_strict(exchange.schema)}
        settings = settings | {"response_format": {"type": "json_schema", "json_schema": wrapped}}
    if "tools" in features:
        return model.bind_tools(exchange.tools, tool_choice="required" if exchange.must_use_tool else None, **settings)
    return model.bind(**settings)


def _demanding(schema: Json, messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """The messages with the schema spelled out, for a server that takes none."""
    demand = f"{prompts.read('json_only.md')}\n{json.dumps(schema, ensure_ascii=False)}"
    first, *rest = messages
    if isinstance(first, SystemMessage):  # Some chat templates allow only one.
        return [SystemMessage(f"{first.text}\n\n{demand}"), *rest]
    return [SystemMessage(demand), *messages]


def _is_strict(schema: Any) -> bool:
    """Strict mode guarantees the shape, but takes only schemas whose objects are closed and have no optional field."""
    if not isinstance(schema, dict):
        return not isinstance(schema, list) or all(map(_is_strict, schema))
    all_required = {*schema.get("required", ())} == {*schema.get("properties", ())}
    closed = all_required and schema.get("additionalProperties") is False
    return (schema.get("type") != "object" or closed) and all(map(_is_strict, schema.values()))


def _note(call: Call, reply: AIMessage) -> None:
    if usage := reply.usage_metadata:
        call["input_tokens"], call["output_tokens"] = usage["input_tokens"], usage["output_tokens"]
    about = reply.response_metadata
    call["details"] = {
        "provider": about.get("model_provider"),
        "finish_reasons": [about.get("finish_reason") or "stop"],
    }


def _parts(message: BaseMessage) -> Json:
    calls = (
        {"type": "tool_call", "name": c["name"], "arguments": c["args"]} for c in getattr(message, "tool_calls", ())
    )
    role = {"human": "user", "ai": "assistant"}.get(message.type, message.type)
    return {"role": role, "parts": [{"type": "text", "content": str(message.text)}, *calls]}


def _name(model: BaseChatModel) -> str:
    return getattr(model, "model_name", None) or model.get_name()
