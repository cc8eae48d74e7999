"""The outermost layer of a team: its work and a review, round after round, until the reviewer approves."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langgraph.graph import END, START

from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.teams.functions import Member, as_agent
from graphs.teams.modes import node_names
from graphs.teams.stages import Stages
from graphs.teams.state import Node, TeamGraph, TeamState, Update, compiled, new_graph

MAX_ITERATIONS = 1_000


@dataclass(frozen=True, kw_only=True)
class Reflection:
    reviewer: Member
    is_approved: str | Callable[[Json], Any]
    """A field of the review, or a function of it, plain or async."""
    max_iterations: int = 3
    return_last_on_max_iterations: bool = False
    custom_error_message: str | None = None

    def __post_init__(self) -> None:
        if type(self.max_iterations) is not int or not 1 <= self.max_iterations <= MAX_ITERATIONS:
            raise AyumiError("config", f"max_iterations must be a whole number from 1 to {MAX_ITERATIONS:,}.")
        if not (isinstance(self.is_approved, str) or callable(self.is_approved)):
            raise AyumiError("config", "is_approved must be the name of a field of the review, or a function.")

    async def approves(self, review: Json) -> bool:
        verdict = review.get(self.is_approved) if isinstance(self.is_approved, str) else self.is_approved(review)
        verdict = await verdict if inspect.isawaitable(verdict) else verdict
        return bool(verdict) and not (isinstance(verdict, str) and verdict.strip().lower() == "false")

    def graph(self, team: Stages, iterate_on: str | None) -> TeamGraph:
        reviewer = as_agent(self.reviewer)

        async def work(state: TeamState, frame: Frame) -> Update:
            values = state["values"] | _next_items(state, iterate_on)
            done = await team.run(values, frame.inner(resumable=frame.resumable))
            items = values[iterate_on] if iterate_on else []
            return {"values": done["output"], "output": done["output"], "record": done["record"], "items": items}

        async def review(state: TeamState, frame: Frame) -> Update:
            verdict, call = await reviewer.perform(state["values"], frame.inner(resumable=frame.resumable))
            approved, rounds = await self.approves(verdict), state.get("rounds", 0) + 1
            if not approved and rounds == self.max_iterations and not self.return_last_on_max_iterations:
                remedy = "Raise max_iterations, or set return_last_on_max_iterations."
                raise AyumiError(
                    "not_approved", self.custom_error_message or f"Not approved in {rounds} rounds. {remedy}"
                )
            return {"values": verdict, "record": [call], "approved": approved, "rounds": rounds}

        def again(state: TeamState) -> str:
            return END if state["approved"] or state["rounds"] == self.max_iterations else "work"

        (reviewing,) = node_names([reviewer], taken=["work"])
        nodes = [Node("work", work, lambda: team.graph), Node(reviewing, review, lambda: reviewer.graph)]
        graph = new_graph(nodes).add_edge(START, "work").add_edge("work", reviewing)
        return compiled(graph.add_conditional_edges(reviewing, again, ["work", END]), nodes, team.name)


def _next_items(state: TeamState, key: str | None) -> Json:
    """After the first round, each item with its last result laid over it, unless the reviewer gave a new list."""
    if key is None or "output" not in state or state["values"][key] != (results := state["output"][key]):
        return {}
    return {key: [item | result for item, result in zip(state["items"], results, strict=True)]}
