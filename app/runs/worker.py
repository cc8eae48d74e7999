"""A worker: DBOS hands it runs, and it holds them for as long as its heartbeat is fresh."""

import asyncio
import logging
import math
import os
import secrets
import socket
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from dbos import DBOS, DBOSConfig
from langgraph.checkpoint.base import BaseCheckpointSaver

from app.platform.settings import Settings
from app.runs import queue
from app.runs.checkpointer import open_checkpointer, persistently
from app.runs.execution import Execution, failure
from app.runs.records import ENDED, ClaimedRun
from app.runs.store import Runs
from app.runs.upkeep import Upkeep
from app.telemetry.logs import request_id
from graphs.catalog import Catalog
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.scope import Json
from graphs.teams.checkpoints import thread_id

WATCH_SECONDS = 0.25
POLL_SECONDS = 0.2
"""How soon a worker notices a run that another process has queued. Each poll costs a few milliseconds."""

log = logging.getLogger("ayumi")


@asynccontextmanager
async def working(settings: Settings, runs: Runs, deps: Deps, catalog: Catalog) -> AsyncIterator[None]:
    """Take runs until the block ends, then drain. DBOS allows one worker a process."""
    catalog["self-analysis"]  # Slow to import, and the heartbeat would stop meanwhile.
    await runs.queue.open()
    async with open_checkpointer(runs.database) as saver:
        worker = _Worker(settings, runs, deps, catalog, saver)
        await worker.renew()  # Before the launch: runs that are dequeued under an unknown id would never be recovered.
        await worker.launch()
        chores = [asyncio.create_task(chore) for chore in worker.chores()]
        try:
            yield
        finally:
            await worker.drain()
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            with suppress(AyumiError):
                await worker.upkeep.beat(alive_for=0)


class _Worker:
    def __init__(
        self, settings: Settings, runs: Runs, deps: Deps, catalog: Catalog, saver: BaseCheckpointSaver[Any]
    ) -> None:
        self.id = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(4)}"
        self.upkeep = Upkeep(runs, saver, settings, self.id)
        self._settings, self._runs, self._catalog, self._saver = settings, runs, catalog, saver
        self._deps = replace(deps, checkpointer=saver, gate=self._gate)
        self._attempts: dict[tuple[str, int], asyncio.Task[Json]] = {}
        self._lease = self._steady_since = 0.0
        self._draining = False

    async def launch(self) -> None:
        config = DBOSConfig(
            name=queue.NAME,
            system_database_url=self._runs.queue.storage.url,
            system_database_engine=self._runs.queue.storage.engine,
            use_listen_notify=False,  # A pooler does not carry LISTEN, and queues are polled in any case.
            application_version=queue.VERSION,
            executor_id=self.id,
            run_migrations=False,
            sys_db_pool_size=5,
            db_engine_kwargs={"pool_pre_ping": True},
            log_level="WARNING",
        )
        DBOS(config=config)
        dbos_log = logging.getLogger("dbos")
        dbos_log.handlers, dbos_log.propagate = [], True

        @DBOS.workflow(name=queue.WORKFLOW, max_recovery_attempts=None)
        async def run(id: str, generation: int) -> None:
            # Outside DBOS's context, in which it would refuse to queue the run again.
            await asyncio.create_task(self._execute(id, generation), context=Context())

        DBOS.launch()
        room = self._settings.worker_concurrency
        queues: dict[str, Json] = {
            queue.RUNS: {"worker_concurrency": room, "polling_interval_sec": POLL_SECONDS},
            queue.LANES: {"worker_concurrency": room, "partition_concurrency": 1, "polling_interval_sec": POLL_SECONDS},
            queue.SUSPECTS: {"worker_concurrency": 1, "polling_interval_sec": 1},
        }
        for name, options in queues.items():
            await DBOS.register_queue_async(name, **options)
        self._runs.queue.has_worker = True

    def chores(self) -> list[Any]:
        timeout = self._settings.worker_timeout
        return [
            _every(timeout / 5, self.renew),
            _every(WATCH_SECONDS, self._drop_lost_runs),
            _every(min(timeout / 5, 1), self._take_over),
            _every(min(timeout, 5), self._clean_up),
        ]

    async def renew(self) -> None:
        asked, lapsed = time.time(), time.time() > self._lease
        await self.upkeep.beat(self._settings.worker_timeout)
        if lapsed and self._lease:
            await self._drop_lost_runs()
            self._steady_since = asked
        self._lease = asked + self._settings.worker_timeout

    async def drain(self) -> None:
        """Take no more runs, give those in hand time to end, and hand back the rest."""
        self._draining, self._runs.queue.has_worker = True, False
        seconds = self._settings.drain_seconds
        patience = math.ceil(seconds) + 5 if self._attempts else 0
        # Not in the loop's own pool, which DBOS has replaced with one that it is about to shut down.
        stopping = threading.Thread(target=DBOS.destroy, kwargs={"workflow_completion_timeout_sec": patience})
        stopping.start()
        deadline = time.monotonic() + seconds
        while stopping.is_alive():
            for attempt in self._attempts.values() if time.monotonic() > deadline else ():
                attempt.cancel()
            await asyncio.sleep(0.05)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())

    async def _execute(self, id: str, generation: int) -> None:
        request_id.set(id)
        await self._gate()
        if (id, generation) in self._attempts or not (
            run := await persistently(self._runs.claim, id, generation, self.id)
        ):
            return
        execution = Execution(self._runs, run, self._deps)
        attempt = self._attempts[id, generation] = asyncio.create_task(self._outcome(execution, run))
        try:
            await asyncio.wait([attempt])
            # If it was cancelled or taken over, handing it back changes nothing.
            outcome = {"status": "queued"} if attempt.cancelled() else attempt.result()
            if await execution.settle(outcome):
                log.info("run", extra={"fields": {"agent": run.agent, "status": outcome["status"]}})
                if outcome["status"] in ENDED and execution.has_checkpoints:
                    await self._saver.adelete_thread(thread_id(run.tenant, id))
        finally:
            del self._attempts[id, generation]
            if len(self._attempts) == self._settings.worker_concurrency // 2:  # It has been busy, and more may wait.
                self._runs.queue.wake()

    async def _outcome(self, execution: Execution, run: ClaimedRun) -> Json:
        age = (datetime.now(UTC) - run.created_at.replace(tzinfo=UTC)).total_seconds()
        if self._draining:
            return {"status": "queued"}
        if run.agent not in self._catalog and age < 3 * self._settings.worker_timeout:
            return {"status": "queued", "delay": 1}  # In the middle of a deploy, another worker may have it.
        try:
            return await execution.carry_out(self._catalog.named(run.agent))
        except AyumiError as error:
            return failure(error)

    async def _gate(self) -> None:
        """After a freeze or an outage, no step starts until the worker knows which runs are still its own."""
        while time.time() > self._lease:  # noqa: ASYNC110
            await asyncio.sleep(WATCH_SECONDS)

    async def _drop_lost_runs(self) -> None:
        if attempts := dict(self._attempts):
            for lost in attempts.keys() - await self.upkeep.held():
                attempts[lost].cancel()

    async def _take_over(self) -> None:
        # After an outage everyone's heartbeat is stale. The others get the time to renew theirs.
        if not self._draining and self._steady_since + self._settings.worker_timeout / 2 < time.time() < self._lease:
            await self.upkeep.take_over()

    async def _clean_up(self) -> None:
        if not self._draining:
            await self.upkeep.clean_up()


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.warning("A worker's upkeep failed.", exc_info=not isinstance(error, AyumiError))
        await asyncio.sleep(seconds)
