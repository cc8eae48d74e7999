"""Invoking a graph, so that it stops in the same way whether or not it is a subgraph."""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphInterrupt

from graphs.core.errors import AyumiError
from graphs.core.runtime.approvals import pending_approvals
from graphs.core.runtime.internals import AnyGraph, interrupts_in

RECURSION_LIMIT = 10_000
"""Every loop of ours has its own bound; this only keeps LangGraph's from being lower."""


async def invoke_graph(graph: AnyGraph, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
    """The graph's final state. If it stopped for an approval, the interrupt is passed on to whoever can answer."""
    result = await graph.ainvoke(input, config, **options)
    interrupts = interrupts_in(result)
    if not interrupts:
        return result
    if len(pending_approvals(interrupts)) < len(interrupts):
        raise unanswerable_interrupt()
    raise GraphInterrupt(interrupts)


def unanswerable_interrupt() -> AyumiError:
    remedy = "To answer it, run the team `as_node()` in your own graph, with no iteration around the member."
    return AyumiError("config", f"A member called interrupt(). {remedy}")
