"""The student's pages. They only read: every change to a session goes through the session routes."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response

from app.coach.reports.formats import sheet_values
from app.coach.reports.outline import outline, section
from app.platform.http.dependencies import CallerOfRequest, CoachOfRequest, CoverOfRequest, GatewayOfRequest, SessionId
from app.platform.http.pages import go_to, page
from app.platform.models import provider_of
from app.service.access import OWN_SESSION
from graphs.self_analysis.cards import MOODS, mood_of
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.graph import Mode, default_mode
from graphs.self_analysis.rubric import step_named
from graphs.self_analysis.safety import helplines
from graphs.self_analysis.schemas import CARDS

router = APIRouter(include_in_schema=False)


@router.get("/")
async def start(request: Request, gateway: GatewayOfRequest) -> Response:
    if (caller := request.state.caller) is None or caller.student:
        return go_to(f"/s/{OWN_SESSION}" if caller else "/join")
    return _notice(request, gateway, default_mode(gateway.deps))


@router.get("/help")
async def help_page(request: Request, gateway: GatewayOfRequest) -> Response:
    return page(request, "help.html", helplines=helplines(gateway.deps), shipped=gateway.deps.helplines is None)


@router.post(f"/s/{OWN_SESSION}")
async def begin(mode: Annotated[Mode, Form()], caller: CallerOfRequest, coach: CoachOfRequest) -> Response:
    """A student may decline the model in a class that uses one, and cannot have it in a class that does not."""
    if (student := caller.student) and not await coach.deps.sessions.load(student.tenant, student.session_id):
        await coach.start("worksheet" if "worksheet" in (mode, student.mode) else None, student.session_id)
    return go_to(f"/s/{OWN_SESSION}")


@router.get("/s/{session_id}")
async def chat(
    request: Request, id: SessionId, coach: CoachOfRequest, gateway: GatewayOfRequest, cover: CoverOfRequest
) -> Response:
    if (student := request.state.caller.student) and not await coach.deps.sessions.load(student.tenant, id):
        return _notice(request, gateway, student.mode if coach.deps.model else "worksheet")
    session = await coach.get(id)
    shown: dict[str, Any] = {"session": session, "sections": outline(session), "comment": cover.comment}
    return page(request, "chat.html", mode=session.mode, **shown, **_paths(request))


@router.get("/s/{session_id}/edit/{step}")
async def edit(request: Request, id: SessionId, step: str, coach: CoachOfRequest) -> Response:
    shown = section(session := await coach.get(id), step_named(step))
    form = {"section": shown, "fields": CARDS[shown.step], "skills": line("skills"), "moods": MOODS, "mood_of": mood_of}
    return page(request, "edit.html", mode=session.mode, **form, **_paths(request))


@router.get("/s/{session_id}/sheet")
async def sheet(request: Request, id: SessionId, coach: CoachOfRequest, cover: CoverOfRequest) -> Response:
    session = await coach.get(id)
    return page(request, "sheet.html", mode=session.mode, **sheet_values(session, cover), **_paths(request))


def _notice(request: Request, gateway: GatewayOfRequest, mode: str) -> Response:
    titles = [card.label for card in CARDS.values()]
    return page(request, "start.html", mode=mode, titles=titles, provider=provider_of(gateway.settings))


def _paths(request: Request) -> dict[str, Any]:
    id = quote(request.path_params["session_id"], safe="")
    return {"home": f"/s/{id}", "api": f"/v1/sessions/{id}"}
