"""A record as a flat list of masked spans, with OpenTelemetry's names for generative AI."""

from collections import deque

from typing_extensions import TypedDict  # Pydantic cannot read typing's own before Python 3.12.

from graphs.core.json_data import as_text
from graphs.core.masking import mask, mask_all
from graphs.core.record import Call
from graphs.core.scope import Json
from graphs.core.text import bounded

MAX_SPANS = 2_000
MAX_CONTENT_LENGTH = 50_000

# The names are still in development, and the Python package lacks some, so they are spelled out here.
_OPERATIONS = {
    "workflow": ("invoke_workflow", "gen_ai.workflow.name"),
    "agent": ("invoke_agent", "gen_ai.agent.name"),
    "model": ("chat", "gen_ai.request.model"),
    "tool": ("execute_tool", "gen_ai.tool.name"),
}
_DETAILS = {
    "provider": "gen_ai.provider.name",
    "finish_reasons": "gen_ai.response.finish_reasons",
    "skill": "gen_ai.skill.name",
    "resource": "gen_ai.skill.resource.name",
    "level": "ayumi.disclosure.level",
    "first_try": "ayumi.coach.first_try",
    "inventions": "ayumi.coach.inventions",
}
_CONTENT = {
    "model": {"input": "gen_ai.input.messages", "output": "gen_ai.output.messages"},
    "tool": {"input": "gen_ai.tool.call.arguments", "output": "gen_ai.tool.call.result"},
}


class Span(TypedDict):
    id: int
    parent: int | None
    name: str
    started: float
    seconds: float
    attributes: Json


def to_spans(root: Call, *, content: bool) -> list[Span]:
    """Parents come before their children. Of a very large run, the deepest calls are left out."""
    spans: list[Span] = []
    waiting: deque[tuple[Call, int | None]] = deque([(root, None)])
    while waiting and len(spans) < MAX_SPANS:
        call, parent = waiting.popleft()
        details = call.get("details", {})
        words = (_OPERATIONS[call["kind"]][0], call["name"], details.get("skill"), details.get("resource"))
        span = Span(
            id=len(spans),
            parent=parent,
            name=mask(" ".join(filter(None, words))),
            started=call["started"],
            seconds=call["seconds"],
            attributes=_attributes(call) | (_content(call) if content else {}),
        )
        spans.append(span)
        waiting += ((below, span["id"]) for below in call["calls"])
    if waiting:
        spans[0]["attributes"]["ayumi.calls_left_out"] = len(waiting)
    return spans


def _attributes(call: Call) -> Json:
    operation, name = _OPERATIONS[call["kind"]]
    usage = "gen_ai.usage" if call["kind"] == "model" else "ayumi.total"  # Or a backend would count them twice.
    attributes = {
        "gen_ai.operation.name": operation,
        name: call["name"],
        f"{usage}.input_tokens": call["input_tokens"],
        f"{usage}.output_tokens": call["output_tokens"],
        "error.type": call["error"],
        "ayumi.scope.writes": call.get("writes") or None,
        "ayumi.item": call.get("item"),
        **{_DETAILS[key]: value for key, value in call.get("details", {}).items()},
    }
    return {key: mask_all(value) for key, value in attributes.items() if value is not None}


def _content(call: Call) -> Json:
    parts = call.get("content", {}).items()
    return {_CONTENT[call["kind"]][side]: bounded(as_text(mask_all(part)), MAX_CONTENT_LENGTH) for side, part in parts}
