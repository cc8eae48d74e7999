"""What every worker does for the others: heartbeats, taking over from the dead, and clean-up."""

import os
import socket
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from dbos import DBOS
from langgraph.checkpoint.base import BaseCheckpointSaver
from sqlalchemy import delete, insert, select, update

from app.platform.settings import Settings
from app.platform.workers import Worker
from app.runs.records import RunError
from app.runs.store import Runs
from app.runs.tables import Run
from graphs.core.runtime.checkpoints import thread_id

MAX_DEATHS = 5
BATCH = 500


@dataclass(frozen=True)
class Upkeep:
    runs: Runs
    saver: BaseCheckpointSaver[Any]
    settings: Settings
    worker: str

    async def beat(self, alive_for: float) -> None:
        async with self.runs.database.transaction() as connection:
            expires = self.runs.database.now() + alive_for
            renewed = await connection.execute(update(Worker).filter_by(id=self.worker).values(expires=expires))
            if not renewed.rowcount:
                await connection.execute(insert(Worker).values(id=self.worker, expires=expires))

    async def held(self) -> set[tuple[str, int]]:
        """The runs that are still this worker's, with their generations."""
        rows = await self.runs.database.execute(
            select(Run.id, Run.generation).filter_by(status="running", worker=self.worker)
        )
        return {(id, generation) for id, generation in rows}

    async def take_over(self) -> None:
        others = await self.runs.database.execute(
            select(Worker.id, Worker.expires < self.runs.database.now()).where(Worker.id != self.worker)
        )
        dead = [id for id, expired in others if expired or self._has_exited(id)]
        if not dead:
            return
        theirs = (Run.status == "running") & Run.worker.in_(dead)
        message = f"{MAX_DEATHS} workers died while running it. Check its use of memory."
        fatal = RunError(kind="skill_failed", message=message)
        await self.runs.change(theirs, Run.deaths + 1 >= MAX_DEATHS, status="failed", error=fatal)
        await self.runs.change(theirs, status="queued", died=True)
        await DBOS.recover_workflows_async(dead)  # What it had dequeued and not yet claimed; the rest are outdated.
        # The row stays for a while, since a frozen worker may wake and dequeue once more before it dies.
        long_dead = Worker.expires < self.runs.database.now() - self.settings.worker_timeout
        await self.runs.database.execute(delete(Worker).where(Worker.id.in_(dead), long_dead))

    async def clean_up(self) -> None:
        """Delete the checkpoints that no worker has, and the runs that are past keeping."""
        now = datetime.now(UTC)
        settled = now - timedelta(seconds=self.settings.worker_timeout)
        old = now - timedelta(days=self.settings.run_days)
        query = select(Run.tenant, Run.id).where(Run.checkpointed, Run.finished_at < settled).limit(BATCH)
        ended = (await self.runs.database.execute(query)).all()
        for tenant, id in ended:
            await self.saver.adelete_thread(thread_id(tenant, id))
        async with self.runs.database.transaction() as connection:
            await connection.execute(update(Run).where(Run.id.in_([id for _, id in ended])).values(checkpointed=False))
            expired = select(Run.number).where(~Run.checkpointed, Run.finished_at < old).limit(BATCH)
            await connection.execute(delete(Run).where(Run.number.in_(expired)))
        done = await DBOS.list_workflows_async(
            status=["SUCCESS", "ERROR"], end_time=settled.isoformat(), limit=BATCH, load_input=False, load_output=False
        )
        if done:
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in done])

    def _has_exited(self, worker: str) -> bool:
        """Workers on SQLite share a machine, where a restart need not wait for the time-out."""
        host, pid, _ = worker.rsplit(":", 2)
        if not self.runs.database.is_sqlite or host != socket.gethostname():
            return False
        try:
            with suppress(PermissionError):
                os.kill(int(pid), 0)
        except ProcessLookupError:
            return True
        return False
