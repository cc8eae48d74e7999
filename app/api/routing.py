"""The router's routes."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.api.callers import CatalogOfRequest, DepsOfRequest
from graphs.core.scope import Json

router = APIRouter(prefix="/v1/route", tags=["routing"])


class Request(BaseModel):
    text: str


class Correction(Request):
    agent: str | None


@router.post("")
async def route(body: Request, catalog: CatalogOfRequest, deps: DepsOfRequest) -> Json:
    """Choose an agent or a plan, and say why. Nothing is run."""
    return dict(await catalog.router.route(body.text, deps=deps))


@router.post("/corrections", status_code=204)
async def correct(body: Correction, catalog: CatalogOfRequest, deps: DepsOfRequest) -> None:
    """Send requests like this one to `agent` from now on."""
    await catalog.router.correct(body.text, body.agent, deps=deps)
