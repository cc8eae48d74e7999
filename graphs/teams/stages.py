"""Nodes in stages, and the two ways of running them: as a graph, or by plain calls."""

import asyncio
from collections.abc import Coroutine, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any, TypeVar

from langgraph.graph import END, START
from langgraph.types import Overwrite

from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.teams.checkpoints import node_config
from graphs.teams.state import Node, TeamGraph, Update, call_graph, compiled, new_graph

T = TypeVar("T")


@dataclass(frozen=True)
class Stages:
    """The nodes of a stage run together, once the stage before has finished."""

    name: str
    stages: list[list[Node]]

    @cached_property
    def graph(self) -> TeamGraph:
        nodes = [node for stage in self.stages for node in stage]
        graph = new_graph(nodes)
        for before, after in pairwise([[START], *([node.name for node in stage] for stage in self.stages), [END]]):
            for source, target in product(before, after):
                graph.add_edge(source, target)
        return compiled(graph, nodes, self.name)

    async def run(self, values: Json, frame: Frame) -> Mapping[str, Any]:
        """Inside a graph, run as its subgraph. Elsewhere nothing is saved, and plain calls cost a tenth as much."""
        if frame.resumable and node_config():
            return await call_graph(self.graph, values, frame)
        state: Any = {"values": values, "record": [], "branches": {}}
        for stage in self.stages:
            calls = [node.run(state, frame) for node in stage]
            for update in [await calls[0]] if len(calls) == 1 else await together(calls):
                _apply(state, update)
        return dict(state)


async def together(calls: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run concurrently. The first failure cancels the rest, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call) for call in calls]
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
        raise first from first.__cause__
    return [task.result() for task in tasks]


def _apply(state: Json, update: Update) -> None:
    """What the reducers of `TeamState` do."""
    for key, value in update.items():
        if isinstance(value, Overwrite):
            state[key] = value.value
        else:
            state[key] = state[key] + value if key == "record" else value if key == "output" else state[key] | value
