"""Carrying out a plan, as a sequential team in which later subtasks see earlier results."""

import time
from collections.abc import Mapping, Sequence

from graphs.core.agent import Agent
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.json_data import as_text
from graphs.core.record import Call
from graphs.core.routing import Selection
from graphs.core.scope import Json
from graphs.router.decision import PlanStep
from graphs.teams import TeamAgent


def plan_team(plan: Sequence[PlanStep], agents: Mapping[str, Agent]) -> TeamAgent:
    steps = [_Subtask(number, step, agents[str(step["agent"])], len(plan)) for number, step in enumerate(plan, 1)]
    return TeamAgent(steps, name="plan", include_all_steps_output=True)


class _Subtask(Agent):
    """Gives an agent its part of the request, files the result under `workflow.stepN`, and records the outcome."""

    def __init__(self, number: int, step: PlanStep, agent: Agent, steps: int) -> None:
        super().__init__(name=f"step{number}")
        self._step = step
        self._agent = agent
        self._is_alone = steps == 1

    async def _work(self, input: Json, frame: Frame) -> Json:
        step = self._step
        started = time.perf_counter()

        async def record(success: bool) -> None:
            seconds = time.perf_counter() - started
            outcome = Selection(step["agent"], step["intent"], step["confidence"], seconds, success)
            await frame.deps.routing.record(frame.deps.tenant, [outcome])

        try:
            inner = frame.inner(shown=self._is_alone, resumable=frame.resumable)
            output, call = await self._agent.perform(input | self._agent.asking(step["subtask"]), inner)
        except AyumiError as error:
            if error.kind != "config":  # A missing model says nothing about the choice.
                await record(False)
            raise
        await record(not _was_refused(call))
        if self._is_alone:
            return output
        text = as_text(output.get("message", output))
        results = [*input.get("results", ()), {"agent": step["agent"], "subtask": step["subtask"], "message": text}]
        frame.progress("subtaskDone", results=results)
        return {
            **{f"workflow.{self.name}.{key}": value for key, value in output.items()},
            "results": results,
            "message": "\n\n".join(f"## {result['agent']}\n\n{result['message']}" for result in results),
        }


def _was_refused(call: Call) -> bool:
    return call["error"] == "not_approved" or any(map(_was_refused, call["calls"]))
