"""Runs in SQL. Each change of status is one conditional update, stored with its event and its place in the queue."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Unpack

from sqlalchemy import ColumnElement, Row, Update, bindparam, exc, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.orm import InstrumentedAttribute

from app.platform.caller import Caller, digest
from app.platform.database.engine import Database
from app.platform.database.records import as_record, columns_of
from app.platform.keys.tables import ApiKey
from app.platform.limits import Limits
from app.runs.queue import Queue
from app.runs.records import ENDED, Changes, ClaimedRun, RunSummary, RunWithOutput, Status, Ticket, Trace
from app.runs.tables import Run, RunEvent
from graphs.core.errors import AyumiError
from graphs.core.json_data import as_text
from graphs.core.scope import Json
from graphs.core.text import clean

EVENTS_A_READ = 500

# The statements that every run takes are built once: building one costs more than running it.
_SUMMARY = columns_of(RunSummary, Run)
_ADD = insert(Run).returning(*_SUMMARY, Run.generation, Run.deaths, Run.lane)
_ADD_EVENTS = insert(RunEvent)
_THE_ATTEMPT = (Run.id == bindparam("run")) & (Run.generation == bindparam("attempt"))
_FREE = (Run.status == "queued") | ((Run.status == "running") & (Run.worker == bindparam("claimant")))
_CLAIM = (
    update(Run)
    .where(_THE_ATTEMPT, _FREE)
    .values(status="running", worker=bindparam("claimant"), checkpointed=True, events=Run.events + 1)
    .returning(*columns_of(ClaimedRun, Run), Run.events)
)
_CHANGE = update(Run).values(events=Run.events + bindparam("news")).returning(*columns_of(Ticket, Run), Run.events)
_REPORT = _CHANGE.where(_THE_ATTEMPT, Run.status == "running")


@dataclass(frozen=True)
class Runs:
    database: Database
    queue: Queue

    async def submit(self, caller: Caller, agent: str, input: Json, limits: Limits, key: str | None) -> RunSummary:
        await self.queue.open()
        new = _new_row(caller, agent, input, limits, key)
        try:
            async with self.database.transaction() as connection:
                await _lock_key(connection, caller)
                row = (await connection.execute(_ADD, new)).one()
                await _check_room(connection, caller)
                await _append(connection, row.id, [{"status": "queued"}], last_id=row.events)
                await self.queue.put(connection, as_record(Ticket, row))
        except exc.IntegrityError:
            row = await self._one(caller.tenant, Run.idempotency_key == key, *_SUMMARY, Run.digest)
            if row.digest != new["digest"]:
                message = "This Idempotency-Key was used for another request. Use a new one."
                raise AyumiError("conflict", message) from None
        self.queue.wake()
        return as_record(RunSummary, row)

    async def get(self, tenant: str, id: str) -> RunSummary:
        return as_record(RunSummary, await self._one(tenant, _has_id(id), *_SUMMARY))

    async def with_output(self, tenant: str, id: str) -> RunWithOutput:
        return as_record(RunWithOutput, await self._one(tenant, _has_id(id), *_SUMMARY, Run.output))

    async def trace(self, tenant: str, id: str) -> Trace:
        row = await self._one(tenant, _has_id(id), Run.trace)
        return row.trace or Trace(spans=[])

    async def page(self, tenant: str, status: Status | None, after: str | None, size: int) -> list[RunSummary]:
        """Newest first."""
        query = select(*_SUMMARY).where(Run.tenant == tenant).order_by(Run.number.desc()).limit(size)
        if status:
            query = query.where(Run.status == status)
        if after:
            last_seen = await self.get(tenant, after)
            query = query.where(Run.number < last_seen.number)
        return [as_record(RunSummary, row) for row in await self.database.execute(query)]

    async def events(self, id: str, after: int) -> Sequence[Row[int, Json]]:
        query = select(RunEvent.id, RunEvent.data).where(RunEvent.run_id == id, RunEvent.id > after)
        return (await self.database.execute(query.order_by(RunEvent.id).limit(EVENTS_A_READ))).all()

    async def cancel(self, tenant: str, id: str) -> None:
        await self.change(Run.tenant == tenant, _has_id(id), Run.status.not_in(ENDED), status="cancelled")

    async def answer(self, tenant: str, id: str, approval_id: str | None, approved: bool) -> None:
        await self.queue.open()
        run = await self._one(tenant, _has_id(id), Run.id, Run.status, Run.approval, Run.answers, Run.generation)
        is_awaited = run.status == "waiting" and approval_id in (None, run.approval["id"])
        if is_awaited:
            unchanged = (Run.id == run.id) & (Run.status == "waiting") & (Run.generation == run.generation)
            if await self.change(unchanged, status="queued", answers=run.answers | {run.approval["id"]: approved}):
                return
        raise AyumiError("conflict", "The run is not waiting for that approval.")

    async def change(self, *where: ColumnElement[bool], died: bool = False, **changes: Unpack[Changes]) -> int:
        """Update the runs that match, and return how many did."""
        statement = _CHANGE.where(*where)
        if died:
            statement = statement.values(deaths=Run.deaths + 1)
        return await self._apply(statement, dict(changes))

    async def claim(self, id: str, generation: int, worker: str) -> ClaimedRun | None:
        """The run, if this generation is still the one to do. A repeated claim by one worker succeeds too."""
        async with self.database.transaction() as connection:
            claimed = await connection.execute(_CLAIM, {"run": id, "attempt": generation, "claimant": worker})
            row = claimed.first()
            if row is None:
                return None
            await _append(connection, id, [{"status": "running"}], last_id=row.events)
        return as_record(ClaimedRun, row)

    async def report(self, run: ClaimedRun, news: Sequence[Json], delay: float = 0, **changes: Unpack[Changes]) -> bool:
        """Store a claimed run's events and outcome, unless it has been cancelled or taken over since."""
        return await self._apply(_REPORT, {"run": run.id, "attempt": run.generation, **changes}, news, delay) > 0

    async def _apply(self, statement: Update, values: Json, news: Sequence[Json] = (), delay: float = 0) -> int:
        """`values` binds the parameters of the statement, and the rest of it sets columns."""
        status = values.get("status")
        if status:
            news = [*news, {key: values[key] for key in ("status", "output", "error", "approval") if key in values}]
            values = {"approval": None, "worker": None} | values
        if status == "queued":
            statement = statement.values(generation=Run.generation + 1)
        elif status in ENDED:
            values |= {"input": None, "finished_at": datetime.now(UTC)}
        async with self.database.transaction() as connection:
            changed = (await connection.execute(statement, values | {"news": len(news)})).all()
            for row in changed:
                await _append(connection, row.id, news, last_id=row.events)
                if status == "queued":
                    await self.queue.put(connection, as_record(Ticket, row), delay)
        if changed and status == "queued":
            self.queue.wake()
        return len(changed)

    async def _one(
        self, tenant: str, which: ColumnElement[bool], *columns: InstrumentedAttribute[Any]
    ) -> Row[*tuple[Any, ...]]:
        found = await self.database.execute(select(*columns).where(Run.tenant == tenant, which))
        row = found.first()
        if row is None:
            raise AyumiError("not_found", "There is no such run.")
        return row


def _has_id(id: str) -> ColumnElement[bool]:
    return Run.id == clean(id)


def _new_row(caller: Caller, agent: str, input: Json, limits: Limits, key: str | None) -> dict[str, object]:
    session = input.get("session_id")
    return {
        "id": uuid.uuid4().hex,
        "tenant": caller.tenant,
        "key_id": caller.key_id,
        "idempotency_key": key,
        "agent": agent,
        "input": input,
        "digest": digest(json.dumps([agent, input], sort_keys=True)),
        "left": limits,
        "status": "queued",
        "generation": 1,
        "deaths": 0,
        "events": 1,
        "answers": {},
        "checkpointed": False,
        "lane": digest(as_text([caller.tenant, session])) if session else None,
        "workspace": str(caller.workspace) if caller.workspace else None,
        "created_at": datetime.now(UTC),
    }


async def _append(connection: AsyncConnection, run_id: str, news: Sequence[Json], *, last_id: int) -> None:
    if news:
        rows = [{"run_id": run_id, "id": id, "data": data} for id, data in enumerate(news, last_id - len(news) + 1)]
        await connection.execute(_ADD_EVENTS, rows)


async def _lock_key(connection: AsyncConnection, caller: Caller) -> None:
    """Submissions with one key take turns, so that they cannot all find room for one more."""
    if caller.key_id:
        await connection.execute(select(ApiKey.id).filter_by(id=caller.key_id).with_for_update())


async def _check_room(connection: AsyncConnection, caller: Caller) -> None:
    if caller.max_runs:
        active = select(func.count()).where(Run.status.in_(("queued", "running")), Run.key_id == caller.key_id)
        caller.check_room(await connection.scalar(active) or 0)
