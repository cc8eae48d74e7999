"""Carrying out a plan, as a sequential team in which later subtasks see earlier results."""

import json
import time
from collections.abc import Mapping, Sequence

from graphs.core.agent import Agent
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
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
        self._step, self._agent, self._is_alone = step, agent, steps == 1

    async def _work(self, input: Json, frame: Frame) -> Json:
        step, started = self._step, time.perf_counter()
        asked = dict.fromkeys(("message", getattr(self._agent, "input_key", None) or "message"), step["subtask"])

        async def record(success: bool) -> None:
            outcome = Selection(
                step["agent"], step["intent"], step["confidence"], time.perf_counter() - started, success
            )
            await frame.deps.routing.record(frame.deps.tenant, [outcome])

        try:
            inner = frame.inner(shown=self._is_alone, resumable=frame.resumable)
            output, _ = await self._agent.perform(input | asked, inner)
        except AyumiError as error:
            if error.kind != "config":  # A missing model says nothing about the choice.
                await record(False)
            raise
        await record(True)
        if self._is_alone:
            return output
        text = output["message"] if isinstance(output.get("message"), str) else _as_text(output)
        results = [*input.get("results", ()), {"agent": step["agent"], "subtask": step["subtask"], "message": text}]
        return {
            **{f"workflow.{self.name}.{key}": value for key, value in output.items()},
            "results": results,
            "message": "\n\n".join(f"## {result['agent']}\n\n{result['message']}" for result in results),
        }


def _as_text(output: Json) -> str:
    return json.dumps(output, ensure_ascii=False, default=str)
