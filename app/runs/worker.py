"""A worker: DBOS hands it runs, and it holds them for as long as its heartbeat is fresh."""

import asyncio
import logging
import math
import os
import secrets
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from app.platform.jobs import Duty
from app.platform.settings import Settings
from app.runs.checkpointer import open_checkpointer, persistently
from app.runs.execution import Execution, failure
from app.runs.listening import start_listening, stop_listening
from app.runs.records import ENDED, ClaimedRun, Outcome
from app.runs.store import Runs
from app.runs.upkeep import Upkeep
from app.telemetry.logs import request_id
from graphs.catalog import Catalog
from graphs.core.deps import Deps, Pacing
from graphs.core.errors import AyumiError
from graphs.core.runtime.checkpoints import thread_id
from graphs.core.scope import Json

WATCH_SECONDS = 0.25

log = logging.getLogger("ayumi")


@asynccontextmanager
async def working(
    settings: Settings, runs: Runs, deps: Deps, catalog: Catalog, duties: Sequence[Duty] = ()
) -> AsyncIterator[None]:
    """Take runs and jobs until the block ends, then drain."""
    catalog["self-analysis"]  # Slow to import, and the heartbeat would stop meanwhile.
    await runs.queue.open()
    async with open_checkpointer(runs.database) as saver:
        worker = _Worker(settings, runs, deps, catalog, saver, duties)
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
        self,
        settings: Settings,
        runs: Runs,
        deps: Deps,
        catalog: Catalog,
        saver: BaseCheckpointSaver[Any],
        duties: Sequence[Duty],
    ) -> None:
        self.id = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(4)}"
        self.upkeep = Upkeep(runs, saver, settings, self.id)
        self._settings = settings
        self._runs = runs
        self._catalog = catalog
        self._saver = saver
        self._duties = {duty.name: duty for duty in duties}
        self._deps = replace(deps, checkpointer=saver, pacing=Pacing(around_agent=self._hold, before_model=self._hold))
        self._attempts: dict[tuple[str, int], asyncio.Task[Outcome]] = {}
        self._lease = 0.0
        """Until when the others take this worker to be alive."""
        self._steady_since = 0.0
        """When its lease was last renewed after a lapse."""
        self._draining = False

    async def launch(self) -> None:
        concurrency = self._settings.worker_concurrency
        await start_listening(
            self._runs.queue.storage, self._execute, self._do_job, worker=self.id, concurrency=concurrency
        )
        self._runs.queue.has_worker = True

    def chores(self) -> list[Coroutine[Any, Any, None]]:
        timeout = self._settings.worker_timeout
        return [
            _every(timeout / 5, self.renew),
            _every(WATCH_SECONDS, self._drop_lost_runs),
            _every(min(timeout / 5, 1), self._take_over),
            _every(min(timeout, 5), self._clean_up),
            *(_every(1, duty.look_for_jobs) for duty in self._duties.values()),
        ]

    async def renew(self) -> None:
        asked = time.time()
        has_lapsed = 0 < self._lease < asked
        await self.upkeep.beat(self._settings.worker_timeout)
        if has_lapsed:
            await self._drop_lost_runs()
            self._steady_since = asked
        self._lease = asked + self._settings.worker_timeout

    async def drain(self) -> None:
        """Take no more runs, give those in hand time to end, and hand back the rest."""
        self._draining = True
        self._runs.queue.has_worker = False
        seconds = self._settings.drain_seconds
        patience = math.ceil(seconds) + 5 if self._attempts else 0
        stopping = stop_listening(patience)
        deadline = time.monotonic() + seconds
        while stopping.is_alive():
            if time.monotonic() > deadline:
                for attempt in self._attempts.values():
                    attempt.cancel()
            await asyncio.sleep(0.05)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())

    async def _execute(self, id: str, generation: int) -> None:
        request_id.set(id)
        await self._hold()
        if (id, generation) in self._attempts:
            return
        run = await persistently(self._runs.claim, id, generation, self.id)
        if run is None:
            return
        execution = Execution(self._runs, run, self._deps)
        attempt = asyncio.create_task(self._outcome(execution, run))
        self._attempts[id, generation] = attempt
        try:
            await asyncio.wait([attempt])
            # If it was cancelled or taken over, handing it back changes nothing.
            outcome = Outcome(status="queued") if attempt.cancelled() else attempt.result()
            if await execution.settle(outcome):
                log.info("run", extra={"fields": {"agent": run.agent, "status": outcome["status"]}})
                if outcome["status"] in ENDED and execution.has_checkpoints:
                    await self._saver.adelete_thread(thread_id(run.tenant, id))
        finally:
            del self._attempts[id, generation]
            if len(self._attempts) == self._settings.worker_concurrency // 2:  # It has been busy, and more may wait.
                self._runs.queue.wake()

    async def _do_job(self, name: str, job: Json) -> None:
        await persistently(self._duties[name].do, job)

    async def _outcome(self, execution: Execution, run: ClaimedRun) -> Outcome:
        age = (datetime.now(UTC) - run.created_at.replace(tzinfo=UTC)).total_seconds()
        if self._draining:
            return Outcome(status="queued")
        if run.agent not in self._catalog and age < 3 * self._settings.worker_timeout:
            return Outcome(status="queued", delay=1)  # In the middle of a deploy, another worker may have it.
        try:
            return await execution.carry_out(self._catalog.named(run.agent))
        except AyumiError as error:
            return failure(error)

    async def _hold(self) -> None:
        """After a freeze or an outage, no step starts until the worker knows which runs are still its own."""
        while time.time() > self._lease:  # noqa: ASYNC110
            await asyncio.sleep(WATCH_SECONDS)

    async def _drop_lost_runs(self) -> None:
        attempts = dict(self._attempts)
        if attempts:
            for lost in attempts.keys() - await self.upkeep.held():
                attempts[lost].cancel()

    async def _take_over(self) -> None:
        # After an outage everyone's heartbeat is stale. The others get the time to renew theirs.
        is_steady = self._steady_since + self._settings.worker_timeout / 2 < time.time() < self._lease
        if is_steady and not self._draining:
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
