"""The innermost layer of a team: its members, one after another or side by side."""

import warnings
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from langgraph.graph import END, START
from langgraph.types import Overwrite

from graphs.core.agent import Agent
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.teams.stages import Stages
from graphs.teams.state import Node, TeamState, Update


class ProcessMode(StrEnum):
    sequential = "sequential"
    parallel = "parallel"
    SEQUENTIAL = sequential
    PARALLEL = parallel


def sequential(team: str, members: Sequence[Agent], *, all_outputs: bool) -> Stages:
    dropped = frozenset().union(*(member.drop for member in members))

    def step(name: str, member: Agent, shown: bool) -> Node:
        async def run(state: TeamState, frame: Frame) -> Update:
            output, call = await member.perform(state["values"], _calling(frame, shown, dropped))
            result = state.get("output", {}) | output if all_outputs else output if shown else {}
            return _writing(state, output, result, member.drop) | {"record": [call]}

        return Node(name, run, lambda: member.graph)

    names = node_names(members)
    return Stages(
        team,
        [[step(name, member, all_outputs or name == names[-1])] for name, member in zip(names, members, strict=True)],
    )


def parallel(team: str, members: Sequence[Agent], *, on_conflict: str) -> Stages:
    names, dropped = node_names(members, taken=["merge"]), frozenset().union(*(member.drop for member in members))

    def branch(name: str, member: Agent) -> Node:
        async def run(state: TeamState, frame: Frame) -> Update:
            output, call = await member.perform(state["values"], _calling(frame, True, dropped))
            return {"branches": {name: output}, "record": [call]}

        return Node(name, run, lambda: member.graph)

    async def merge(state: TeamState, frame: Frame) -> Update:
        output: Json = {}
        writers: dict[str, str] = {}
        for name in names:
            for key, value in state["branches"][name].items():
                if key in output and output[key] is not value and output[key] != value:
                    _conflict(f"{writers[key]} and {name} wrote different values to {key!r}", on_conflict, frame)
                output[key], writers[key] = value, name
        return _writing(state, output, output, dropped)

    return Stages(
        team, [[branch(name, member) for name, member in zip(names, members, strict=True)], [Node("merge", merge)]]
    )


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


def _conflict(message: str, on_conflict: str, frame: Frame) -> None:
    if on_conflict == "error":
        raise AyumiError("conflict", f"{message}. Give each its own output_key.").at(frame.path)
    warnings.warn(f"{message}; the later one wins.", AyumiWarning, stacklevel=1)
