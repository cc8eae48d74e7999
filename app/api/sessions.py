"""The session routes."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header, Response
from pydantic import BaseModel

from app.api.callers import CoachOfRequest
from app.reports.formats import FORMATS, steps_json
from graphs.core.scope import Json
from graphs.core.sessions import Session
from graphs.self_analysis.graph import Mode

router = APIRouter(prefix="/v1/sessions", tags=["sessions"])


class NewSession(BaseModel):
    mode: Mode | None = None


class Answer(BaseModel):
    content: str


class Edit(BaseModel):
    chat: Json


@router.post("", status_code=201)
async def start(coach: CoachOfRequest, body: NewSession | None = None) -> Json:
    return _view(await coach.start(body.mode if body else None))


@router.get("/{session_id}")
async def read(session_id: str, coach: CoachOfRequest) -> Json:
    return _view(await coach.get(session_id))


@router.delete("/{session_id}", status_code=204)
async def delete(session_id: str, coach: CoachOfRequest) -> None:
    await coach.delete(session_id)


@router.post("/{session_id}/turns")
async def answer(
    session_id: str,
    body: Answer,
    coach: CoachOfRequest,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Json:
    _, reply = await coach.answer(session_id, body.content, key=idempotency_key or None)
    return {
        "question": reply["content"],
        "chat": reply["chat"],
        "current_step": reply["next_step"],
        "done": reply["next_step"] is None,
        "choices": reply.get("choices", []),
        "paused": reply.get("paused", False),
    }


@router.post("/{session_id}/steps/{step}/skip")
async def skip(session_id: str, step: str, coach: CoachOfRequest) -> Json:
    return _view(await coach.skip(session_id, step))


@router.post("/{session_id}/steps/{step}/reopen")
async def reopen(session_id: str, step: str, coach: CoachOfRequest) -> Json:
    return _view(await coach.reopen(session_id, step))


@router.put("/{session_id}/steps/{step}")
async def edit(session_id: str, step: str, body: Edit, coach: CoachOfRequest) -> Json:
    return _view(await coach.edit(session_id, step, body.chat))


@router.get("/{session_id}/report")
async def report(session_id: str, coach: CoachOfRequest, format: Literal["md", "html", "json"] = "md") -> Response:
    headers = {
        "Content-Disposition": f'inline; filename="self-analysis.{format}"',
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    }
    media_type, render = FORMATS[format]
    return Response(render(await coach.get(session_id)), media_type=media_type, headers=headers)


def _view(session: Session) -> Json:
    latest = session.messages[-1]
    return {
        "id": session.id,
        "mode": session.mode,
        "current_step": session.current_step,
        "done": session.current_step is None,
        "question": latest["content"],
        "choices": latest.get("choices", []),
        "messages": [{"role": message["role"], "content": message["content"]} for message in session.messages],
        "steps": steps_json(session),
    }
