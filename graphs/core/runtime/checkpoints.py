"""Saving a run's progress with a LangGraph checkpointer, and going on from it."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint

from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.record import Call
from graphs.core.runtime.building import AgentGraph, AgentState, run_graph
from graphs.core.runtime.internals import SavedNode, saved_node
from graphs.core.scope import Json


async def run_saved(graph: AgentGraph, input: Json, frame: Frame, saver: BaseCheckpointSaver[Any]) -> AgentState:
    """Run the outermost graph with a checkpointer, from where it stopped if its run has been started before."""
    if frame.deps.run_id is None:
        raise AyumiError("config", "A checkpointer needs a run_id in Deps, to name the run that it saves.")
    thread = thread_id(frame.deps.tenant, frame.deps.run_id)
    saving = graph.copy({"checkpointer": saver})
    if await saver.aget_tuple({"configurable": {"thread_id": thread}}):
        state = await run_graph(saving, None, frame, thread)
        if "output" in state:
            return state
        await saver.adelete_thread(thread)  # The graph has changed shape since, and its checkpoint leads nowhere.
    return await run_graph(saving, input, frame, thread)


def thread_id(tenant: str, run_id: str) -> str:
    """A checkpointer checks no ownership, so the tenant is part of the name."""
    return json.dumps([tenant, run_id])


class ItemResult(NamedTuple):
    output: Json
    record: list[Call]


@dataclass(frozen=True)
class ItemLog:
    """The finished items of one iteration, by index, as writes to a checkpoint in the run's own thread."""

    node: SavedNode
    checkpoint: RunnableConfig
    finished: dict[int, ItemResult]

    @classmethod
    async def of_this_node(cls) -> Self | None:
        node = saved_node()
        if node is None:
            return None
        place = node.place("items")
        saved = await node.saver.aget_tuple(place)
        if saved is None:
            return cls(node, await node.saver.aput(place, empty_checkpoint(), {}, {}), {})
        finished = {int(index): ItemResult(*result) for index, _, result in saved.pending_writes or ()}
        return cls(node, saved.config, finished)

    async def save(self, index: int, result: ItemResult) -> None:
        await self.node.saver.aput_writes(self.checkpoint, [("item", list(result))], task_id=str(index))
