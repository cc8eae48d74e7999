"""A step's agent: `PlanAndExecute` with our own planner and executor.

The one module that imports langchain-experimental. An instance never forgets its steps, and would carry one
student's words into the next one's prompt, so each is built for a single question and thrown away.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from langchain_core.callbacks import Callbacks
from langchain_core.messages import AnyMessage, SystemMessage
from pydantic import InstanceOf

import prompts
from graphs.core.contract import closed_object
from graphs.core.errors import ModelFaultError
from graphs.core.model.exchange import Exchange, log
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
MAX_FINDING_LENGTH = 600
_PLAN_SCHEMA = {"title": "plan", **closed_object({"steps": {"type": "array", "items": {"type": "string"}}})}
_FINDING_SCHEMA = {"title": "finding", **closed_object({"finding": {"type": "string"}})}
_ENDS_THE_TURN = ("self_harm", "timeout", "quota")
"""The faults that a plan does not go on after: the student needs help, has waited long enough, or can have no reply."""


async def plan_and_execute(
    instructions: str, dialogue: Sequence[AnyMessage], exchange: NoteExchange, *, plans: bool = False
) -> str:
    """The model's reply as text. Unless it `plans`, it follows the fixed plan, which is one step and one call."""
    agent = PlanAndExecute(
        planner=_Planner(asks_model=plans, dialogue=dialogue, exchange=exchange),
        executor=_Executor(dialogue=dialogue, exchange=exchange),
    )
    result = await agent.ainvoke({"input": instructions})
    return str(result["output"])


class _Task(Step):
    """A step of a plan. Each gives a finding, except the last, which gives the reply."""

    is_last: bool


class _Planner(BasePlanner):
    asks_model: bool
    dialogue: Sequence[Any]
    exchange: InstanceOf[NoteExchange]

    async def aplan(self, inputs: Json, callbacks: Callbacks = None, **kwargs: Any) -> Plan:
        points = await self._points(inputs["input"]) if self.asks_model else []
        if not points:
            return Plan(steps=[_Task(value=prompts.read("self_analysis/fixed_plan.md"), is_last=True)])
        numbered = enumerate(points, 1)
        return Plan(steps=[_Task(value=f"{n}. {point}", is_last=n == len(points)) for n, point in numbered])

    async def _points(self, instructions: str) -> list[str]:
        system = SystemMessage(f"{instructions}\n\n{prompts.read('self_analysis/plan.md')}")
        exchange = Exchange(deps=self.exchange.deps, schema=_PLAN_SCHEMA, turns_optional=True, second_try=False)
        try:
            steps = parse_object(await ask([system, *self.dialogue], exchange)).get("steps")
        except (UnusableReplyError, StoppedReplyError):
            return []
        if not isinstance(steps, list):
            return []
        points = [step[:MAX_PLAN_STEP_LENGTH] for step in steps if step and isinstance(step, str)]
        return points[:MAX_PLAN_STEPS]

    def plan(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A step agent is async: use ainvoke.")


class _Executor(BaseExecutor):
    dialogue: Sequence[Any]
    exchange: InstanceOf[NoteExchange]

    async def astep(self, inputs: Json, callbacks: Callbacks = None, **kwargs: Any) -> StepResponse:
        task: _Task = inputs["current_step"]
        done: list[tuple[Step, StepResponse]] = inputs["previous_steps"].get_steps()
        # Each prompt of a plan starts as the one before it did, so that a server reads only what is new.
        steps = "\n".join([*(_with_result(*each) for each in done), task.value])
        prompt = prompts.read("self_analysis/procedure.md").format(instructions=inputs["objective"], steps=steps)
        if task.is_last:
            return StepResponse(response=await self._reply(prompt, [result.response for _, result in done]))
        return StepResponse(response=await self._finding(prompt))

    async def _finding(self, prompt: str) -> str:
        """Empty if it fails: the reply can do without it."""
        exchange = replace(self.exchange, schema=_FINDING_SCHEMA, second_try=False)
        try:
            return await self._ask(f"{prompt}\n\n{prompts.read('self_analysis/finding.md')}", exchange)
        except ModelFaultError as error:
            if error.fault in _ENDS_THE_TURN:
                raise
            log.warning("A step of the coach's plan failed (%s), and the turn goes on without it.", error.fault)
            return ""

    async def _reply(self, prompt: str, results: list[str]) -> str:
        if results:
            prompt = f"{prompt}\n\n{prompts.read('self_analysis/last_step.md')}"
        try:
            return await self._ask(prompt, self.exchange)
        except ModelFaultError as error:
            # A model that is not held to the schema may have given its whole reply in place of a finding.
            early = [result for result in results if result and "chat" in parse_object(result)]
            if error.fault in _ENDS_THE_TURN or not early:
                raise
            log.warning("The last step of the coach's plan failed (%s), and an earlier reply is used.", error.fault)
            return early[-1]

    async def _ask(self, prompt: str, exchange: NoteExchange) -> str:
        return await _note_loop().ask([SystemMessage(prompt), *self.dialogue], exchange)

    def step(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A step agent is async: use ainvoke.")


def _with_result(step: Step, result: StepResponse) -> str:
    if not result.response:
        return step.value
    finding = str(parse_object(result.response).get("finding") or result.response)
    return f"{step.value}\n→ {finding[:MAX_FINDING_LENGTH]}"


@cache
def _note_loop() -> ToolLoop:
    """It holds no state, and serves every turn."""
    return ToolLoop([note_store, list_notes], rounds=MAX_TOOL_ROUNDS)
