"""Calling a graph from inside a node of another."""

from collections.abc import Iterator
from contextlib import contextmanager

from langchain_core.runnables.config import var_child_runnable_config


@contextmanager
def without_checkpoints() -> Iterator[None]:
    """Graphs called in here save nothing.

    LangGraph tells several subgraphs of one node apart by the order of their calls. When they run concurrently, that
    order differs after a restart, and each would silently resume from another's checkpoint. And a graph
    compiled with `checkpointer=False` crashes when it inherits `durability="sync"`.
    """
    config = var_child_runnable_config.get() or {}
    own = ("__pregel_", "checkpoint_", "thread_id")
    kept = {key: value for key, value in config.get("configurable", {}).items() if not key.startswith(own)}
    token = var_child_runnable_config.set(config | {"configurable": kept})
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)
