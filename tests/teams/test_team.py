import asyncio
import threading
import warnings
from typing import TypedDict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from graphs.core import AyumiError, AyumiWarning, Deps, Retry, Scope
from graphs.self_analysis import SelfAnalysisAgent
from graphs.teams import FunctionAgent, ProcessMode, TeamAgent
from tests.support.streams import events, streamed, texts, writes


def bump(input):
    return {"n": input["n"] + 1}


async def square(input):
    return {"square": input["n"] ** 2}


def seen(input):
    return {"seen": input}


def rows(count):
    return {"rows": [{"n": n} for n in range(count)]}


async def failure(agent, input):
    with pytest.raises(AyumiError) as error:
        await agent.ainvoke(input)
    return error.value


async def test_members_of_every_kind_work_together():
    class State(TypedDict):
        n: int

    @tool
    def shout(word: str) -> dict:
        """Shout."""
        return {"loud": word.upper()}

    graph = StateGraph(State).add_node("double", lambda s: {"n": s["n"] * 2}).add_edge(START, "double").compile()
    members = [bump, graph, RunnableLambda(bump), TeamAgent([square]), shout, SelfAnalysisAgent()]
    output = await TeamAgent(members, include_all_steps_output=True).ainvoke(
        {"n": 1, "word": "a", "message": "店を継ぐ"}
    )
    assert (output["square"], output["loud"], output["chat"]["future"]) == (25, "A", "店を継ぐ")


async def test_a_team_is_a_graph_with_its_inner_teams_as_subgraphs():
    team = TeamAgent([bump, bump, TeamAgent([square, bump], mode=ProcessMode.parallel, name="inner")])
    assert [name for name, _ in team.graph.get_subgraphs()] == ["inner"]
    assert {"bump", "bump-2", "inner:square", "inner:merge"} <= set(team.graph.get_graph(xray=True).nodes)
    assert (await team.graph.ainvoke({"values": {"n": 0}}))["output"] == {"square": 4, "n": 3}


async def test_teams_nest_side_by_side_in_a_graph_of_ones_own():
    graph = StateGraph(Scope).add_node("a", TeamAgent([bump]).as_node()).add_node("b", TeamAgent([square]).as_node())
    state = await graph.add_edge(START, "a").add_edge(START, "b").compile().ainvoke({"values": {"n": 3}})
    assert (state["values"], len(state["record"])) == ({"n": 4, "square": 9}, 2)


async def test_the_scope_holds_declared_outputs_and_loses_dropped_keys():
    story = FunctionAgent(lambda input: f"a tale of {input['topic']}", name="writer", output_key="story")
    editor = FunctionAgent(seen, reads=["story"], drop=["topic"])
    result = await TeamAgent([story, editor]).arun({"topic": "bread", "style": "plain"})
    output, values, record = result.output, result.values, result.record
    assert output == {"seen": {"story": "a tale of bread"}}
    assert values == {"style": "plain", "story": "a tale of bread"} | output
    assert [call["name"] for call in record["calls"]] == ["writer", "seen"]
    assert record["seconds"] >= sum(call["seconds"] for call in record["calls"]) > 0


async def test_a_missing_key_fails_by_name():
    error = await failure(TeamAgent([FunctionAgent(bump, drop=["n"]), FunctionAgent(seen, reads=["n"])]), {"n": 1})
    assert (error.kind, error.path) == ("input_schema", ("team", "seen"))
    assert "'n'" in error.message


async def test_concurrent_runs_share_nothing():
    async def mark(input):
        input["marks"].append(input["n"])
        await asyncio.sleep(0)
        return {"marks": input["marks"]}

    team = TeamAgent([mark, mark], default_input={"marks": []})
    results = await asyncio.gather(*(team.arun({"n": n}) for n in range(20)))
    assert [(r.output["marks"], len(r.record["calls"])) for r in results] == [([n, n], 2) for n in range(20)]


async def test_a_failure_names_its_path_cancels_siblings_and_starts_no_item():
    started, cancelled = [], []

    async def jam(input):
        started.append(input["n"])
        await asyncio.sleep(0)
        if input["n"] == 1:
            raise ValueError("jammed")
        return {}

    async def wait(input):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.append(input["n"])

    pair = TeamAgent([jam, wait], mode="parallel", name="pair")
    error = await failure(TeamAgent([pair], iterate_on="rows", concurrency=3), rows(50))
    assert (error.kind, str(error)) == ("skill_failed", "team > rows[1] > pair > jam: ValueError: jammed")
    assert isinstance(error.__cause__, ValueError)
    assert sorted(started) == sorted(cancelled) == [0, 1, 2]


@pytest.mark.parametrize("blocking", [False, True])
async def test_concurrency_holds_exactly(blocking):
    width, running, most = 40, set(), []
    threads, tasks = threading.Barrier(width, timeout=20), asyncio.Barrier(width)

    def blocks(input):
        running.add(input["n"])
        threads.wait()
        most.append(len(running))
        running.remove(input["n"])
        return input

    async def waits(input):
        running.add(input["n"])
        await tasks.wait()
        most.append(len(running))
        running.remove(input["n"])
        return input

    team = TeamAgent([blocks if blocking else waits], iterate_on="rows", concurrency=width)
    assert await asyncio.wait_for(team.ainvoke(rows(3 * width)), 30) == rows(3 * width)
    assert max(most) == width


async def test_a_slow_item_holds_up_only_its_own_worker():
    others_done = asyncio.Event()

    async def uneven(input):
        if input["n"] == 0:
            await others_done.wait()
        if input["n"] == 9:
            others_done.set()
        return {"n": input["n"]}

    assert await asyncio.wait_for(TeamAgent([uneven], iterate_on="rows", concurrency=2).ainvoke(rows(10)), 10) == rows(
        10
    )


@pytest.mark.parametrize(
    ("value", "kind"), [("text", "bad_item"), ({"a": 1}, "bad_item"), ([{}] * 100_001, "too_large")]
)
async def test_what_cannot_be_iterated_is_refused(value, kind):
    assert (await failure(TeamAgent([seen], iterate_on="rows"), {"rows": value})).kind == kind


async def test_on_a_clash_the_later_declared_wins_with_a_warning():
    async def slow(_):
        await asyncio.sleep(0.01)
        return {"n": "slow"}

    with pytest.warns(AyumiWarning, match="slow and bump wrote different values to 'n'"):
        assert await TeamAgent([slow, bump], mode="parallel").ainvoke({"n": 1}) == {"n": 2}
    assert (await failure(TeamAgent([slow, bump], mode="parallel", on_conflict="error"), {"n": 1})).kind == "conflict"


async def test_a_mutation_reaches_neither_a_sibling_nor_the_caller():
    async def vandal(input):
        input["box"]["tags"].append("x")
        return {}

    input = {"box": {"tags": []}}
    assert await TeamAgent([vandal, seen], mode="parallel").ainvoke(input) == {"seen": {"box": {"tags": []}}}
    assert input == {"box": {"tags": []}}


async def test_a_long_list_is_read_only_to_members_and_plain_in_the_result():
    first = await TeamAgent([lambda input: {"first": input["rows"][0]}], iterate_on="rows").ainvoke(rows(600))
    assert type(first["rows"][5]["first"]) is dict
    error = await failure(TeamAgent([lambda input: input["rows"][0].clear()], iterate_on="rows"), rows(600))
    assert "read-only" in error.message


@pytest.mark.parametrize("count", [3, 600])
async def test_the_previous_output_reaches_the_next_item_and_the_list(count):
    async def add(input):
        listed = input["rows"][input["n"] - 1].get("total", 0) if input["n"] else 0
        assert listed == input.get("total", 0)
        return {"total": listed + input["n"], "n": -1}

    output = await TeamAgent([add], iterate_on="rows", iterate_with_previous_output=True).ainvoke(input := rows(count))
    assert (output["rows"][-1]["total"], input) == (sum(range(count)), rows(count))


async def test_reflection_over_items_keeps_their_fields():
    def grow(input):
        return {"rope": input.get("rope", "") + input["strand"]}

    async def long_enough(review):
        return review["length"] == 3

    reflection = {"reviewer": lambda input: {"length": len(input["rows"][0]["rope"])}, "is_approved": long_enough}
    team = TeamAgent([grow], iterate_on="rows", reflection=reflection)
    assert await team.ainvoke({"rows": [{"strand": "a"}, {"strand": "b"}]}) == {
        "rows": [{"rope": "aaa"}, {"rope": "bbb"}]
    }


@pytest.mark.parametrize("verdict", ["false", "False", [], {}, 0, None])
async def test_an_empty_or_false_verdict_does_not_approve(verdict):
    team = TeamAgent([bump], reflection={"reviewer": lambda _: {"ok": verdict}, "is_approved": "ok"})
    assert (await failure(team, {"n": 0})).kind == "not_approved"


async def test_a_member_is_retried_and_says_so():
    attempts = []

    def flaky(_):
        attempts.append(1)
        return {"n": 1 / (len(attempts) > 2)}

    agent = FunctionAgent(flaky, retry_on_error=Retry(min_timeout=0))
    assert await agent.ainvoke({}) == {"n": 1, "$meta": {"retries": 2}}


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "both"},
        {"concurrency": 0},
        {"concurrency": 2, "iterate_with_previous_output": True},
        {"reflection": {"reviewer": bump}},
        {"reflection": {"reviewer": bump, "is_approved": "ok", "max_iterations": 0}},
        {"input_schema": {"type": "thing"}},
    ],
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(AyumiError) as error:
        TeamAgent([bump], **options)
    assert error.value.kind == "config"


async def test_text_and_progress_stream_through_nesting():
    team = TeamAgent([writes("draft", "x"), TeamAgent([writes("message", "あ", "い")], name="inner")])
    seen = await events(team, {})
    assert texts(seen) == [{"message": "あ"}, {"message": "い"}]
    assert {"progress": {"event": "agentStarted", "path": ["team", "inner", "writer"]}} in seen


async def test_a_later_steps_text_replaces_an_earlier_ones():
    team = TeamAgent([writes("message", "a", "b"), writes("message", "c", "d")], include_all_steps_output=True)
    deltas = [event["delta"] for event in await events(team, {}) if "delta" in event]
    assert deltas[2:] == [{"json": {"message": ""}}, {"text": {"message": "c"}}, {"text": {"message": "d"}}]


async def test_leaving_a_stream_stops_the_run():
    stopped = asyncio.Event()

    async def endless(_):
        try:
            yield {"delta": {"text": {"message": "a"}}}
            await asyncio.Event().wait()
        finally:
            stopped.set()

    stream = TeamAgent([endless]).astream({}, deps=Deps())
    while "delta" not in await anext(stream):
        pass
    await stream.aclose()
    assert stopped.is_set()


FIELDS = st.sampled_from("abc")
COMMON = {
    "drop": st.lists(FIELDS, max_size=1),
    "output_key": FIELDS,
    "include_input_in_output": st.booleans(),
    "retry_on_error": st.booleans(),
}
WORK = st.builds(writes, FIELDS, st.just("x"), st.text("yz", max_size=1)) | st.dictionaries(
    FIELDS, st.integers(0, 2)
).map(lambda output: lambda _: output)
TEAM_OPTIONS = COMMON | {
    "mode": st.sampled_from(ProcessMode),
    "include_all_steps_output": st.booleans(),
    "iterate_on": st.just("rows"),
    "reflection": st.just({"reviewer": writes("ok", "yes"), "is_approved": "ok"}),
}
AGENTS = st.recursive(
    st.builds(lambda work, options: FunctionAgent(work, **options), WORK, st.fixed_dictionaries({}, optional=COMMON)),
    lambda inner: st.builds(
        lambda members, options: TeamAgent(members, **options),
        st.lists(inner, min_size=1, max_size=3),
        st.fixed_dictionaries({}, optional=TEAM_OPTIONS),
    ),
    max_leaves=6,
)


@given(AGENTS)
def test_the_folded_deltas_and_the_checkpointed_graph_give_the_same_result(agent):
    with warnings.catch_warnings(action="ignore", category=AyumiWarning):
        result = asyncio.run(agent.ainvoke(rows(2)))
        assert asyncio.run(streamed(agent, rows(2))) == result
        assert asyncio.run(streamed(agent, rows(2), deps=Deps(checkpointer=InMemorySaver(), run_id="1"))) == result


@pytest.mark.parametrize("iterate_on", [None, "rows"])
async def test_an_interrupt_that_nobody_can_answer_says_where_it_works(iterate_on):
    team = TeamAgent([lambda _: interrupt("続けますか？")], iterate_on=iterate_on)
    with pytest.raises(AyumiError, match="as_node"):
        await team.ainvoke({"rows": [{}]})


async def test_a_parallel_teams_record_is_in_the_order_of_its_members():
    members = [FunctionAgent(lambda _: {}, name=name) for name in "cab"]
    result = await TeamAgent(members, mode="parallel").arun({})
    assert [call["name"] for call in result.record["calls"]] == ["c", "a", "b"]


@pytest.mark.parametrize("options", [{}, {"mode": "parallel"}, {"iterate_on": "rows"}])
async def test_members_run_in_the_graph_with_nothing_to_save(options):
    nodes = []

    def where(_):
        nodes.append(get_config()["metadata"]["langgraph_node"])
        return {}

    await TeamAgent([where, bump], **options).ainvoke({"n": 0, "rows": [{}]})
    assert nodes == ["where"]
