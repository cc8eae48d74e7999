"""Sorting failures into our faults, by providers' error codes and stop reasons."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from langchain_core import exceptions
from langchain_core.messages import AIMessage

from graphs.core.errors import Fault, ModelFaultError
from graphs.core.model.faults import Flaw, RequestRejectedError, StoppedReplyError, UnusableReplyError, fault
from graphs.core.model.wire import FILTER_RESULTS

# Codes and reasons are compared in lower case and without underscores, since providers differ in both.
_CODES: dict[Fault, str] = {
    "overflow": "context_length_exceeded exceed_context_size_error request_too_large string_above_max_length",
    "filtered": "content_filter content_policy_violation responsible_ai_policy_violation moderation_blocked bio_policy "
    "cyber_policy misalignment_policy_violation data_inspection_failed",
    "quota": "insufficient_quota insufficient_balance credit_balance_exhausted budget_exceeded billing_error "
    "billing_hard_limit_reached billing_not_active enforced_spend_limit_reached exceeded_current_quota_error",
    "unknown_model": "model_not_found model_decommissioned model_deprecated model_retired invalid_model "
    "unknown_model deployment_not_found resource_not_found_exception",
    "key": "invalid_api_key api_key_invalid authentication_error",
    "busy": "overloaded_error server_is_overloaded throttling_exception",
}
_STOPS: dict[Fault, str] = {
    "refused": "refusal",
    "filtered": "content_filter content_filtered guardrail_intervened safety recitation blocklist prohibited_content "
    "spii sensitive error_toxic",
    "overflow": "model_context_window_exceeded context_exceeded model_length",
    "cut": "length max_tokens max_output_tokens incomplete",
    "failed": "error abort network_error insufficient_system_resource repetition",
}
_BAD_OUTPUT: dict[Flaw, str] = {
    "broken_call": "tool_use_failed malformed_function_call malformed_tool_use function_call_filter",
    "not_json": "json_validate_failed schema_enforcement_failed malformed_model_output",
}
# Some servers have no code for these. Their words choose a message, and never what a server is taken to do.
_WORDS: dict[Fault, str] = {
    "overflow": r"context (length|size|window)|(prompt|input)( is)? too long|input token count|(prompt|input) length"
    r"|length of the messages|model token limit",
    "quota": r"credit balance is too low|insufficient balance|'quotaId': '\w*PerDay",
    "filtered": r"violating our usage polic|ContentPolicyViolation|'flagged_input'",
    "unknown_model": r"invalid model name|not a valid model|model not exist",
    "key": r"API key not valid",
}
_STATUSES: dict[int | None, Fault] = {
    401: "key",
    402: "quota",
    403: "key",
    404: "unknown_model",
    408: "timeout",
    410: "unknown_model",
    413: "overflow",
    429: "busy",
    529: "busy",
}
_CLASSES: dict[Fault, tuple[type[Exception], ...]] = {
    "timeout": (exceptions.ModelTimeoutError, TimeoutError),
    "unreachable": (exceptions.ModelConnectionError, ConnectionError),
    "overflow": (exceptions.ContextOverflowError,),
    "refused": (exceptions.ModelRefusalError,),
    "busy": (exceptions.ModelRateLimitError,),
    "key": (exceptions.ModelAuthenticationError, exceptions.ModelPermissionDeniedError),
    "unknown_model": (exceptions.ModelNotFoundError,),
}
# A LangChain model with no tools, or no `response_format`, raises one of the last two.
_REJECTIONS = (exceptions.ModelInvalidRequestError, NotImplementedError, TypeError)
_CLIENTS_OWN = (ValueError, LookupError, AttributeError)
_STOP_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason")
# Of a failure in a stream of the Responses API, LangChain keeps only the text.
_PRINTED_CODE = re.compile(r"(?<=code=')\w+|^\w+(?=:)")
_IDENTIFIER = re.compile(r"[A-Za-z][\w.\[\]-]{0,59}", re.ASCII)


def stop_reason(reply: AIMessage) -> str:
    return next((str(reason) for key in _STOP_KEYS if (reason := reply.response_metadata.get(key))), "stop")


def check_stop(reply: AIMessage) -> None:
    """Raise unless the model finished what it had to say."""
    about = reply.response_metadata
    reasons = [about.get("normalized_finish_reason"), stop_reason(reply).partition(":")[0]]
    if reply.additional_kwargs.get("refusal") or any(block["type"] == "refusal" for block in reply.content_blocks):
        reasons.append("refusal")
    if (about.get("prompt_feedback") or {}).get("block_reason"):  # Gemini gives a blocked prompt no stop reason.
        reasons.append("content_filter")
    if error := _stopped(reasons, about.get(FILTER_RESULTS)):
        raise error


def explained(error: Exception, *, with_tools: bool) -> ModelFaultError:
    """Whatever a model's client raises, as one of our faults."""
    if isinstance(error, ModelFaultError):
        return error
    if completion := getattr(error, "completion", None):  # The OpenAI SDK's own parser met a stop reason.
        choice = completion.choices[0].model_dump()
        return _stopped([choice["finish_reason"]], choice) or fault("bad_reply")
    body = _body(error)
    codes = [value for key, value in _fields(body) if key in ("code", "type", "status", "reason", "error_type")]
    status = _status(error, codes)
    if _flags_self_harm(body):
        return fault("self_harm")
    if flaw := _match(_BAD_OUTPUT, codes):
        return UnusableReplyError(flaw)
    if found := _match(_CODES, [*codes, *_PRINTED_CODE.findall(str(error))]) or _by_words(f"{body or error}"):
        return fault(found)
    if status in (403, 404, 405) and _is_a_page(error):
        return fault("unreadable", _summary(error, status, codes))
    found = _by_class(error) or _STATUSES.get(status)
    if found is None and (status in (400, 422, 501) or isinstance(error, _REJECTIONS)):
        parameter = next((value for key, value in _fields(body) if key == "param" and _is_identifier(value)), None)
        return RequestRejectedError(_summary(error, status, [*codes, parameter]), parameter)
    note = "" if found else _summary(error, status, codes)
    if with_tools and status in (404, 500):  # As OpenRouter does, and llama.cpp without --jinja.
        note += " Some servers refuse tools so: run `ayumi doctor` for AYUMI_MODEL_TOOLS."
    is_from_server = codes or isinstance(error, exceptions.ModelError) or not isinstance(error, _CLIENTS_OWN)
    return fault(found or ("failed" if is_from_server else "unreadable"), note.strip())


def _is_a_page(error: Exception) -> bool:
    """As a web server gives for a wrong path, and a school's filter for a blocked site."""
    headers = getattr(getattr(error, "response", None), "headers", {})
    return str(headers.get("content-type")).startswith("text/")


def _by_class(error: Exception) -> Fault | None:
    """Integrations that have no LangChain errors let their HTTP library's through."""
    if found := next((kind for kind, classes in _CLASSES.items() if isinstance(error, classes)), None):
        return found
    name = type(error).__name__
    if "Timeout" in name:
        return "timeout"
    return "unreachable" if "Connect" in name else None


def _stopped(reasons: list[Any], filter_results: Any) -> ModelFaultError | None:
    if flaw := _match(_BAD_OUTPUT, reasons):
        return UnusableReplyError(flaw)
    found = _match(_STOPS, reasons)
    if found == "filtered" and _flags_self_harm(filter_results):
        return fault("self_harm")
    if found in ("refused", "filtered", "cut"):
        return StoppedReplyError(found)
    return fault(found) if found else None


def _match(table: Mapping[Any, str], codes: list[Any]) -> Any:
    given = {str(code).lower().replace("_", "") for code in codes}
    return next((kind for kind, known in table.items() if given & {*known.replace("_", "").split()}), None)


def _by_words(text: str) -> Fault | None:
    return next((kind for kind, words in _WORDS.items() if re.search(words, text, re.IGNORECASE)), None)


def _body(error: BaseException) -> Any:
    """Each SDK keeps it under its own name. LangChain raises an error that came with a 200 as a ValueError."""
    for holder in (error, error.__cause__):
        for name in ("body", "details", "response"):
            if isinstance(body := getattr(holder, name, None), dict | list | str):
                return body
    first = error.args[0] if error.args else None
    return first if isinstance(first, dict) else getattr(first, "__dict__", None)


def _fields(part: Any) -> Iterator[tuple[str, Any]]:
    """Every key of an error's body, at any depth, with its value."""
    if isinstance(part, str) and part.startswith(("{", "[")):  # A gateway quotes its provider's error as text.
        with suppress(ValueError):
            part = json.loads(part)
    if isinstance(part, dict):
        yield from ((str(key).lower(), value) for key, value in part.items())
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _fields(inner)


def _status(error: Exception, codes: list[Any]) -> int | None:
    """An error in a stream, or in a 200, has its status in its body."""
    given = (getattr(error, "status_code", None), *codes)
    return next((int(str(code)) for code in given if re.fullmatch("[45][0-9][0-9]", str(code))), None)


def _flags_self_harm(results: Any) -> bool:
    """Azure lists every category, whichever one it filtered."""
    verdicts = (value for key, value in _fields(results) if key == "self_harm")
    return any(isinstance(verdict, dict) and verdict.get("filtered") for verdict in verdicts)


def _summary(error: Exception, status: int | None, codes: list[Any]) -> str:
    names = [f"HTTP {status}" if status else type(error).__name__, *filter(_is_identifier, codes)]
    return f"[{', '.join(dict.fromkeys(names))}]"


def _is_identifier(value: Any) -> bool:
    return isinstance(value, str) and bool(_IDENTIFIER.fullmatch(value))
