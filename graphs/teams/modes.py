"""The innermost layer of a team: its members, one after another or side by side."""

import asyncio
import warnings
from collections import Counter
from collections.abc import Coroutine, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any, TypeVar

from langgraph.graph import END, START
from langgraph.types import Overwrite

from graphs.core.agent import Agent
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.teams.state import Node, TeamGraph, TeamState, Update, compiled, new_graph

T = TypeVar("T")


class ProcessMode(StrEnum):
    sequential = "sequential"
    parallel = "parallel"
    SEQUENTIAL = sequential
    PARALLEL = parallel


@dataclass(frozen=True)
class Stages:
    """Nodes in stages: those of a stage run together, once the stage before has finished."""

    stages: list[list[Node]]

    async def run(self, values: Json, frame: Frame) -> TeamState:
        """Do what the graph does, by plain calls. A subgraph for each item would cost fifty times more."""
        state: Any = TeamState(values=values, record=[], branches={})
        for stage in self.stages:
            calls = [node.run(state, frame) for node in stage]
            for update in [await calls[0]] if len(calls) == 1 else await together(calls):
                _apply(state, update)
        return state  # type: ignore[no-any-return]

    def graph(self, name: str) -> TeamGraph:
        nodes = [node for stage in self.stages for node in stage]
        graph = new_graph(nodes)
        for before, after in pairwise([[START], *([node.name for node in stage] for stage in self.stages), [END]]):
            for source, target in ((source, target) for source in before for target in after):
                graph.add_edge(source, target)
        return compiled(graph, nodes, name)


def sequential(members: Sequence[Agent], *, all_outputs: bool) -> Stages:
    dropped = frozenset().union(*(member.drop for member in members))

    def step(name: str, member: Agent, shown: bool) -> Node:
        async def run(state: TeamState, frame: Frame) -> Update:
            output, call = await member.perform(state["values"], _calling(frame, shown, dropped))
            result = state.get("output", {}) | output if all_outputs else output if shown else {}
            return _writing(state, output, result, member.drop) | {"record": [call]}

        return Node(name, run, member.graph)

    names = node_names(members)
    return Stages(
        [[step(name, member, all_outputs or name == names[-1])] for name, member in zip(names, members, strict=True)]
    )


def parallel(members: Sequence[Agent], *, on_conflict: str) -> Stages:
    names, dropped = node_names(members, taken=["merge"]), frozenset().union(*(member.drop for member in members))

    def branch(name: str, member: Agent) -> Node:
        async def run(state: TeamState, frame: Frame) -> Update:
            output, call = await member.perform(state["values"], _calling(frame, True, dropped))
            return {"branches": {name: output}, "record": [call]}

        return Node(name, run, member.graph)

    async def merge(state: TeamState, frame: Frame) -> Update:
        output: Json = {}
        writers: dict[str, str] = {}
        for name in names:
            for key, value in state["branches"][name].items():
                if key in output and output[key] is not value and output[key] != value:
                    _conflict(f"{writers[key]} and {name} wrote different values to {key!r}", on_conflict, frame)
                output[key], writers[key] = value, name
        return _writing(state, output, output, dropped)

    return Stages([[branch(name, member) for name, member in zip(names, members, strict=True)], [Node("merge", merge)]])


async def together(calls: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run concurrently. The first failure cancels the rest, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call) for call in calls]
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
        raise first from first.__cause__
    return [task.result() for task in tasks]


def node_name(name: str) -> str:
    return name.replace(":", "-").replace("|", "-") or "member"


def node_names(members: Sequence[Agent], taken: Sequence[str] = ()) -> list[str]:
    """The members' names, made unique and free of what LangGraph reserves."""
    used, names = Counter([*taken, START, END]), []
    for member in members:
        name = base = node_name(member.name)
        while used[name]:
            used[base] += 1
            name = f"{base}-{used[base]}"
        used[name] += 1
        names.append(name)
    return names


def _calling(frame: Frame, shown: bool, dropped: frozenset[str]) -> Frame:
    inner = frame.inner(shown=shown, resumable=frame.resumable)
    return inner._replace(hidden=inner.hidden | dropped) if dropped else inner


def _writing(state: TeamState, writes: Json, output: Json, drop: frozenset[str]) -> Update:
    if not drop:
        return {"values": writes, "output": output}
    values, output = ({k: v for k, v in part.items() if k not in drop} for part in (state["values"] | writes, output))
    return {"values": Overwrite(values), "output": output}


def _apply(state: Json, update: Update) -> None:
    for key, value in update.items():
        if isinstance(value, Overwrite):
            state[key] = value.value
        else:
            state[key] = state[key] + value if key == "record" else value if key == "output" else state[key] | value


def _conflict(message: str, on_conflict: str, frame: Frame) -> None:
    if on_conflict == "error":
        raise AyumiError("conflict", f"{message}. Give each its own output_key.").at(frame.path)
    warnings.warn(f"{message}; the later one wins.", AyumiWarning, stacklevel=1)
