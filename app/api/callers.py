"""What a request works with: who is calling, and the services as that caller sees them."""

from typing import Annotated

from fastapi import Depends, Request

from app.db.keys import Caller
from app.gateway import Gateway
from app.runs.store import Runs
from graphs.core.deps import Deps
from graphs.self_analysis.coach import Coach


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _gateway(request: Request) -> Gateway:
    gateway: Gateway = request.app.state.gateway
    return gateway


async def _runs(request: Request) -> Runs:
    runs: Runs = request.app.state.runs
    return runs


async def _deps(request: Request) -> Deps:
    return (await _gateway(request)).deps_of(await _caller(request))


async def _coach(request: Request) -> Coach:
    return Coach((await _gateway(request)).catalog["self-analysis"].graph, await _deps(request))


CallerOfRequest = Annotated[Caller, Depends(_caller)]
GatewayOfRequest = Annotated[Gateway, Depends(_gateway)]
RunsOfRequest = Annotated[Runs, Depends(_runs)]
DepsOfRequest = Annotated[Deps, Depends(_deps)]
CoachOfRequest = Annotated[Coach, Depends(_coach)]
