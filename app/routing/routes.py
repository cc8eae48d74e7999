"""The router's routes."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.platform.http.dependencies import DepsOfRequest, GatewayOfRequest
from graphs.core.scope import Json

router = APIRouter(prefix="/v1/route", tags=["routing"])


class Request(BaseModel):
    text: str


class Correction(Request):
    agent: str | None


@router.post("")
async def route(body: Request, gateway: GatewayOfRequest, deps: DepsOfRequest) -> Json:
    """Choose an agent or a plan, and say why. Nothing is run."""
    return dict(await gateway.catalog.router.route(body.text, deps=deps))


@router.post("/corrections", status_code=204)
async def correct(body: Correction, gateway: GatewayOfRequest, deps: DepsOfRequest) -> None:
    """Send requests like this one to `agent` from now on."""
    await gateway.catalog.router.correct(body.text, body.agent, deps=deps)
