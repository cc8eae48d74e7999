"""The innermost layer of a team: its members, one after another or side by side."""

import operator
import warnings
from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Literal

from langgraph.graph import END, START
from langgraph.types import Overwrite

from graphs.core.agent import Agent
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.frame import Frame
from graphs.core.record import Call
from graphs.core.runtime.building import AgentGraph, AgentState, GraphBuilder, Step, Update
from graphs.core.scope import Json
from graphs.teams.naming import node_names

OnConflict = Literal["warn", "error"]


class ProcessMode(StrEnum):
    sequential = "sequential"
    parallel = "parallel"
    SEQUENTIAL = sequential
    PARALLEL = parallel


class ParallelState(AgentState, total=False):
    branches: Annotated[dict[str, Json], operator.or_]
    """Each member's output, until they are merged."""
    branch_calls: Annotated[dict[str, Call], operator.or_]
    """They join the record at the merge, in the order of the members. LangGraph would sort them by name."""


def sequential(team: str, members: Sequence[Agent], *, all_outputs: bool) -> AgentGraph:
    dropped = _dropped_by(members)

    def step(member: Agent, *, shown: bool) -> Step:
        async def run(state: AgentState, frame: Frame) -> Update:
            writes, call = await member.perform(state["values"], _calling(frame, dropped, shown=shown))
            update = {"values": _laid_over(state, writes, member.drop), "record": [call]}
            if shown:
                update["output"] = without(state.get("output", {}) | writes, member.drop)
            return update

        return run

    names = node_names(members)
    graph = GraphBuilder()
    for name, member in zip(names, members, strict=True):
        graph.add_step(name, step(member, shown=all_outputs or name == names[-1]), calls=member.graph)
    for source, target in pairwise([START, *names, END]):
        graph.add_edge(source, target)
    return graph.build(team)


def parallel(team: str, members: Sequence[Agent], *, on_conflict: OnConflict) -> AgentGraph:
    names = node_names(members, taken=["merge"])
    dropped = _dropped_by(members)

    def branch(name: str, member: Agent) -> Step:
        async def run(state: ParallelState, frame: Frame) -> Update:
            output, call = await member.perform(state["values"], _calling(frame, dropped, shown=True))
            return {"branches": {name: output}, "branch_calls": {name: call}}

        return run

    async def merge(state: ParallelState, frame: Frame) -> Update:
        output = _merged({name: state["branches"][name] for name in names}, on_conflict, frame)
        record = [state["branch_calls"][name] for name in names if name in state["branch_calls"]]
        return {"values": _laid_over(state, output, dropped), "output": without(output, dropped), "record": record}

    graph = GraphBuilder(ParallelState)
    for name, member in zip(names, members, strict=True):
        graph.add_step(name, branch(name, member), calls=member.graph)
        graph.add_edge(START, name)
        graph.add_edge(name, "merge")
    graph.add_step("merge", merge)
    graph.add_edge("merge", END)
    return graph.build(team)


def without(values: Json, keys: frozenset[str]) -> Json:
    return {key: value for key, value in values.items() if key not in keys}


def _dropped_by(members: Sequence[Agent]) -> frozenset[str]:
    return frozenset(key for member in members for key in member.drop)


def _calling(frame: Frame, dropped: frozenset[str], *, shown: bool) -> Frame:
    inner = frame.inner(shown=shown, resumable=frame.resumable)
    return inner._replace(hidden=inner.hidden | dropped) if dropped else inner


def _laid_over(state: AgentState, writes: Json, drop: frozenset[str]) -> Json | Overwrite:
    """The update of the scope's values. Only an `Overwrite` can remove one."""
    return Overwrite(without(state["values"] | writes, drop)) if drop else writes


def _merged(outputs: dict[str, Json], on_conflict: OnConflict, frame: Frame) -> Json:
    merged: Json = {}
    writers: dict[str, str] = {}
    for name, output in outputs.items():
        for key, value in output.items():
            earlier = merged.get(key, value)
            if earlier is not value and earlier != value:
                _report(f"{writers[key]} and {name} wrote different values to {key!r}", on_conflict, frame)
            merged[key] = value
            writers[key] = name
    return merged


def _report(conflict: str, on_conflict: OnConflict, frame: Frame) -> None:
    if on_conflict == "error":
        raise AyumiError("conflict", f"{conflict}. Give each its own output_key.").at(frame.path)
    warnings.warn(f"{conflict}; the later one wins.", AyumiWarning, stacklevel=1)
