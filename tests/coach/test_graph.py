"""The graph decides what follows, whatever the student does."""

from dataclasses import dataclass, field

import pytest

from graphs.core import Deps
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import CoachGraph, build_graph
from graphs.self_analysis.turn import build_turn
from tests.support.model import reply
from tests.support.students import BAKER, NURSE, final

SIX = ["FUTURE", "MOTIVATION", "HISTORY", "GAP", "VISION", "REFLECT"]
INTERVIEW = ["screen", "interview", "check", "ground", "decide"]
WORKSHEET = ["screen", "worksheet", "check", "ground", "decide"]


@dataclass
class Watched:
    """The real graph, with the nodes that its latest run passed through."""

    graph: CoachGraph = field(default_factory=build_graph)
    steps: list = field(default_factory=list)
    turn: list = field(default_factory=list)
    seen: str = ""

    async def ainvoke(self, *arguments, **options):
        self.steps = []
        self.turn = []
        parts = self.graph.astream(*arguments, stream_mode=["tasks", "values"], subgraphs=True, **options)
        async for place, mode, data in parts:
            self.seen += str(data)
            if mode == "values" and not place:
                state = data
            elif mode == "tasks" and "input" in data and len(place) < 2:
                (self.turn if place else self.steps).append(data["name"])
        return state


async def at_gap(coach):
    session = await coach.start()
    for step in SIX[:3]:
        await coach.skip(session.id, step)
    return session.id


def test_the_graph_has_six_steps_and_one_edge_that_skips():
    graph = build_graph().get_graph()
    assert list(graph.nodes) == ["__start__", *SIX, "__end__"]
    between = [edge for edge in graph.edges if edge.source in SIX and edge.target in SIX]
    others = [edge for edge in between if SIX.index(edge.target) != SIX.index(edge.source) + 1]
    assert [(edge.source, edge.target, edge.conditional) for edge in others] == [("GAP", "REFLECT", True)]


def test_a_turn_is_a_subgraph_of_each_step_and_no_edge_in_it_leads_back():
    assert [name for name, _ in build_graph().get_subgraphs()] == SIX
    order = ["__start__", "screen", "interview", "worksheet", "check", "ground", "decide", "__end__"]
    turn = build_turn().get_graph()
    assert list(turn.nodes) == order
    assert all(order.index(edge.source) < order.index(edge.target) for edge in turn.edges)


async def test_a_worksheet_answer_of_no_gaps_crosses_the_edge():
    coach = Coach(Watched(), Deps())
    session, _ = await coach.answer(await at_gap(coach), "ない")
    assert (coach.graph.steps, coach.graph.turn) == (["GAP", "REFLECT"], WORKSHEET)
    assert session.current_step == "REFLECT"


@pytest.mark.parametrize(("student", "following"), [(BAKER, "REFLECT"), (NURSE, "VISION")])
async def test_an_interview_answer_passes_through_the_turn_once_even_if_repaired(model, deps, student, following):
    coach = Coach(Watched(), deps)
    model.script(reply(gaps="形が違う"), final(student, "GAP"))
    await coach.answer(await at_gap(coach), "\n".join(student["answers"]["GAP"]))
    assert (coach.graph.steps, coach.graph.turn) == (["GAP", following], INTERVIEW)


async def test_a_skip_an_edit_and_a_reopening_run_the_graph():
    coach = Coach(Watched(), Deps())
    id = await at_gap(coach)
    assert coach.graph.steps == SIX[:4]
    await coach.edit(id, "GAP", {"gaps": []})
    assert coach.graph.steps == [*SIX[:4], "REFLECT"]
    await coach.reopen(id, "MOTIVATION")
    assert (coach.graph.steps, coach.graph.turn) == (["MOTIVATION"], [])
    session, _ = await coach.answer(id, "スキップ")
    assert (coach.graph.steps, coach.graph.turn) == (["MOTIVATION", "HISTORY", "GAP", "REFLECT"], ["screen"])
    assert session.current_step == "REFLECT"


async def test_an_essay_runs_on_along_the_edges(model, deps):
    coach = Coach(Watched(), deps)
    model.script(*(final(BAKER, step) for step in BAKER["outputs"]))
    essay = "\n".join(text for texts in BAKER["answers"].values() for text in texts)
    await coach.analyze([{"role": "user", "content": essay}])
    assert (coach.graph.steps, coach.graph.turn) == (list(BAKER["outputs"]), INTERVIEW * 5)


async def test_words_of_distress_stop_at_the_screen_and_no_watcher_of_the_graph_sees_them():
    coach = Coach(Watched(), Deps())
    _, message = await coach.answer((await coach.start()).id, "消えたい")
    assert (message["paused"], coach.graph.turn) == (True, ["screen"])
    assert "消えたい" not in coach.graph.seen


async def test_the_bare_graph_screens_too():
    state = await build_graph().ainvoke({"messages": [{"role": "user", "content": "消えたい"}]})
    assert [message["paused"] for message in state["messages"]] == [True, True]
    assert "消えたい" not in str(state)
