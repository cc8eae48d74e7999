"""One worker's attempt at a run: from its checkpoint until it ends, waits for an approval, or is taken away."""

import asyncio
import logging
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from langgraph.errors import GraphBubbleUp

from app.platform.caller import digest
from app.platform.database.engine import DatabaseDownError
from app.platform.limits import Allowance
from app.runs.artifacts import SqlArtifacts
from app.runs.checkpointer import RETRY_SECONDS, persistently
from app.runs.records import ClaimedRun
from app.runs.store import Runs
from app.telemetry.spans import to_spans
from graphs.core.agent import Agent
from graphs.core.deps import Approval, Deps
from graphs.core.errors import AyumiError
from graphs.core.events import fold
from graphs.core.json_data import as_text, storable
from graphs.core.masking import mask
from graphs.core.record import Call
from graphs.core.scope import Json
from graphs.core.text import clean
from graphs.teams import ModelAgent, TeamAgent
from graphs.teams.graph_agent import GraphAgent

FLUSH_SECONDS = 0.1
MAX_PROGRESS_EVENTS = 2_000

log = logging.getLogger("ayumi")


class _Unanswered(GraphBubbleUp):
    """Unwinds the run to its checkpoint, where it needs no worker while it waits."""

    def __init__(self, approval: Json) -> None:
        self.approval = approval


class Execution:
    def __init__(self, runs: Runs, run: ClaimedRun, deps: Deps) -> None:
        self._runs, self._run, self._on_trace = runs, run, deps.on_trace
        self._deps = replace(
            deps,
            tenant=run.tenant,
            run_id=run.id,
            workspace=Path(run.workspace) if run.workspace else None,
            artifacts=SqlArtifacts(runs.database, run.id),
            approve=self._approve,
            on_trace=self._traced,
        )
        self._allowance, self._news, self._progress_events = Allowance(run.left), list[Json](), 0
        self._trace: Json | None = None
        self.has_checkpoints = run.generation > 1
        """Whether there may be any to delete. An earlier attempt may have run another version of the agent."""

    async def carry_out(self, agent: Agent) -> Json:
        """The run's new status, with what goes with it."""
        if isinstance(agent, ModelAgent) and agent.skills:  # Only inside a graph are its rounds saved.
            agent = TeamAgent([agent], name="run")
        self.has_checkpoints |= isinstance(agent, GraphAgent)
        done = asyncio.Event()
        flushing = asyncio.create_task(self._flush_until(done))
        try:
            async with self._allowance.in_force():
                return {"status": "succeeded", "output": storable(await self._output(agent))}
        except _Unanswered as pause:
            return {"status": "waiting", "approval": pause.approval}
        except AyumiError as error:
            return failure(error)
        except Exception:  # The boundary of the run.
            log.exception("A run failed unexpectedly.")
            return failure(AyumiError("skill_failed", "Something went wrong. The worker's log says where."))
        finally:
            done.set()
            await flushing

    async def settle(self, outcome: Json) -> bool:
        """Store the outcome, unless the run is no longer this attempt's."""
        traced = {"trace": self._trace} if self._trace else {}
        return await persistently(self._write, checkpointed=self.has_checkpoints, **traced, **outcome)

    async def _output(self, agent: Agent) -> Json:
        while True:
            output: Json = {}
            try:
                async with aclosing(agent.astream(self._run.input, deps=self._deps)) as events:
                    async for event in events:
                        fold(output, event)
                        self._note(event)
                return output
            except DatabaseDownError:
                await asyncio.sleep(RETRY_SECONDS)
                self._news.append({"status": "running"})

    def _note(self, event: Json) -> None:
        self._progress_events += "progress" in event
        if "progress" not in event or self._progress_events <= MAX_PROGRESS_EVENTS:
            self._news.append(event)

    async def _flush_until(self, done: asyncio.Event) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(FLUSH_SECONDS):
                    await done.wait()
                    return
            with suppress(DatabaseDownError):
                if self._news:
                    await self._write()

    async def _write(self, **values: Any) -> bool:
        count, news = len(self._news), _storable_events(self._news)
        held = await self._runs.report(self._run, news, left=self._allowance.left(), **values)
        del self._news[:count]
        return held

    async def _approve(self, approval: Approval) -> bool:
        """An answer holds for the same request throughout the run, since part of a run may be done twice."""
        id = digest(as_text(approval))[:16]
        if id not in self._run.answers:
            raise _Unanswered(storable({"id": id, **approval}))
        return bool(self._run.answers[id])

    def _traced(self, root: Call) -> None:
        self._trace = storable({"spans": to_spans(root, content=False)})
        if self._on_trace:
            self._on_trace(root)


def failure(error: AyumiError) -> Json:
    return {"status": "failed", "error": {"kind": error.kind, "message": mask(clean(str(error)))}}


def _storable_events(events: list[Json]) -> list[Json]:
    """An event that cannot be stored is part of an output that cannot be either, and that fails the run."""
    kept: list[Json] = []
    for event in events:
        # A model's text comes a token at a time, and need not take a row for each.
        before, pieces = (part.get("delta", {}).get("text") for part in (kept[-1] if kept else {}, event))
        with suppress(AyumiError):
            if before and pieces:
                fold(before, storable(event))
            else:
                kept.append(storable(event))
    return kept
