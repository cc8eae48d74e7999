"""A step's agent: `PlanAndExecute` with our own planner and executor.

The one module that imports langchain-experimental. An instance never forgets its steps, and would carry one
student's words into the next one's prompt, so each is built for a single question and thrown away.
"""

import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from langchain_core.callbacks import Callbacks
from langchain_core.messages import AnyMessage, SystemMessage
from pydantic import InstanceOf

import prompts
from graphs.core.contract import closed_object
from graphs.core.model.exchange import Exchange
from graphs.core.model.faults import StoppedReplyError, UnusableReplyError
from graphs.core.model.loop import ToolLoop, ask
from graphs.core.model.reading import parse_object
from graphs.core.scope import Json
from graphs.tools.notes import NoteExchange, list_notes, note_store

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its notice of being sunset, which a student cannot act on.
    from langchain_experimental.plan_and_execute import PlanAndExecute
    from langchain_experimental.plan_and_execute.executors.base import BaseExecutor
    from langchain_experimental.plan_and_execute.planners.base import BasePlanner
    from langchain_experimental.plan_and_execute.schema import Plan, Step, StepResponse

MAX_TOOL_ROUNDS = 2
MAX_PLAN_STEPS = 3
MAX_PLAN_STEP_LENGTH = 200
_PLAN_SCHEMA = {"title": "plan", **closed_object({"steps": {"type": "array", "items": {"type": "string"}}})}


def build_note_loop() -> ToolLoop:
    """The executor's compiled loop, which holds no state and serves every turn."""
    return ToolLoop([note_store, list_notes], rounds=MAX_TOOL_ROUNDS)


def build_step_agent(
    loop: ToolLoop, dialogue: Sequence[AnyMessage], exchange: NoteExchange, *, plan: bool
) -> PlanAndExecute:
    """An agent whose `input` is the step's instructions, and whose `output` is the model's reply as text."""
    return PlanAndExecute(
        planner=_Planner(asks_model=plan, dialogue=dialogue, exchange=exchange),
        executor=_Executor(loop=loop, dialogue=dialogue, exchange=exchange),
    )


class _Planner(BasePlanner):
    asks_model: bool
    dialogue: Sequence[Any]
    exchange: InstanceOf[NoteExchange]

    async def aplan(self, inputs: Json, callbacks: Callbacks = None, **kwargs: Any) -> Plan:
        # The plan's points go to the executor together: a call for each would keep the student waiting
        # for replies that are never shown.
        points = await self._points(inputs["input"]) if self.asks_model else []
        numbered = "\n".join(f"{number}. {point}" for number, point in enumerate(points, 1))
        return Plan(steps=[Step(value=numbered or prompts.read("self_analysis/fixed_plan.md"))])

    async def _points(self, instructions: str) -> list[str]:
        system = SystemMessage(f"{instructions}\n\n{prompts.read('self_analysis/plan.md')}")
        exchange = Exchange(deps=self.exchange.deps, schema=_PLAN_SCHEMA, turns_optional=True, second_try=False)
        try:
            steps = parse_object(await ask([system, *self.dialogue], exchange)).get("steps")
        except (UnusableReplyError, StoppedReplyError):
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
        template = prompts.read("self_analysis/procedure.md")
        system = SystemMessage(template.format(instructions=inputs["objective"], steps=inputs["current_step"].value))
        return StepResponse(response=await self.loop.ask([system, *self.dialogue], self.exchange))

    def step(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A step agent is async: use ainvoke.")
