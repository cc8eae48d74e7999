"""The session routes."""

import asyncio
import json
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Request, Response
from pydantic import BaseModel

from app.coach.reports.formats import FORMATS, steps_json
from app.platform.http.dependencies import CoachOfRequest, CoverOfRequest, SessionId
from app.platform.http.pages import download
from app.service.site import site_of
from graphs.core.json_data import as_text, clean_all
from graphs.core.scope import Json
from graphs.core.sessions import Session
from graphs.self_analysis.fields import dotted
from graphs.self_analysis.graph import Mode
from graphs.self_analysis.history import MAX_MESSAGE_LENGTH, limited
from graphs.self_analysis.rubric import check_draft, step_named

router = APIRouter(prefix="/v1/sessions", tags=["sessions"])


class NewSession(BaseModel, extra="forbid"):
    mode: Mode | None = None


class Answer(BaseModel):
    content: str


class Edit(BaseModel):
    chat: Json
    moods: dict[str, int] | None = None


@router.post("", status_code=201)
async def start(coach: CoachOfRequest, body: NewSession | None = None) -> Json:
    return _view(await coach.start(body.mode if body else None))


@router.get("/{session_id}")
async def read(id: SessionId, coach: CoachOfRequest) -> Json:
    return _view(await coach.get(id))


@router.delete("/{session_id}", status_code=204)
async def delete(id: SessionId, coach: CoachOfRequest) -> None:
    await coach.delete(id)


@router.post("/{session_id}/turns")
async def answer(
    request: Request,
    id: SessionId,
    body: Answer,
    coach: CoachOfRequest,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Json:
    async with site_of(request).turnstile.place() as leave:
        coach = replace(coach, deps=replace(coach.deps, gate=leave))
        _, reply = await coach.answer(id, body.content, key=idempotency_key or None)
    return {
        "question": reply["content"],
        "chat": reply["chat"],
        "current_step": reply["next_step"],
        "done": reply["next_step"] is None,
        "choices": reply.get("choices", []),
        "paused": reply.get("paused", False),
    }


@router.post("/{session_id}/steps/{step}/skip")
async def skip(id: SessionId, step: str, coach: CoachOfRequest) -> Json:
    return _view(await coach.skip(id, step))


@router.post("/{session_id}/steps/{step}/reopen")
async def reopen(id: SessionId, step: str, coach: CoachOfRequest) -> Json:
    return _view(await coach.reopen(id, step))


@router.put("/{session_id}/steps/{step}")
async def edit(id: SessionId, step: str, body: Edit, coach: CoachOfRequest) -> Json:
    before, after = await coach.get(id), await coach.edit(id, step, body.chat, body.moods)
    # An edit that adds no message was saved, even if the latest one is an earlier pause.
    return _view(after) | ({} if len(after.messages) > len(before.messages) else {"paused": False})


@router.post("/{session_id}/steps/{step}/check")
async def hints(id: SessionId, step: str, body: Edit, coach: CoachOfRequest) -> Json:
    """What the rubric says of a card that is being edited. Nothing is stored."""
    await coach.get(id)
    limited(as_text(chat := clean_all(body.chat)), MAX_MESSAGE_LENGTH)
    found = check_draft(step_named(step), chat)
    return {"hints": [{"path": dotted(v.path), "message": v.message, "severity": v.severity} for v in found]}


@router.get("/{session_id}/report")
async def report(
    id: SessionId, coach: CoachOfRequest, cover: CoverOfRequest, format: Literal["md", "html", "docx", "json"] = "md"
) -> Response:
    headers = {
        "Content-Disposition": f'inline; filename="self-analysis.{format}"',
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    }
    media_type, render = FORMATS[format]
    return Response(await asyncio.to_thread(render, await coach.get(id), cover), media_type=media_type, headers=headers)


@router.get("/{session_id}/export")
async def export(id: SessionId, coach: CoachOfRequest, cover: CoverOfRequest) -> Response:
    """All that is kept of a session, except the model's reasoning."""
    rest = {"notes": await coach.deps.sessions.notes(coach.deps.tenant, (session := await coach.get(id)).id)}
    everything = _view(session) | rest | {"comment": cover.comment}
    return download(json.dumps(everything, ensure_ascii=False, indent=2), "self-analysis.json", "application/json")


def _view(session: Session) -> Json:
    latest = session.messages[-1]
    return {
        "id": session.id,
        "mode": session.mode,
        "current_step": session.current_step,
        "done": session.current_step is None,
        "question": latest["content"],
        "choices": latest.get("choices", []),
        "paused": latest.get("paused", False),
        "messages": [{"role": message["role"], "content": message["content"]} for message in session.messages],
        "steps": steps_json(session),
    }
