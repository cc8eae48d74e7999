"""The routes of background runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, StrictBool

from app.platform.database.engine import AnyRow, DatabaseDownError
from app.platform.database.tables import Run
from app.platform.http.dependencies import CallerOfRequest, GatewayOfRequest, RunsOfRequest
from app.platform.http.pages import download
from app.platform.limits import limits_of
from app.runs.store import ENDED, SqlArtifacts, Status
from app.service.site import site_of
from graphs.core.errors import AyumiError
from graphs.core.json_data import storable
from graphs.core.scope import Json

POLL_SECONDS = (0.05, 0.5)

router = APIRouter(prefix="/v1/runs", tags=["runs"])


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    seconds: PositiveFloat | None = None
    steps: PositiveInt | None = None
    tokens: PositiveInt | None = None


class NewRun(BaseModel, extra="forbid"):
    agent: str = Field(max_length=200, description="A name from the catalog.")
    input: Json = {}
    limits: Limits = Limits()


class Verdict(BaseModel):
    approved: StrictBool = Field(validation_alias=AliasChoices("approved", "approve"))
    id: str | None = Field(None, description="The approval's id, to be sure of answering the one that you saw.")


async def _own_run(run_id: str, runs: RunsOfRequest, caller: CallerOfRequest) -> AnyRow:
    return await runs.get(caller.tenant, run_id)


OwnRun = Annotated[AnyRow, Depends(_own_run)]


@router.post("", status_code=202)
async def submit(
    body: NewRun,
    runs: RunsOfRequest,
    caller: CallerOfRequest,
    gateway: GatewayOfRequest,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Json:
    """Run an agent in the background."""
    agent, input = gateway.catalog.named(body.agent), storable(body.input)
    agent.accept(input)
    limits = limits_of(gateway.settings, dict(body.limits))
    return _view(await runs.submit(caller, body.agent, input, limits, idempotency_key or None))


@router.get("")
async def page(
    runs: RunsOfRequest,
    caller: CallerOfRequest,
    status: Status | None = None,
    after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Json:
    """List runs, newest first, without their outputs."""
    found = await runs.page(caller.tenant, status, after, limit + 1)
    return {"data": [*map(_view, found[:limit])], "next": found[limit - 1].id if len(found) > limit else None}


@router.get("/{run_id}")
async def read(run_id: str, runs: RunsOfRequest, caller: CallerOfRequest) -> Json:
    run = await runs.get(caller.tenant, run_id, Run.output)
    return _view(run) | {"output": run.output}


@router.post("/{run_id}/cancel")
async def cancel(run_id: str, runs: RunsOfRequest, caller: CallerOfRequest) -> Json:
    """Stop a run. One that has ended stays as it is."""
    await runs.cancel(caller.tenant, run_id)
    return await read(run_id, runs, caller)


@router.post("/{run_id}/resume")
async def resume(run: OwnRun, body: Verdict, runs: RunsOfRequest, caller: CallerOfRequest) -> Json:
    """Answer the approval that a run is waiting for."""
    await runs.answer(caller.tenant, run.id, body.id, body.approved)
    return await read(run.id, runs, caller)


@router.get("/{run_id}/events", response_class=EventSourceResponse)
async def events(
    request: Request,
    run: OwnRun,
    runs: RunsOfRequest,
    caller: CallerOfRequest,
    last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0,
) -> AsyncIterator[ServerSentEvent]:
    """Every event after `Last-Event-ID`, until the run ends."""
    pause = POLL_SECONDS[0]
    while not site_of(request).stopping.is_set():
        with suppress(DatabaseDownError):
            latest = await runs.get(caller.tenant, run.id, Run.events)
            for id, data in await runs.events(run.id, last_event_id) if latest.events > last_event_id else ():
                yield ServerSentEvent(id=str(id), event=next(iter(data)), data=data)
                last_event_id, pause = id, POLL_SECONDS[0]
            if latest.status in ENDED and last_event_id >= latest.events:
                return
        await asyncio.sleep(pause)
        pause = min(pause * 1.2, POLL_SECONDS[1])


@router.get("/{run_id}/trace")
async def trace(run_id: str, runs: RunsOfRequest, caller: CallerOfRequest) -> Json:
    """The masked spans of a run that has ended or is waiting."""
    return (await runs.get(caller.tenant, run_id, Run.trace)).trace or {"spans": []}


@router.get("/{run_id}/artifacts")
async def artifacts(run: OwnRun, runs: RunsOfRequest) -> Json:
    files = await SqlArtifacts(runs.database, run.id).load()
    return {"data": [{"name": name, "bytes": len(data)} for name, data in sorted(files.items())]}


@router.get("/{run_id}/artifacts/{name:path}", response_class=Response)
async def artifact(run: OwnRun, name: str, runs: RunsOfRequest) -> Response:
    if (data := (await SqlArtifacts(runs.database, run.id).load()).get(name)) is None:
        raise AyumiError("not_found", "The run has no such artifact.")
    return download(data, name.rpartition("/")[2], "application/octet-stream")


def _view(run: AnyRow) -> Json:
    times = {name: getattr(run, name) for name in ("created_at", "finished_at")}
    view = {name: getattr(run, name) for name in ("id", "agent", "status", "error", "approval")}
    return view | {name: time and time.replace(tzinfo=UTC).isoformat() for name, time in times.items()}
