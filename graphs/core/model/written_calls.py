"""Tool calls in a reply's text, where a server that has no parser for its model's format leaves them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import ToolCall

from graphs.core.model.wire import new_call_id

_MARKUP = r"</?[|｜]?(?:\w{1,12}[:｜])?(?:tool|function)[_▁]call[^<>\n]{0,20}>|<\|python_tag\|>|\[TOOL_CALLS\]"
_WRAPPING = re.compile(rf"(?:\s|,|{_MARKUP}|```(?:json)?)*")
_OPENING = re.compile(rf"(?<!`)(?:{_MARKUP}|<function=)")
_LONGEST_OPENING = 50
_DECODER = json.JSONDecoder(strict=False)


def calls_in(text: str, tools: Sequence[str]) -> list[ToolCall]:
    """The calls, if the text is nothing but JSON calls of these tools. Anything less plain is not carried out."""
    found: list[Any] = []
    place = 0
    while (place := _past_wrapping(text, place)) < len(text):
        try:
            part, place = _DECODER.raw_decode(text, place)
        except (ValueError, RecursionError):
            return []
        found += part if isinstance(part, list) else [part]
    calls = [call for part in found if (call := _as_call(part, tools))]
    return calls if len(calls) == len(found) else []


def has_call(text: str, tools: Sequence[str]) -> bool:
    """Whether the model meant to call one of these tools, in whatever format."""
    if not (names := "|".join(re.escape(name) for name in tools if name in text)):
        return False
    as_json = rf'"name"\s*:\s*"(?:{names})"\s*,\s*"(?:arguments|parameters)"\s*:'
    as_python = rf"\A\s*\[(?:{names})\("
    as_markup = rf"{_OPENING.pattern}\s*(?:[{{\[<]|(?:functions\.)?(?:{names}))"
    return bool(re.search(f"{as_json}|{as_python}|{as_markup}", text))


def may_become_call(text: str, cleared: int) -> bool:
    """For a text that is still being written, whose first `cleared` characters have passed before."""
    opening = _OPENING.search(text, max(0, cleared - _LONGEST_OPENING))
    return bool(opening) or text.lstrip().startswith(("{", "[", "<", "`"))


def _past_wrapping(text: str, place: int) -> int:
    wrapping = _WRAPPING.match(text, place)
    return wrapping.end() if wrapping else place


def _as_call(part: Any, tools: Sequence[str]) -> ToolCall | None:
    match part:
        case {"name": str(name), "arguments": dict(given)} | {"name": str(name), "parameters": dict(given)}:
            is_plain = name in tools and part.keys() <= {"name", "arguments", "parameters", "type", "id"}
            return ToolCall(name=name, args=given, id=new_call_id(), type="tool_call") if is_plain else None
    return None
