"""Checking the model: what its server does, beside what the settings say that it does."""

import math
import time
from collections.abc import AsyncIterator

from langchain_core.language_models import BaseChatModel

import prompts
from app.doctor.context import AMPLE, Context, measure_context
from app.doctor.findings import Finding
from app.doctor.probes import first_reply, try_schema, try_tools
from app.platform.models import configured_model, model_name, named_model, own_server
from app.platform.settings import Settings
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, ModelFaultError
from graphs.core.model.abilities import abilities_of
from graphs.core.model.fitting import reply_room
from graphs.core.model.reading import answer_in
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import build_graph

COACH_NEEDS = 4_096
COMFORTABLE = 8_192


async def check_model(settings: Settings) -> AsyncIterator[Finding]:
    try:
        model = configured_model(settings)
    except AyumiError as error:
        yield Finding("mend", "Model", error.message)
        return
    if model is None:
        remedy = "For interviews and model agents, set OPENAI_API_KEY, or OPENAI_BASE_URL and AYUMI_MODEL."
        yield Finding("ok", "Model", f"None is set, so the coach is a worksheet. {remedy}")
        return
    is_deprecated = (model.profile or {}).get("status") == "deprecated"
    if is_deprecated and not own_server(settings):
        yield Finding("mend", "Model", f"{model_name(settings)} is being retired. Change AYUMI_MODEL.")
    yield Finding("ok", "Model", f"Trying {model_name(settings)} at {_address(settings)}.")
    checks = {"Reply": _reply, "Context": _context, "Schemas": _schemas, "Tools": _tools, "Coach": _coach}
    for subject, check in checks.items():
        try:
            finding = await check(settings, named_model(model_name(settings), settings))
        except ModelFaultError as error:
            yield Finding("mend", subject, error.remedy, _for_timeout(settings) if error.fault == "timeout" else {})
            return
        yield finding
        # Each check runs under what those before it found, so that one fault is reported once.
        found = {name.removeprefix("AYUMI_").lower(): value for name, value in finding.settings.items()}
        settings = settings.model_copy(update=found)


async def _reply(settings: Settings, model: BaseChatModel) -> Finding:
    started = time.monotonic()
    reply = await first_reply(settings)
    text = f"It answered in {time.monotonic() - started:.1f} s."
    if answer_in(reply) != reply.text:
        is_wrong = settings.model_thinking == "separate"
        text += " Its thinking is in its text."
        return Finding("mend" if is_wrong else "ok", "Reply", text, {"AYUMI_MODEL_THINKING": "inline"})
    return Finding("ok", "Reply", text, {"AYUMI_MODEL_THINKING": "separate"} if own_server(settings) else {})


async def _tools(settings: Settings, model: BaseChatModel) -> Finding:
    declared = abilities_of(model).tools
    alone = await try_tools(settings, with_schema=False)
    if alone.outcome != "works":
        cause = alone.cause or "The model did not call the tool that it was asked to."
        text = f"{cause} Until it calls tools, the coach works, but specialists, supervisors and skills do not."
        return Finding("warning" if declared == "none" else "mend", "Tools", text, {"AYUMI_MODEL_TOOLS": "none"})
    if declared == "none":
        return Finding("mend", "Tools", "They work, but are declared not to.", {"AYUMI_MODEL_TOOLS": "apart"})
    if abilities_of(model).schema == "prompt":
        return Finding("ok", "Tools", "They work.")
    together = await try_tools(settings, with_schema=True)
    if together.outcome == "works":
        return Finding("ok", "Tools", "They work, beside a schema too.", {"AYUMI_MODEL_TOOLS": "together"})
    # Undeclared, agents already keep the two apart, and only the coach wastes a call on a server that rejects them.
    is_wrong = declared == "together" or (declared is None and together.outcome == "fails")
    text = "They work, but not in a request that also has a schema."
    return Finding("mend" if is_wrong else "ok", "Tools", text, {"AYUMI_MODEL_TOOLS": "apart"})


async def _schemas(settings: Settings, model: BaseChatModel) -> Finding:
    declared = abilities_of(model).schema
    native = await try_schema(settings, "native")
    if native.outcome == "works":
        return Finding("ok", "Schemas", "The server holds a reply to its schema.")
    in_prompt = await try_schema(settings, "prompt")
    if in_prompt.outcome == "fails":
        return Finding("mend", "Schemas", "The coach needs JSON, and this model gave none. Use a more capable one.")
    is_wrong = declared == "native" or (declared == "both" and native.outcome == "fails")
    how = "ignores" if native.outcome == "ignored" else "cannot take"
    text = f"The server {how} a response_format, so the schema belongs in the prompt."
    return Finding("mend" if is_wrong else "ok", "Schemas", text, {"AYUMI_MODEL_SCHEMA": "prompt"})


async def _context(settings: Settings, model: BaseChatModel) -> Finding:
    declared = abilities_of(model).context
    is_from_provider = not own_server(settings) and not settings.model_context
    if declared and is_from_provider:
        return Finding("ok", "Context", f"{declared:,} tokens, by the provider's own account.")
    brief = named_model(model_name(settings), settings.model_copy(update={"model_max_tokens": 16}), retries=0)
    try:
        context = await measure_context(brief, max(settings.model_context or 0, AMPLE))
    except ModelFaultError as error:
        text = f"It could not be measured. {error.remedy} Or set AYUMI_MODEL_CONTEXT from the server's own settings."
        return Finding("warning", "Context", text)
    if not context.counts_tokens and not context.is_limit:
        text = "The server does not count tokens, so what it drops cannot be seen. Set AYUMI_MODEL_CONTEXT to its size."
        return Finding("ok" if settings.model_context else "warning", "Context", text)
    if settings.model_context and settings.model_context < context.tokens:
        text = f"The server takes {context.tokens:,} tokens or more, and only {settings.model_context:,} are declared."
        return Finding("warning", "Context", text, {"AYUMI_MODEL_CONTEXT": context.tokens})
    if not context.is_limit:
        return Finding("ok", "Context", f"At least {context.tokens:,} tokens.")
    return _limited(context, settings)


def _limited(context: Context, settings: Settings) -> Finding:
    past_it = "drops the oldest messages without a word" if context.drops_silently else "refuses the request"
    text = f"{context.tokens:,} tokens. Past that, the server {past_it}."
    if context.tokens < COMFORTABLE:
        text += f" Give it {COMFORTABLE:,} or more (for Ollama, with OLLAMA_CONTEXT_LENGTH), then run this again."
    wanted: dict[str, str | int] = {"AYUMI_MODEL_CONTEXT": context.tokens}
    if (settings.model_max_tokens or 0) > context.tokens // 2:
        wanted["AYUMI_MODEL_MAX_TOKENS"] = reply_room(context.tokens)
    must_be_declared = context.drops_silently or bool(settings.model_context) or context.tokens < COMFORTABLE
    is_misdeclared = must_be_declared and settings.model_context != context.tokens
    if is_misdeclared or context.tokens < COACH_NEEDS:
        return Finding("mend", "Context", text, wanted)
    return Finding("warning" if context.tokens < COMFORTABLE else "ok", "Context", text, wanted)


async def _coach(settings: Settings, model: BaseChatModel) -> Finding:
    """A turn is far longer than the other probes, and shows whether the time-out allows for one."""
    students = prompts.table("evaluation/students.yaml")["students"]
    coach = Coach(build_graph(), Deps(model=model))
    session = await coach.start("interview")
    started = time.monotonic()
    try:
        await coach.answer(session.id, next(iter(students.values()))["FUTURE"][0])
    except ModelFaultError as error:
        if error.fault != "bad_reply":
            raise
        return Finding("warning", "Coach", f"A fictional student's first turn failed. {error.remedy}")
    seconds = time.monotonic() - started
    text = f"A fictional student's first turn took {seconds:.1f} s. `ayumi eval` tells how well it interviews."
    if 2 * seconds > settings.model_timeout:  # Later turns are longer.
        return Finding("warning", "Coach", text, {"AYUMI_MODEL_TIMEOUT": math.ceil(seconds / 10) * 40})
    return Finding("ok", "Coach", text)


def _address(settings: Settings) -> str:
    return (settings.openai_base_url or "its provider").partition("?")[0]


def _for_timeout(settings: Settings) -> dict[str, str | int]:
    return {"AYUMI_MODEL_TIMEOUT": math.ceil(settings.model_timeout * 10)}
