"""A team's state, and what the layers of its graph have in common."""

import operator
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphs.core.deps import Deps
from graphs.core.frame import Frame, current_frame
from graphs.core.scope import Json, Scope

RECURSION_LIMIT = 10_000
"""Every loop in a team has its own bound; this only keeps LangGraph's from being lower."""


class TeamInput(TypedDict):
    values: Annotated[Json, operator.or_]


class TeamState(Scope, total=False):
    output: Json
    """What the team returns, as opposed to the scope's values, which also hold its input and working."""
    branches: Annotated[dict[str, Json], operator.or_]
    """In parallel mode, each member's output until they are merged."""
    rounds: int
    items: list[Json]
    """In reflection over an iteration, the items that the last round was given."""
    approved: bool


TeamGraph = CompiledStateGraph[TeamState, Deps, TeamInput, TeamState]
Update = dict[str, Any]


@dataclass(frozen=True)
class Node:
    name: str
    run: Callable[[TeamState, Frame], Coroutine[Any, Any, Update]]
    subgraph: Callable[[], Any] = lambda: None
    """Gives the graph that the node calls, for LangGraph to draw and inspect."""


def new_graph(nodes: list[Node]) -> StateGraph[TeamState, Deps, TeamInput, TeamState]:
    graph = StateGraph(TeamState, Deps, input_schema=TeamInput)
    for node in nodes:
        graph.add_node(node.name, in_frame(node.run), input_schema=TeamState)
    return graph


def compiled(graph: StateGraph[TeamState, Deps, TeamInput, TeamState], nodes: list[Node], name: str) -> TeamGraph:
    result = graph.compile(name=name)
    for node in nodes:
        result.nodes[node.name].subgraphs = [subgraph] if (subgraph := node.subgraph()) else []
    return result


def in_frame(run: Callable[[Any, Frame], Awaitable[Update]]) -> Callable[..., Awaitable[Update]]:
    async def node(state: Any, runtime: Runtime[Deps]) -> Update:
        # There is no frame when the graph is invoked directly rather than through its agent.
        deps = runtime.context if isinstance(runtime.context, Deps) else None
        return await run(state, current_frame.get() or Frame(deps or Deps(), resumable=True))

    return node


async def call_graph(
    graph: TeamGraph, values: Json | None, frame: Frame, config: RunnableConfig | None = None
) -> Mapping[str, Any]:
    """Run a graph on `values`, or from its checkpoint when they are None."""
    token = current_frame.set(frame)
    try:
        return await graph.ainvoke(
            None if values is None else {"values": values},
            RunnableConfig(recursion_limit=RECURSION_LIMIT, max_concurrency=RECURSION_LIMIT) | (config or {}),
            context=frame.deps,
            durability="sync" if graph.checkpointer else None,
        )
    finally:
        current_frame.reset(token)
