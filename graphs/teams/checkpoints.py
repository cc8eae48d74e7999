"""Saving a team's progress with a LangGraph checkpointer, and going on from it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint

from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.scope import Call, Json
from graphs.teams.state import TeamGraph, call_graph

_CHECKPOINTER = "__pregel_checkpointer"  # Where LangGraph hands a graph's checkpointer to its nodes.


async def run_saved(graph: TeamGraph, input: Json, frame: Frame, saver: BaseCheckpointSaver[Any]) -> Mapping[str, Any]:
    """Run the outermost team with a checkpointer, from where it stopped if its run has been started before."""
    if frame.deps.run_id is None:
        raise AyumiError("config", "A checkpointer needs a run_id in Deps, to name the run that it saves.")
    # A checkpointer checks no ownership, so the tenant is part of the thread's name.
    config = RunnableConfig(configurable={"thread_id": json.dumps([frame.deps.tenant, frame.deps.run_id])})
    started = await saver.aget_tuple(config)
    return await call_graph(graph.copy({"checkpointer": saver}), None if started else input, frame, config)


def node_config() -> Json:
    """LangGraph's settings for the node that is running, or nothing outside a graph."""
    settings = (var_child_runnable_config.get() or {}).get("configurable", {})
    return settings if "checkpoint_ns" in settings else {}


@contextmanager
def without_checkpoints() -> Iterator[None]:
    """Graphs called in here save nothing.

    LangGraph tells several subgraphs of one node apart by the order of their calls. When they run concurrently, that
    order differs after a restart, and each would silently resume from another's checkpoint.
    """
    config = var_child_runnable_config.get() or {}
    own = ("__pregel_", "checkpoint_", "thread_id")
    kept = {key: value for key, value in config.get("configurable", {}).items() if not key.startswith(own)}
    token = var_child_runnable_config.set(config | {"configurable": kept})
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


@dataclass(frozen=True)
class ItemLog:
    """The finished items of one iteration, by index, as writes to a checkpoint in the run's own thread."""

    saver: BaseCheckpointSaver[Any]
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
                saver, saved.config, {int(index): (done[0], done[1]) for index, _, done in saved.pending_writes or ()}
            )
        return cls(saver, await saver.aput(place, empty_checkpoint(), {}, {}), {})

    async def save(self, index: int, output: Json, record: list[Call]) -> None:
        await self.saver.aput_writes(self.config, [("item", [output, record])], task_id=str(index))
