"""Runs in SQL. Each change of status is one conditional update, stored with its event and its place in the queue."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, Update, bindparam, exc, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from app.platform.database.engine import AnyRow, Database
from app.platform.database.tables import ApiKey, Run, RunArtifact, RunEvent
from app.platform.keys.store import Caller, digest
from app.runs.queue import Queue
from graphs.core.errors import AyumiError
from graphs.core.json_data import as_text
from graphs.core.scope import Json
from graphs.core.text import clean

Status = Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
ENDED = ("succeeded", "failed", "cancelled")
EVENTS_A_READ = 500

_BRIEF = (Run.number, Run.id, Run.agent, Run.status, Run.error, Run.approval, Run.created_at, Run.finished_at)
_FOR_QUEUE = (Run.generation, Run.deaths, Run.lane, Run.events)

# The statements that every run takes are built once: building one costs more than running it.
_ADD, _ADD_EVENTS = insert(Run).returning(*_BRIEF, *_FOR_QUEUE), insert(RunEvent)
_THE_ATTEMPT = Run.id == bindparam("run"), Run.generation == bindparam("attempt")
_FREE = (Run.status == "queued") | ((Run.status == "running") & (Run.worker == bindparam("claimant")))
_CLAIM = (
    update(Run)
    .where(*_THE_ATTEMPT, _FREE)
    .values(status="running", worker=bindparam("claimant"), checkpointed=True, events=Run.events + 1)
    .returning(Run)
)
_CHANGE = update(Run).values(events=Run.events + bindparam("news")).returning(Run.number, Run.id, *_FOR_QUEUE)
_REPORT = _CHANGE.where(*_THE_ATTEMPT, Run.status == "running")


@dataclass(frozen=True)
class Runs:
    database: Database
    queue: Queue

    async def submit(self, caller: Caller, agent: str, input: Json, limits: Json, key: str | None) -> AnyRow:
        await self.queue.open()
        session = input.get("session_id")
        row = {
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
            "workspace": caller.workspace and str(caller.workspace),
            "created_at": datetime.now(UTC),
        }
        try:
            async with self.database.transaction() as connection:
                await _lock_key(connection, caller)
                run = (await connection.execute(_ADD, row)).one()
                await _check_room(connection, caller)
                await _append(connection, run, [{"status": "queued"}])
                await self.queue.put(connection, run)
        except exc.IntegrityError:
            run = await self._one(Run.tenant == caller.tenant, Run.idempotency_key == key, columns=[Run.digest])
            if run.digest != row["digest"]:
                raise AyumiError(
                    "conflict", "This Idempotency-Key was used for another request. Use a new one."
                ) from None
        self.queue.wake()
        return run

    async def get(self, tenant: str, id: str, *columns: Any) -> AnyRow:
        return await self._one(Run.tenant == tenant, Run.id == clean(id), columns=columns)

    async def page(self, tenant: str, status: str | None, after: str | None, size: int) -> Sequence[AnyRow]:
        """Newest first."""
        query = select(*_BRIEF).where(Run.tenant == tenant).order_by(Run.number.desc()).limit(size)
        query = query.where(Run.status == status) if status else query
        query = query.where(Run.number < (await self.get(tenant, after)).number) if after else query
        return (await self.database.execute(query)).all()

    async def cancel(self, tenant: str, id: str) -> None:
        await self.change(Run.tenant == tenant, Run.id == clean(id), Run.status.not_in(ENDED), status="cancelled")

    async def answer(self, tenant: str, id: str, approval_id: str | None, approved: bool) -> None:
        await self.queue.open()
        run = await self.get(tenant, id, Run.answers, Run.generation)
        if run.status == "waiting" and approval_id in (None, run.approval["id"]):
            same = Run.id == run.id, Run.status == "waiting", Run.generation == run.generation
            if await self.change(*same, status="queued", answers=run.answers | {run.approval["id"]: approved}):
                return
        raise AyumiError("conflict", "The run is not waiting for that approval.")

    async def change(self, *where: ColumnElement[bool], died: bool = False, **values: Any) -> int:
        """Update the runs that match, and return how many did."""
        statement = _CHANGE.where(*where)
        return await self._apply(statement.values(deaths=Run.deaths + 1) if died else statement, values)

    async def claim(self, id: str, generation: int, worker: str) -> AnyRow | None:
        """The whole run, if this generation is still the one to do. A repeated claim by one worker succeeds too."""
        async with self.database.transaction() as connection:
            claimed = await connection.execute(_CLAIM, {"run": id, "attempt": generation, "claimant": worker})
            if run := claimed.first():
                await _append(connection, run, [{"status": "running"}])
        return run

    async def report(self, run: AnyRow, news: Sequence[Json], delay: float = 0, **values: Any) -> bool:
        """Store a claimed run's events and outcome, unless it has been cancelled or taken over since."""
        return bool(await self._apply(_REPORT, {"run": run.id, "attempt": run.generation} | values, news, delay))

    async def events(self, id: str, after: int) -> Sequence[Row[int, Json]]:
        query = select(RunEvent.id, RunEvent.data).where(RunEvent.run_id == id, RunEvent.id > after)
        return (await self.database.execute(query.order_by(RunEvent.id).limit(EVENTS_A_READ))).all()

    async def _apply(self, statement: Update, values: Json, news: Sequence[Json] = (), delay: float = 0) -> int:
        """`values` binds the parameters of the statement, and the rest of it sets columns."""
        if status := values.get("status"):
            news = [*news, {"status": status} | {k: values[k] for k in ("output", "error", "approval") if k in values}]
            values = {"approval": None, "worker": None} | values
        if status == "queued":
            statement = statement.values(generation=Run.generation + 1)
        elif status in ENDED:
            values |= {"input": None, "finished_at": datetime.now(UTC)}
        async with self.database.transaction() as connection:
            changed = (await connection.execute(statement, values | {"news": len(news)})).all()
            for run in changed:
                await _append(connection, run, news)
                if status == "queued":
                    await self.queue.put(connection, run, delay)
        if changed and status == "queued":
            self.queue.wake()
        return len(changed)

    async def _one(self, *where: ColumnElement[bool], columns: Sequence[Any]) -> AnyRow:
        if run := (await self.database.execute(select(*_BRIEF, *columns).where(*where))).first():
            return run
        raise AyumiError("not_found", "There is no such run.")


@dataclass(frozen=True)
class SqlArtifacts:
    database: Database
    run_id: str

    async def save(self, name: str, data: bytes) -> None:
        adding = (sqlite if self.database.is_sqlite else postgresql).insert(RunArtifact)
        row = {"run_id": self.run_id, "name": name, "data": data}
        await self.database.execute(
            adding.values(row).on_conflict_do_update(index_elements=["run_id", "name"], set_=row)
        )

    async def load(self) -> dict[str, bytes]:
        return {
            row.name: row.data for row in await self.database.execute(select(RunArtifact).filter_by(run_id=self.run_id))
        }


async def _append(connection: AsyncConnection, run: AnyRow, news: Sequence[Json]) -> None:
    if news:
        first = run.events - len(news) + 1
        rows = [{"run_id": run.id, "id": id, "data": data} for id, data in enumerate(news, first)]
        await connection.execute(_ADD_EVENTS, rows)


async def _lock_key(connection: AsyncConnection, caller: Caller) -> None:
    """Submissions with one key take turns, so that they cannot all find room for one more."""
    if caller.key_id:
        await connection.execute(select(ApiKey.id).filter_by(id=caller.key_id).with_for_update())


async def _check_room(connection: AsyncConnection, caller: Caller) -> None:
    if caller.max_runs:
        active = select(func.count()).where(Run.status.in_(("queued", "running")), Run.key_id == caller.key_id)
        caller.check_room(await connection.scalar(active) or 0)
