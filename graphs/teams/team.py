"""A team: reflection around iteration around a mode, compiled to one graph."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Unpack

from graphs.core.agent import AgentOptions
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.teams.functions import Member, as_agent
from graphs.teams.graph_agent import GraphAgent
from graphs.teams.iterate import Iteration, check_size
from graphs.teams.modes import ProcessMode, parallel, sequential
from graphs.teams.reflection import Reflection
from graphs.teams.stages import Stages
from graphs.teams.state import TeamGraph


class TeamAgent(GraphAgent):
    def __init__(
        self,
        skills: Sequence[Member],
        *,
        mode: ProcessMode | str = ProcessMode.sequential,
        reflection: Reflection | Mapping[str, Any] | None = None,
        iterate_on: str | None = None,
        concurrency: int = 1,
        iterate_with_previous_output: bool = False,
        include_all_steps_output: bool = False,
        on_conflict: Literal["warn", "error"] = "warn",
        **options: Unpack[AgentOptions],
    ) -> None:
        super().__init__(**AgentOptions(name="team") | options)
        _require(mode in ("sequential", "parallel"), f"mode must be sequential or parallel, not {mode!r}.")
        _require(on_conflict in ("warn", "error"), f"on_conflict must be warn or error, not {on_conflict!r}.")
        _require(type(concurrency) is int and concurrency >= 1, "concurrency must be a whole number, at least 1.")
        _require(
            concurrency == 1 or not iterate_with_previous_output, "iterate_with_previous_output needs concurrency 1."
        )
        try:
            self.reflection = Reflection(**reflection) if isinstance(reflection, Mapping) else reflection
        except TypeError as error:
            raise AyumiError(
                "config", f"reflection needs reviewer and is_approved, and no unknown key: {error}."
            ) from None
        self.skills, self.mode = [as_agent(skill) for skill in skills], ProcessMode(mode)
        self.iterate_on, self.concurrency = iterate_on, concurrency
        self.iterate_with_previous_output = iterate_with_previous_output
        self.include_all_steps_output, self.on_conflict = include_all_steps_output, on_conflict

    @cached_property
    def graph(self) -> TeamGraph:
        return self.reflection.graph(self._stages, self.iterate_on) if self.reflection else self._stages.graph

    @cached_property
    def _stages(self) -> Stages:
        _require(bool(self.skills), f"The team {self.name} has no members. List at least one under skills.")
        if self.mode is ProcessMode.parallel:
            members = parallel(self.name, self.skills, on_conflict=self.on_conflict)
        else:
            members = sequential(self.name, self.skills, all_outputs=self.include_all_steps_output)
        if self.iterate_on:
            return Iteration(
                members, self.iterate_on, self.concurrency, self.iterate_with_previous_output, self.may_wait
            ).stages()
        return members

    def accept(self, input: Json) -> Json:
        input = super().accept(input)
        if self.iterate_on:
            check_size(self.iterate_on, input.get(self.iterate_on))
        return input

    async def _run(self, input: Json, frame: Frame) -> Mapping[str, Any]:
        return await (super()._run(input, frame) if self.reflection else self._stages.run(input, frame))


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise AyumiError("config", message)
