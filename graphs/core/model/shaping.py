"""Putting a request in the form that its server is declared to take."""

import json
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, SystemMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

import prompts
from graphs.core.model.abilities import Abilities, abilities_of, name_of
from graphs.core.model.exchange import Handler, Middleware, Request, Response, log
from graphs.core.model.faults import fault
from graphs.core.scope import Json

SAMPLING = ("temperature", "top_p", "frequency_penalty", "presence_penalty")
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


class Shaping(Middleware):
    """Takes the model from Deps, and decides which tools are offered and where the schema goes."""

    def __init__(self, tools: Sequence[BaseTool | Json], rounds: int | None) -> None:
        self._tools = [_described(tool) for tool in tools]
        self._rounds = rounds

    async def awrap_model_call(self, request: Request, handler: Handler) -> Response:
        exchange = request.runtime.context
        model = _adapted(exchange.deps.require_model("This agent"))
        abilities = abilities_of(model)
        done = sum(isinstance(message, AIMessage) and bool(message.tool_calls) for message in request.messages)
        may_call = bool(request.tools) and (self._rounds is None or done < self._rounds)
        request = request.override(
            model=model,
            tools=[*deepcopy(self._tools)] if may_call else [],  # Some integrations rewrite them in place.
            tool_choice="any" if may_call and exchange.must_use_tool and not done else None,
            model_settings=_accepted(exchange.settings, abilities, model),
        )
        if request.tools:
            request = _with_possible_tools(request, abilities)
        return await handler(with_schema(request) if exchange.schema else request)


def with_schema(request: Request) -> Request:
    exchange = request.runtime.context
    abilities = abilities_of(request.model)
    assert exchange.schema is not None
    # A server that enforces a schema by a grammar leaves the model no way to write a tool call.
    would_block_tools = bool(request.tools) and abilities.tools != "together" and not exchange.tools_optional
    if abilities.schema == "prompt" or would_block_tools:
        return with_schema_in_prompt(request)
    wrapped = {"name": exchange.schema["title"], "schema": exchange.schema, "strict": _is_strict(exchange.schema)}
    settings = request.model_settings | {"response_format": {"type": "json_schema", "json_schema": wrapped}}
    shown = with_schema_in_prompt(request) if abilities.schema == "both" else request
    return shown.override(model_settings=settings)


def with_schema_in_prompt(request: Request) -> Request:
    """The request with its schema spelled out, and no `response_format`."""
    exchange = request.runtime.context
    schema = json.dumps(exchange.schema, ensure_ascii=False, separators=(",", ":"))
    if schema not in request.messages[0].text:
        needs_tools = request.tools and not exchange.tools_optional
        demand = prompts.table("model.yaml")["schema_after_tools" if needs_tools else "schema"]
        request = with_instruction(request, f"{demand}\n{schema}")
    return without_setting(request, "response_format")


def with_instruction(request: Request, instruction: str) -> Request:
    """Added to the system message: some chat templates allow only one, and no user's message after a tool's."""
    first, *rest = request.messages
    messages: list[AnyMessage] = [SystemMessage(instruction), first, *rest]
    if isinstance(first, SystemMessage):
        messages = [SystemMessage(f"{first.text}\n\n{instruction}"), *rest]
    return request.override(messages=messages)


def without_setting(request: Request, name: str) -> Request:
    return request.override(model_settings={key: value for key, value in request.model_settings.items() if key != name})


def without_tools(request: Request) -> Request:
    return request.override(tools=[], tool_choice=None)


def _with_possible_tools(request: Request, abilities: Abilities) -> Request:
    optional = request.runtime.context.tools_optional
    if optional and abilities.tools in ("none", "apart"):
        log.info("The coach goes on without its note tools, as its server is declared to need.")
        return without_tools(request)
    if abilities.tools == "none":
        raise fault("no_tools")
    return request


def _adapted(model: BaseChatModel) -> BaseChatModel:
    """A caller's own ChatOpenAI gets the same care as one that the settings name."""
    if type(model).__name__ != "ChatOpenAI":
        return model
    from graphs.core.model.openai_chat import OpenAIChat  # Slow to import, and other providers need none of it.

    return OpenAIChat.like(model)


def _accepted(settings: Json, abilities: Abilities, model: BaseChatModel) -> Json:
    """An agent's options, less those that its model is known to refuse."""
    accepted = dict(settings)
    effort = settings.get("reasoning_effort")
    if effort in EFFORTS and abilities.efforts is not None and effort not in abilities.efforts:
        del accepted["reasoning_effort"]
        if levels := [level for level in EFFORTS if level in abilities.efforts]:
            accepted["reasoning_effort"] = min(levels, key=lambda it: abs(EFFORTS.index(it) - EFFORTS.index(effort)))
    # A model whose thinking can be turned off takes sampling options only while it is off.
    effort_in_force = accepted.get("reasoning_effort", getattr(model, "reasoning_effort", None))
    is_thinking = "none" in (abilities.efforts or ()) and effort_in_force != "none"
    if is_thinking or not abilities.takes_sampling:
        accepted = {name: value for name, value in accepted.items() if name not in SAMPLING}
    if changed := [name for name, value in settings.items() if accepted.get(name) != value]:
        log.warning("%s does not take %s as given, and is asked without.", name_of(model), ", ".join(changed))
    return accepted


def _described(tool: BaseTool | Json) -> Json:
    described = deepcopy(convert_to_openai_tool(tool))
    _drop_null_defaults(described)
    return described


def _drop_null_defaults(schema: Any) -> None:
    """They tell a model nothing, and strict mode has refused them."""
    if isinstance(schema, dict):
        if "default" in schema and schema["default"] is None:
            del schema["default"]
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            _drop_null_defaults(part)


def _is_strict(schema: Any) -> bool:
    """Strict mode guarantees the shape, but takes only schemas whose objects are closed and have no optional field."""
    if not isinstance(schema, dict):
        return not isinstance(schema, list) or all(map(_is_strict, schema))
    all_required = {*schema.get("required", ())} == {*schema.get("properties", ())}
    closed = all_required and schema.get("additionalProperties") is False
    return (schema.get("type") != "object" or closed) and all(map(_is_strict, schema.values()))
