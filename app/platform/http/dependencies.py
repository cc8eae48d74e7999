"""What a request works with: who is calling, and the services as that caller sees them."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Depends, Request

from app.coach.reports.sheet import Cover
from app.platform.keys.store import Caller
from app.protocols.calls import Gateway
from app.runs.store import Runs
from app.school.classes import cover_of
from app.school.logins import Logins
from app.service.site import site_of
from graphs.core.deps import Deps
from graphs.core.text import clean
from graphs.self_analysis.coach import Coach


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _gateway(request: Request) -> Gateway:
    return site_of(request).gateway


async def _runs(request: Request) -> Runs:
    return site_of(request).runs


async def _deps(request: Request) -> Deps:
    return site_of(request).gateway.deps_of(await _caller(request))


async def _coach(request: Request) -> Coach:
    return Coach(site_of(request).gateway.catalog["self-analysis"].graph, await _deps(request))


async def _logins(request: Request) -> Logins:
    return Logins(site_of(request).database)


async def _session_id(request: Request, session_id: str) -> str:
    student = (await _caller(request)).student
    return student.session_id if student else session_id


async def _cover(request: Request, session_id: str, purpose: Literal["admission", "job"] | None = None) -> Cover:
    tenant, id = (await _caller(request)).tenant, await _session_id(request, session_id)
    cover = await cover_of(site_of(request).database, tenant, clean(id))
    return replace(cover, purpose=purpose or cover.purpose)


SessionId = Annotated[str, Depends(_session_id)]
CoverOfRequest = Annotated[Cover, Depends(_cover)]
LoginsOfRequest = Annotated[Logins, Depends(_logins)]
CallerOfRequest = Annotated[Caller, Depends(_caller)]
GatewayOfRequest = Annotated[Gateway, Depends(_gateway)]
RunsOfRequest = Annotated[Runs, Depends(_runs)]
DepsOfRequest = Annotated[Deps, Depends(_deps)]
CoachOfRequest = Annotated[Coach, Depends(_coach)]
