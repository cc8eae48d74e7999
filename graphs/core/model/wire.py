"""Chat Completions as other servers than OpenAI's speak it: their replies made standard, with nothing lost."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from graphs.core.scope import Json

OPENAI_URL = "https://api.openai.com/v1"
ECHO = "echo"
"""In a message's `additional_kwargs`: the server's own fields, which go back to it under the names they came in."""
FILTER_RESULTS = "content_filter_results"
THINKS_APART = "thinks_apart"
"""In `response_metadata`: thinking comes in a field of its own, so the text does not start in the middle of it."""

_NOT_ECHOED = {"role", "content", "tool_calls", "function_call", "refusal", "annotations", "audio", "name", "channel"}
_CALL_FIELDS = {"id", "type", "function", "index"}
_STREAMED_TEXTS = {"reasoning", "reasoning_content", "reasoning_text", "thinking", "text", "summary", "arguments"}


def is_openai(url: str) -> bool:
    """Its regions have hosts such as eu.api.openai.com."""
    return f".{urlsplit(url).hostname}".endswith(".api.openai.com")


def standard_calls(calls: list[Json]) -> list[Json]:
    """Each with an id of its own, and its arguments as the text of one object, or else as text that is no JSON."""
    standard: list[Json] = []
    for call in calls:
        function = call.get("function") or {}
        is_named = call.get("id") and all(call["id"] != other["id"] for other in standard)
        tidy = {"name": function.get("name") or "", "arguments": _arguments(function.get("arguments"))}
        standard.append(call | {"id": call["id"] if is_named else new_call_id(), "type": "function", "function": tidy})
    return standard


def new_call_id() -> str:
    return secrets.token_hex(5)[:9]  # The one form that Mistral takes.


def echo_of(message: Json, calls: list[Json]) -> Json:
    """Such as Gemini's `extra_content`, DeepSeek's `reasoning_content` and OpenRouter's `reasoning_details`."""

    def own(fields: Json, standard: set[str]) -> Json:
        return {name: value for name, value in fields.items() if name not in standard and value is not None}

    of_calls = {call["id"]: fields for call in calls if (fields := own(call, _CALL_FIELDS))}
    of_message = own(message, _NOT_ECHOED)
    return {ECHO: {"message": of_message, "calls": of_calls}} if calls and (of_message or of_calls) else {}


def with_echo(message: Json, echo: Json) -> Json:
    calls = [call | echo["calls"].get(call["id"], {}) for call in message.get("tool_calls", ())]
    return {**message, **echo["message"], **({"tool_calls": calls} if calls else {})}


@dataclass
class Deltas:
    """All of a stream but its text. LangChain would drop a server's own fields, and complete cut arguments."""

    message: Json = field(default_factory=dict)
    calls: list[Json] = field(default_factory=list)

    def add(self, delta: Json) -> None:
        _merge(self.message, {name: value for name, value in delta.items() if name not in ("content", "tool_calls")})
        for part in delta.get("tool_calls") or ():
            _merge(self._call_for(part), part)

    def _call_for(self, part: Json) -> Json:
        """Gemini gives its calls no index, and Ollama has given them all the same one."""
        name = (part.get("function") or {}).get("name")
        for call in reversed(self.calls):
            if part.get("index") in (None, call.get("index")):
                has_same_id = part.get("id") and part["id"] == call.get("id")
                starts_another = name and (call.get("function") or {}).get("name") and not has_same_id
                if starts_another and (part.get("id") or _is_json(call["function"].get("arguments"))):
                    break
                return call
        self.calls.append({})
        return self.calls[-1]


def _merge(whole: Json, part: Json) -> None:
    for name, value in part.items():
        before = whole.get(name)
        if isinstance(value, dict) and isinstance(before, dict | None):
            _merge(whole.setdefault(name, {}), value)
        elif isinstance(value, list) and isinstance(before, list):
            _extend(before, value)
        elif name in _STREAMED_TEXTS and isinstance(value, str) and isinstance(before, str):
            whole[name] += value
        elif value is not None and (value or not before):
            whole[name] = value


def _extend(items: list[Any], more: list[Any]) -> None:
    """An item that has the last one's type and index goes on with its text."""
    for item in more:
        last = items[-1] if items else None
        is_alike = isinstance(item, dict) and isinstance(last, dict) and _place(item) == _place(last)
        if last and is_alike and "data" not in item:
            _merge(last, item)
        else:
            items.append(item)


def _place(item: Json) -> tuple[Any, Any]:
    return item.get("type"), item.get("index")


def _arguments(given: Any) -> str:
    """Servers also give them as an object, as nothing, and encoded twice."""
    arguments = given or {}
    with suppress(ValueError, RecursionError):
        while isinstance(arguments, str):
            arguments = json.loads(arguments, strict=False)
    return json.dumps(arguments or {}, ensure_ascii=False) if isinstance(arguments, dict | None) else "unreadable"


def _is_json(text: Any) -> bool:
    return bool(text) and _arguments(text) != "unreadable"
