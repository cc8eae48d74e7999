"""A step's agent: `PlanAndExecute` with our own planner and executor.

The one module that imports langchain-experimental. An instance never forgets its steps, and would carry one
student's words into the next one's prompt, so each is built for a single question and thrown away.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from langchain_core.callbacks import Callbacks
from langchain_core.messages import AnyMessage, SystemMessage
from pydantic import InstanceOf

import prompts
from graphs.core.errors import ModelFaultError
from graphs.core.llm import Exchange, ToolLoop, parse_object
from graphs.core.scope import Json
from graphs.self_analysis.fields import closed_object
from graphs.tools.notes import NoteExchange, list_notes, note_store

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its notice of being sunset, which a student cannot act on.
    from langchain_experimental.plan_and_execute import PlanAndExecute
    from langchain_experimental.plan_and_execute.executors.base import BaseExecutor
    from langchain_experimental.plan_and_execute.planners.base import BasePlanner
    from langchain_experimental.plan_and_execute.schema import Plan, Step, StepResponse

MAX_PLAN_STEPS = 3
MAX_PLAN_STEP_LENGTH = 200
_PLAN_SCHEMA = {"title": "plan", **closed_object({"steps": {"type": "array", "items": {"type": "string"}}})}


@dataclass(frozen=True)
class Loops:
    """The compiled agent loops, which hold no state and serve every turn."""

    planning: ToolLoop
    executing: ToolLoop

    @classmethod
    def build(cls) -> "Loops":
        return cls(ToolLoop(), ToolLoop([note_store, list_notes]))


def build_step_agent(
    loops: Loops, dialogue: Sequence[AnyMessage], exchange: NoteExchange, *, plan: bool
) -> PlanAndExecute:
    """An agent whose `input` is the step's instructions, and whose `output` is the model's reply as text."""
    return PlanAndExecute(
        planner=_Planner(loop=loops.planning if plan else None, dialogue=dialogue, exchange=exchange),
        executor=_Executor(loop=loops.executing, dialogue=dialogue, exchange=exchange),
    )


class _Planner(BasePlanner):
    loop: InstanceOf[ToolLoop] | None
    dialogue: Sequence[Any]
    exchange: InstanceOf[NoteExchange]

    async def aplan(self, inputs: Json, callbacks: Callbacks = None, **kwargs: Any) -> Plan:
        # The plan's points go to the executor together: a call for each would keep the student waiting
        # for replies that are never shown.
        points = await self._points(self.loop, inputs["input"]) if self.loop else []
        numbered = "\n".join(f"{number}. {point}" for number, point in enumerate(points, 1))
        return Plan(steps=[Step(value=numbered or prompts.read("self_analysis/fixed_plan.md"))])

    async def _points(self, loop: ToolLoop, instructions: str) -> list[str]:
        system = SystemMessage(f"{instructions}\n\n{prompts.read('self_analysis/plan.md')}")
        try:
            reply = await loop.ask([system, *self.dialogue], Exchange(deps=self.exchange.deps, schema=_PLAN_SCHEMA))
            steps = parse_object(reply).get("steps")
        except ModelFaultError as error:
            if error.fault != "bad_reply":
                raise
            return []
        points = [step for step in steps if step and isinstance(step, str)] if isinstance(steps, list) else []
        return [point[:MAX_PLAN_STEP_LENGTH] for point in points[:MAX_PLAN_STEPS]]

    def plan(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A step agent is async: use ainvoke.")


class _Executor(BaseExecutor):
    loop: InstanceOf[ToolLoop]
    dialogue: Sequence[Any]
    exchange: InstanceOf[NoteExchange]

    async def astep(self, inputs: Json, callbacks: Callbacks = None, **kwargs: Any) -> StepResponse:
        system = SystemMessage(f"{inputs['objective']}\n\n# この回の手順\n{inputs['current_step'].value}")
        return StepResponse(response=await self.loop.ask([system, *self.dialogue], self.exchange))

    def step(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A step agent is async: use ainvoke.")
