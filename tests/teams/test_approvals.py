"""A run that waits for an approval, wherever in a team the tool is."""

from dataclasses import replace

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphInterrupt
from langgraph.graph import START, StateGraph

from graphs.core import Scope
from graphs.core.runtime.approvals import ApprovingByInterrupt, pending_approvals
from graphs.core.runtime.checkpoints import thread_id
from graphs.teams import ModelAgent, TeamAgent
from graphs.tools.builtin import builtin_tools
from tests.support.model import calls_tool

WRITE = builtin_tools()["write_file"]
NOTE = {"path": "note.txt", "content": "new"}
ITEMS = TeamAgent([WRITE], iterate_on="rows")


async def calls_a_team(input):
    return await ITEMS.ainvoke(input)


async def as_scope(input):
    return {"values": input}


OWN_GRAPH = StateGraph(Scope).add_node("write", TeamAgent([WRITE]).as_node()).add_edge(START, "write").compile()
PLACES = {
    "a member": TeamAgent([WRITE]),
    "a branch": TeamAgent([WRITE, lambda _: {}], mode="parallel"),
    "an item": ITEMS,
    "a round": TeamAgent([WRITE], reflection={"reviewer": lambda _: {"ok": True}, "is_approved": "ok"}),
    "a function's own call": TeamAgent([calls_a_team]),
    "one's own graph, in an item": TeamAgent([as_scope, OWN_GRAPH], iterate_on="rows"),
    "a model's hand-over": TeamAgent([ModelAgent("Write.", skills=[WRITE], tool_choice="router")]),
}


@pytest.fixture
def saved(deps, tmp_path):
    return replace(deps, workspace=tmp_path, checkpointer=InMemorySaver(), run_id="1")


def attempt(team, saved, answers):
    return team.ainvoke(NOTE | {"rows": [{}]}, deps=replace(saved, approve=ApprovingByInterrupt(answers)))


async def asked(team, saved, answers):
    with pytest.raises(GraphInterrupt) as pause:
        await attempt(team, saved, answers)
    (approval,) = pending_approvals(pause.value.args[0])
    return approval


@pytest.mark.parametrize("team", PLACES.values(), ids=PLACES)
async def test_it_waits_as_an_interrupt_of_its_graph(team, saved, model, tmp_path):
    model.otherwise = lambda _: calls_tool("write_file", **NOTE)
    approval = await asked(team, saved, {})
    graph = team.graph.copy({"checkpointer": saved.checkpointer})
    state = await graph.aget_state({"configurable": {"thread_id": thread_id("local", "1")}})
    assert pending_approvals(state.interrupts) == [approval]
    assert not (tmp_path / "note.txt").exists()

    await attempt(team, saved, {approval["id"]: True})
    assert (tmp_path / "note.txt").read_text() == "new"


async def test_an_answer_does_not_cover_a_request_that_has_changed(saved, tmp_path):
    team = PLACES["a member"]
    first = await asked(team, saved, {})
    (tmp_path / "note.txt").write_text("someone's work")
    second = await asked(team, saved, {first["id"]: True})
    assert "-someone's work" in second["detail"]
    assert (tmp_path / "note.txt").read_text() == "someone's work"
