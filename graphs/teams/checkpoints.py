"""Saving a team's progress with a LangGraph checkpointer, and going on from it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint

from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.record import Call
from graphs.core.scope import Json
from graphs.teams.state import TeamGraph, call_graph

_CHECKPOINTER = "__pregel_checkpointer"  # Where LangGraph hands a graph's checkpointer to its nodes.
_SCRATCHPAD = "__pregel_scratchpad"


async def run_saved(graph: TeamGraph, input: Json, frame: Frame, saver: BaseCheckpointSaver[Any]) -> Mapping[str, Any]:
    """Run the outermost team with a checkpointer, from where it stopped if its run has been started before."""
    if frame.deps.run_id is None:
        raise AyumiError("config", "A checkpointer needs a run_id in Deps, to name the run that it saves.")
    config = RunnableConfig(configurable={"thread_id": (thread := thread_id(frame.deps.tenant, frame.deps.run_id))})
    started = await saver.aget_tuple(config)
    state = await call_graph(graph.copy({"checkpointer": saver}), None if started else input, frame, config)
    if "__interrupt__" in state:
        raise AyumiError(
            "config", "A member called interrupt(). To answer it, run the team `as_node()` in your own graph."
        )
    if started and "output" not in state:  # The team has changed shape since, and its checkpoint leads nowhere.
        await saver.adelete_thread(thread)
        return await run_saved(graph, input, frame, saver)
    return state


def thread_id(tenant: str, run_id: str) -> str:
    """A checkpointer checks no ownership, so the tenant is part of the name."""
    return json.dumps([tenant, run_id])


def node_config() -> Json:
    """LangGraph's settings for the node that is running, or nothing outside a graph."""
    settings = (var_child_runnable_config.get() or {}).get("configurable", {})
    return settings if "checkpoint_ns" in settings else {}


@contextmanager
def namespace_of_item(node: Json, index: int) -> Iterator[None]:
    """The graph called in here is saved under the item's index, and not by the order of calls."""
    scratchpad = replace(node[_SCRATCHPAD], subgraph_counter=lambda: 0)
    settings = node | {"checkpoint_ns": f"{node['checkpoint_ns']}|item:{index}", _SCRATCHPAD: scratchpad}
    token = var_child_runnable_config.set((var_child_runnable_config.get() or {}) | {"configurable": settings})
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


@dataclass(frozen=True)
class ItemLog:
    """The finished items of one iteration, by index, as writes to a checkpoint in the run's own thread."""

    saver: BaseCheckpointSaver[Any]
    node: Json
    config: RunnableConfig
    finished: dict[int, tuple[Json, list[Call]]]

    @classmethod
    async def of_this_node(cls) -> Self | None:
        node = node_config()
        if not isinstance(saver := node.get(_CHECKPOINTER), BaseCheckpointSaver):
            return None
        # A node's namespace holds its task's id, which is the same after a restart and new in each round.
        place = RunnableConfig(
            configurable={"thread_id": node["thread_id"], "checkpoint_ns": f"{node['checkpoint_ns']}|items"}
        )
        if saved := await saver.aget_tuple(place):
            return cls(
                saver,
                node,
                saved.config,
                {int(index): (done[0], done[1]) for index, _, done in saved.pending_writes or ()},
            )
        return cls(saver, node, await saver.aput(place, empty_checkpoint(), {}, {}), {})

    async def save(self, index: int, output: Json, record: list[Call]) -> None:
        await self.saver.aput_writes(self.config, [("item", [output, record])], task_id=str(index))
