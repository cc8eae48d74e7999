"""The router's routes."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.platform.http.dependencies import DepsOfRequest, SharedCatalog
from graphs.router.decision import Decision

router = APIRouter(prefix="/v1/route", tags=["routing"])


class RouteRequest(BaseModel):
    text: str


class Correction(RouteRequest):
    agent: str | None


@router.post("")
async def route(body: RouteRequest, catalog: SharedCatalog, deps: DepsOfRequest) -> Decision:
    """Choose an agent or a plan, and say why. Nothing is run."""
    return await catalog.router.route(body.text, deps=deps)


@router.post("/corrections", status_code=204)
async def correct(body: Correction, catalog: SharedCatalog, deps: DepsOfRequest) -> None:
    """Send requests like this one to `agent` from now on."""
    await catalog.router.correct(body.text, body.agent, deps=deps)
