"""What supervisors and skills share: a model whose tool calls become graph steps, and whose memory is the scope."""

import re
from collections.abc import Iterable, Sequence
from typing import TypedDict

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from graphs.core.scope import Json


class Action(TypedDict):
    tool: str
    arguments: Json


def tool_names(names: Iterable[str]) -> list[str]:
    """Unique, and in the characters that providers allow."""
    safe: list[str] = []
    for name in names:
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:56].strip("_") or "tool"
        safe.append(f"{name}_{len(safe) + 1}" if name in safe else name)
    return safe


def tool_schema(name: str, description: str, parameters: Json) -> Json:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def actions_in(reply: AIMessage) -> list[Action]:
    """A call whose arguments are not JSON keeps its place, and fails for the lack of them."""
    return [
        *(Action(tool=call["name"], arguments=call["args"]) for call in reply.tool_calls),
        *(Action(tool=call["name"] or "", arguments={}) for call in reply.invalid_tool_calls),
    ]


def transcript(done: Sequence[tuple[Action, str]]) -> list[AnyMessage]:
    """Actions and their results, as the exchange that a model expects to find."""
    messages: list[AnyMessage] = []
    for number, (action, result) in enumerate(done):
        call = {"id": f"call{number:05}", "name": action["tool"], "args": action["arguments"]}
        messages += [AIMessage("", tool_calls=[call]), ToolMessage(result, tool_call_id=call["id"])]
    return messages
