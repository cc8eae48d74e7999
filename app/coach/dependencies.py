"""What the coach's routes and pages work with."""

from dataclasses import replace
from typing import Annotated, Literal, Protocol

from fastapi import Depends

from app.coach.reports.sheet import Cover
from app.platform.http.dependencies import CallerOfRequest, DepsOfRequest, SharedCatalog, shared
from graphs.core.text import clean
from graphs.self_analysis.coach import Coach

OWN_SESSION = "me"
"""Stands for a student's session in a path, so that its id is never in a shared computer's history."""
HOME = f"/s/{OWN_SESSION}"
"""Where a student who has signed in works."""


class Covers(Protocol):
    """The coach knows nothing of classes. The server is given something that does."""

    async def of(self, tenant: str, session_id: str) -> Cover: ...


SharedCovers = Annotated[Covers, shared(Covers)]


async def _coach(catalog: SharedCatalog, deps: DepsOfRequest) -> Coach:
    return Coach(catalog["self-analysis"].graph, deps)


async def _session_id(session_id: str, caller: CallerOfRequest) -> str:
    if caller.visitor and session_id == OWN_SESSION:
        return caller.visitor.session_id
    return caller.student.session_id if caller.student else session_id


CoachOfRequest = Annotated[Coach, Depends(_coach)]
SessionId = Annotated[str, Depends(_session_id)]


async def _cover(
    id: SessionId, caller: CallerOfRequest, covers: SharedCovers, purpose: Literal["admission", "job"] | None = None
) -> Cover:
    cover = await covers.of(caller.tenant, clean(id))
    return replace(cover, purpose=purpose or cover.purpose)


CoverOfRequest = Annotated[Cover, Depends(_cover)]
