"""The student's pages. They only read: every action goes through the session routes."""

import re
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.api.callers import CoachOfRequest
from app.reports.formats import templates
from app.reports.outline import outline
from graphs.core.errors import AyumiError
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import default_mode
from graphs.self_analysis.safety import helplines
from graphs.self_analysis.schemas import CARDS

_PHONE_OR_ADDRESS = re.compile(r"(0[0-9]+(?:-[0-9]+){2}|(?<![0-9])(?:110|119|189)(?![0-9])|https://[!-~]+)")

router = APIRouter(include_in_schema=False)


@router.get("/")
async def start(coach: CoachOfRequest) -> HTMLResponse:
    model = getattr(coach.deps.model, "model_name", None) or getattr(coach.deps.model, "model", "")
    return _page("start.html", coach, titles=[card.label for card in CARDS.values()], model=model)


@router.get("/s/{session_id}")
async def chat(session_id: str, coach: CoachOfRequest) -> HTMLResponse:
    try:
        session = await coach.get(session_id)
    except AyumiError as error:
        if error.kind != "not_found":
            raise
        return _page("missing.html", coach, status=404)
    return _page("chat.html", coach, session=session, mode=session.mode, sections=outline(session))


@router.get("/help")
async def help_page(coach: CoachOfRequest) -> HTMLResponse:
    return _page("help.html", coach, helplines=helplines(coach.deps), shipped=coach.deps.helplines is None)


def _page(name: str, coach: Coach, *, status: int = 200, **values: Any) -> HTMLResponse:
    template = templates().get_template(name, globals={"linked": _linked})
    return HTMLResponse(template.render({"mode": default_mode(coach.deps)} | values), status)


def _linked(text: str) -> Iterator[tuple[str, str | None]]:
    """The parts of a text, each with the link that dials or opens it, if any."""
    for place, part in enumerate(_PHONE_OR_ADDRESS.split(text)):
        yield part, None if place % 2 == 0 else part if part.startswith("https") else f"tel:{part}"
