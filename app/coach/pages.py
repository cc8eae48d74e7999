"""The student's pages. They only read: every change to a session goes through the session routes."""

import re
from collections.abc import Iterator
from typing import Annotated, TypedDict
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response

from app.coach.dependencies import OWN_SESSION, CoachOfRequest, CoverOfRequest, SessionId
from app.coach.reports.formats import sheet_values, templates
from app.coach.reports.outline import outline, read_back, section, unconfirmed
from app.platform.http.dependencies import CallerIfAny, CallerOfRequest, DepsOfRequest, SharedDeps, SharedSettings
from app.platform.http.pages import Pages, SeeOther
from app.platform.models import provider_of
from app.platform.settings import Settings
from graphs.self_analysis.fields.entries import MOODS
from graphs.self_analysis.safety import helplines
from graphs.self_analysis.state import Mode, default_mode
from graphs.self_analysis.steps import STEPS

HOME = f"/s/{OWN_SESSION}"
"""Where a student who has signed in works."""
_PHONE_OR_ADDRESS = re.compile(r"(0[0-9]+(?:-[0-9]+){2}|(?<![0-9])(?:110|119|189)(?![0-9])|https://[!-~]+)")


def _linked(text: str) -> Iterator[tuple[str, str | None]]:
    """The parts of a text, each with the link that dials or opens it, if any."""
    for place, part in enumerate(_PHONE_OR_ADDRESS.split(text)):
        is_match = place % 2 == 1
        if not is_match:
            yield part, None
        else:
            yield part, part if part.startswith("https") else f"tel:{part}"


router = APIRouter()
pages = Pages(templates(), globals={"linked": _linked})


@router.get("/", responses={303: {"description": "To a student's own page, or to where they sign in"}})
async def start(request: Request, caller: CallerIfAny, deps: SharedDeps, settings: SharedSettings) -> Response:
    if caller is None:
        return SeeOther("/join")
    if caller.student:
        return SeeOther(HOME)
    return _notice(request, settings, default_mode(deps))


@router.get("/help")
async def help_page(request: Request, deps: SharedDeps) -> Response:
    return pages.show(request, "help.html", helplines=helplines(deps), shipped=deps.coaching.helplines is None)


@router.post(HOME, response_class=SeeOther)
async def begin(
    mode: Annotated[Mode, Form()], caller: CallerOfRequest, coach: CoachOfRequest, deps: DepsOfRequest
) -> Response:
    """A student may decline the model in a class that uses one, and cannot have it in a class that does not."""
    student = caller.student
    if student and not await deps.sessions.load(student.tenant, student.session_id):
        without_model = "worksheet" in (mode, student.mode)
        await coach.start("worksheet" if without_model else None, student.session_id)
    return SeeOther(HOME)


@router.get("/s/{session_id}")
async def chat(
    request: Request,
    id: SessionId,
    caller: CallerOfRequest,
    coach: CoachOfRequest,
    deps: DepsOfRequest,
    settings: SharedSettings,
    cover: CoverOfRequest,
) -> Response:
    if caller.student and not await deps.sessions.load(caller.tenant, id):
        return _notice(request, settings, caller.student.mode if deps.model else "worksheet")
    session = await coach.get(id)
    return pages.show(
        request,
        "chat.html",
        mode=session.mode,
        session=session,
        sections=outline(session),
        read_back=read_back(session, session.messages[-1]),
        unconfirmed=unconfirmed(session),
        comment=cover.comment,
        **_paths(request),
    )


@router.get("/s/{session_id}/edit/{step}")
async def edit(request: Request, id: SessionId, step: str, coach: CoachOfRequest) -> Response:
    session = await coach.get(id)
    shown = section(session, STEPS.named(step))
    return pages.show(request, "edit.html", mode=session.mode, section=shown, moods=MOODS, **_paths(request))


@router.get("/s/{session_id}/sheet")
async def sheet(request: Request, id: SessionId, coach: CoachOfRequest, cover: CoverOfRequest) -> Response:
    session = await coach.get(id)
    return pages.show(request, "sheet.html", mode=session.mode, **sheet_values(session, cover), **_paths(request))


def _notice(request: Request, settings: Settings, mode: str) -> Response:
    titles = [step.title for step in STEPS]
    return pages.show(request, "start.html", mode=mode, titles=titles, provider=provider_of(settings))


class _Paths(TypedDict):
    home: str
    api: str


def _paths(request: Request) -> _Paths:
    id = quote(request.path_params["session_id"], safe="")
    return _Paths(home=f"/s/{id}", api=f"/v1/sessions/{id}")
