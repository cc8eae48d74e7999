"""The graphs that `langgraph.json` names. Each takes `{"values": {"message": ...}}` and uses our settings."""

from langgraph.graph import END, START

from app.platform.settings import read_settings
from app.service.wiring import open_stored_deps
from graphs.catalog import Catalog
from graphs.core.frame import Frame
from graphs.teams.state import Node, TeamGraph, TeamState, Update, compiled, new_graph


def self_analysis() -> TeamGraph:
    return _served("self-analysis")


def router() -> TeamGraph:
    return _served("router")


def essay_review() -> TeamGraph:
    return _served("essay-review")


def _served(name: str) -> TeamGraph:
    """LangGraph's server has no way to pass Deps, so one node opens them, around the agent's own graph."""
    settings = read_settings()
    agent = Catalog(settings.agents_dir, settings.skills_dir)[name]

    async def run(state: TeamState, frame: Frame) -> Update:
        async with open_stored_deps(settings) as deps:
            result = await agent.arun(state["values"], deps=deps)
        return {"values": result.output, "output": result.output, "record": [result.record]}

    nodes = [Node(name, run, lambda: agent.graph)]
    return compiled(new_graph(nodes).add_edge(START, name).add_edge(name, END), nodes, name)
