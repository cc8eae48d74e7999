"""The page on which a teacher tries the school's alerts, and names its counsellor."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from app.coach.welfare import MAX_COUNSELLOR_LENGTH, SqlWelfare
from app.platform.http.dependencies import DepsOfRequest, PublicUrl, SharedDatabase, SharedSettings
from app.platform.http.pages import SeeOther
from app.school.alerts.destinations import destinations_of
from app.school.alerts.sending import send, trial
from app.school.dependencies import pages
from app.school.notices import WITH_NOTICES
from graphs.core.distress.help import listed

router = APIRouter(prefix="/teacher", dependencies=WITH_NOTICES)


@router.get("/notices")
async def notices(request: Request) -> Response:
    """The top of every page, which its script keeps up to date."""
    return pages.show(request, "notices.html")


@router.get("/support")
async def support(request: Request, deps: DepsOfRequest, done: Literal["tried", "saved"] | None = None) -> Response:
    counsellor = await deps.coaching.welfare.counsellor(deps.tenant)
    return pages.show(
        request, "support.html", counsellor=counsellor, limit=MAX_COUNSELLOR_LENGTH, helplines=listed(deps), done=done
    )


@router.post("/support/test", response_class=SeeOther)
async def send_test(
    deps: DepsOfRequest, settings: SharedSettings, database: SharedDatabase, address: PublicUrl
) -> Response:
    await send(trial(address), await destinations_of(deps.tenant, settings, database), deps.tenant, database)
    return SeeOther("/teacher/support?done=tried")


@router.post("/support/counsellor", response_class=SeeOther)
async def set_counsellor(deps: DepsOfRequest, database: SharedDatabase, text: Annotated[str, Form()] = "") -> Response:
    await SqlWelfare(database).set_counsellor(deps.tenant, text)
    return SeeOther("/teacher/support?done=saved#counsellor")
