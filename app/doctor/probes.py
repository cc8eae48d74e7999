"""Trying a model's server, through the same tool loop as every agent."""

from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool

from app.platform.models import model_name, named_model, own_server
from app.platform.settings import Settings
from graphs.core.contract import closed_object
from graphs.core.deps import Deps
from graphs.core.errors import ModelFaultError
from graphs.core.model.exchange import Exchange
from graphs.core.model.faults import StoppedReplyError, UnusableReplyError
from graphs.core.model.loop import ToolLoop
from graphs.core.model.reading import answer_in, parse_object
from graphs.core.record import collecting
from graphs.core.scope import Json

Outcome = Literal["works", "ignored", "fails"]

_SCHEMA = {"title": "probe", **closed_object({"short_answer": {"type": "string"}})}
_REJECTED = (
    "The server rejected the request. For tools, vLLM needs --enable-auto-tool-choice, llama.cpp --jinja, "
    "Ollama a model that has them, and GPT-6 AYUMI_MODEL_API=responses."
)
_NOT_ABOUT_THE_REQUEST = ("timeout", "busy", "quota", "key", "unreachable")


@dataclass(frozen=True)
class Trial:
    outcome: Outcome
    cause: str = ""


@tool
def todays_password() -> str:
    """Look up today's password."""
    return "sakura"


async def first_reply(settings: Settings) -> AIMessage:
    """With a limit that fits the smallest context, which has yet to be measured."""
    limit = {"model_max_tokens": 1_024} if own_server(settings) else {}
    state = await ToolLoop().run({"messages": [HumanMessage("Say OK.")]}, _exchange(settings, limit))
    reply: AIMessage = state["messages"][-1]
    return reply


async def try_tools(settings: Settings, *, with_schema: bool) -> Trial:
    """A call, and the round after it."""
    declared = {"model_tools": "together", "model_schema": "both"}
    exchange = _exchange(settings, declared, schema=_SCHEMA if with_schema else None)
    question = "Call the tool todays_password, then tell me today's password."
    trial, messages = await _try(ToolLoop([todays_password], rounds=2), question, exchange)
    was_called = any(isinstance(message, ToolMessage) for message in messages)
    return Trial("ignored") if trial.outcome == "works" and not was_called else trial


async def try_schema(settings: Settings, place: Literal["native", "prompt"]) -> Trial:
    """The question does not mention JSON, so only the schema can bring it."""
    exchange = _exchange(settings, {"model_schema": place}, schema=_SCHEMA)
    trial, messages = await _try(ToolLoop(), "What is the capital of Japan?", exchange)
    has_answered_in_prose = trial.outcome == "works" and "not_json" in exchange.flaws
    if has_answered_in_prose and place == "native":
        return Trial("ignored")
    if exchange.flaws and place == "native":
        return Trial("fails", "The reply was not the JSON asked for.")
    if trial.outcome == "works" and "short_answer" not in parse_object(answer_in(messages[-1])):
        return Trial("ignored")
    return trial


async def _try(loop: ToolLoop, question: str, exchange: Exchange) -> tuple[Trial, list[Any]]:
    try:
        with collecting() as calls:
            state = await loop.run({"messages": [HumanMessage(question)]}, exchange)
    except ModelFaultError as error:
        if error.fault in _NOT_ABOUT_THE_REQUEST:
            raise
        is_the_reply = isinstance(error, UnusableReplyError | StoppedReplyError)
        return Trial("fails", error.remedy if is_the_reply else _REJECTED), []
    has_failed_once = any(call["kind"] == "model" and call["error"] for call in calls)
    if exchange.schema and has_failed_once:
        return Trial("fails", _REJECTED), []  # The loop has gone on in a plainer form.
    return Trial("works"), state["messages"]


def _exchange(settings: Settings, declared: Json, schema: Json | None = None) -> Exchange:
    model = named_model(model_name(settings), settings.model_copy(update=declared))
    return Exchange(deps=Deps(model=model), schema=schema)
