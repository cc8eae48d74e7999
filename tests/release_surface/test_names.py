"""The public names, with their arguments, methods and fields."""

import importlib
import inspect

import pytest
from langchain.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from app.coach import SelfAnalysisOrchestrator
from app.telemetry import mask
from graphs.catalog import Catalog
from graphs.core import Agent, Approval, AyumiError, AyumiWarning, Deps, Result, Retry, Scope, fold
from graphs.self_analysis import SelfAnalysisAgent, SelfAnalysisState, check_rubric
from graphs.skills import load_skill
from graphs.teams import FunctionAgent, ModelAgent, ProcessMode, Reflection, Supervisor, TeamAgent, load_agent
from tests.release_surface import replies
from tests.support.model import Says, calls_tool, reply

NAMES = {
    "app.coach": ["SelfAnalysisOrchestrator"],
    "app.telemetry": ["mask"],
    "graphs.catalog": ["Catalog"],
    "graphs.core": ["Agent", "Approval", "AyumiError", "AyumiWarning", "Deps", "Result", "Retry", "Scope", "fold"],
    "graphs.self_analysis": ["SelfAnalysisAgent", "SelfAnalysisState", "check_rubric"],
    "graphs.skills": ["load_skill"],
    "graphs.teams": [
        "FunctionAgent",
        "ModelAgent",
        "ProcessMode",
        "Reflection",
        "Supervisor",
        "TeamAgent",
        "load_agent",
    ],
}

# For each callable: the arguments that may be given by place or by name, and those given by name alone.
ARGUMENTS = [
    (SelfAnalysisOrchestrator, "", "database_url model"),
    (SelfAnalysisOrchestrator.run, "self messages session_id", ""),
    (mask, "text", ""),
    (Catalog, "folder skills", ""),
    (Agent.ainvoke, "self input", "deps"),
    (Agent.arun, "self input", "deps on_progress"),
    (Agent.astream, "self input", "deps"),
    (AyumiError, "kind message", ""),
    (Deps, "", "tenant model models checkpointer run_id workspace approve"),
    (Result, "output values record artifacts", ""),
    (Retry, "", "retries min_timeout factor randomize"),
    (fold, "result event", ""),
    (check_rubric, "step chat", ""),
    (load_skill, "path", "library"),
    (load_agent, "path", "agents"),
    (FunctionAgent, "function", ""),
    (
        ModelAgent,
        "instructions",
        "input_key skills model model_settings tool_choice tool_calls_concurrency catch_tools_error",
    ),
    (Reflection, "", "reviewer is_approved max_iterations return_last_on_max_iterations custom_error_message"),
    (Supervisor, "skills instructions", "max_calls max_tokens model model_settings"),
    (
        TeamAgent,
        "skills",
        "mode reflection iterate_on concurrency iterate_with_previous_output include_all_steps_output on_conflict",
    ),
]

OPTIONS_OF_EVERY_AGENT = {
    "name": "greeter",
    "description": "Greets.",
    "examples": ["say hello"],
    "reads": ["message"],
    "output_key": "greeting",
    "promotes": ["greeting"],
    "drop": ["draft"],
    "default_input": {"message": "Hi"},
    "input_schema": {"type": "object"},
    "output_schema": {"type": "object"},
    "include_input_in_output": True,
    "retry_on_error": Retry(retries=1, min_timeout=1, factor=1, randomize=True),
}

CALL = {"name", "kind", "started", "seconds", "input_tokens", "output_tokens", "error", "calls", "writes"}


def double(input):
    return {"n": input["n"] * 2}


@pytest.mark.parametrize(("module", "names"), NAMES.items(), ids=NAMES)
def test_each_name_is_exported_from_its_module(module, names):
    assert set(names) <= set(importlib.import_module(module).__all__)


@pytest.mark.parametrize(("function", "placed", "named"), ARGUMENTS, ids=[row[0].__qualname__ for row in ARGUMENTS])
def test_each_argument_keeps_its_name_and_place(function, placed, named):
    signature = inspect.signature(function)
    by_place = signature.bind(*placed.split(), **dict.fromkeys(named.split()))
    by_name = signature.bind(**{name: name for name in placed.split()}, **dict.fromkeys(named.split()))
    assert by_place.arguments == by_name.arguments
    assert set(named.split()) <= set(signature.parameters)


@pytest.mark.parametrize(
    ("kind", "first"), [(FunctionAgent, double), (ModelAgent, "Greet."), (TeamAgent, [double]), (Supervisor, [double])]
)
def test_every_kind_of_agent_takes_the_common_options(kind, first):
    agent = kind(first, **OPTIONS_OF_EVERY_AGENT)
    assert isinstance(agent, Agent)
    assert (agent.name, agent.description) == ("greeter", "Greets.")


def test_the_defaults_and_the_fields_of_the_types():
    deps = Deps()
    assert deps.tenant == "local"
    assert {deps.model, deps.models, deps.checkpointer, deps.run_id, deps.workspace, deps.approve} == {None}
    assert Retry() == Retry(retries=3, min_timeout=1000, factor=2, randomize=False)
    assert Reflection(reviewer=double, is_approved="ok").max_iterations == 3
    assert ProcessMode("sequential") is ProcessMode.sequential
    assert ProcessMode("parallel") is ProcessMode.parallel
    assert (ProcessMode.SEQUENTIAL, ProcessMode.PARALLEL) == ("sequential", "parallel")
    assert set(Approval.__annotations__) == {"kind", "title", "detail"}
    assert set(Scope.__annotations__) >= {"values", "record"}
    assert set(SelfAnalysisState.__annotations__) >= {"values", "record", "messages", "session_id", "next_step"}


async def test_an_agent_is_invoked_run_and_streamed():
    team = TeamAgent([double, double])
    assert await team.ainvoke({"n": 1}) == {"n": 4}

    result = await team.arun({"n": 1, "kept": True})
    assert isinstance(result, Result)
    assert (result.output, result.values, result.artifacts) == ({"n": 4}, {"n": 4, "kept": True}, {})
    assert [set(call) for call in result.record["calls"]] == [CALL, CALL]

    folded = {}
    progress = set()
    async for event in team.astream({"n": 1}):
        fold(folded, event)
        if "progress" in event:
            progress.add(event["progress"]["event"])
    assert folded == {"n": 4}
    assert progress == {"agentStarted", "agentSucceed"}


async def test_a_team_is_a_graph_and_a_node():
    team = TeamAgent([double])
    assert set(await team.graph.ainvoke({"values": {"n": 1}})) >= {"output", "values", "record"}
    own = StateGraph(Scope).add_node("team", team.as_node()).add_edge(START, "team").compile()
    assert (await own.ainvoke({"values": {"n": 1}}))["values"] == {"n": 2}


async def test_a_team_with_a_checkpointer_and_a_run_id_does_its_work_once():
    deps = Deps(checkpointer=InMemorySaver(), run_id="job-1")
    team = TeamAgent([double])
    assert await team.ainvoke({"n": 1}, deps=deps) == {"n": 2}
    assert await team.ainvoke({"n": 50}, deps=deps) == {"n": 2}


async def test_a_failure_has_a_kind_and_a_path_and_a_conflict_warns():
    with pytest.raises(AyumiError) as failure:
        await TeamAgent([double], name="team").ainvoke({})
    assert (failure.value.kind, tuple(failure.value.path)) == ("skill_failed", ("team", "double"))
    assert "KeyError" in failure.value.message
    with pytest.warns(AyumiWarning):
        await TeamAgent([double, lambda _: {"n": 0}], mode=ProcessMode.parallel).ainvoke({"n": 1})


async def test_a_catalog_names_files_and_skills_and_routes(write, tmp_path):
    file = write({"agents/sum.yaml": "type: transform\njsonata: '{\"sum\": a + b}'"})
    skill = write({"skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets.\n---\nGreet."})
    catalog = Catalog(tmp_path / "agents", tmp_path / "skills")
    assert set(catalog) >= {
        *("sum", "greet", "router", "self-analysis", "interview-questions", "plan-calendar", "error-fixer"),
        *("orchestrator", "code-reviewer", "researcher", "github-pr-reviewer", "docs-manager", "serena"),
    }
    for agent in (catalog["sum"], load_agent(file)):
        assert await agent.ainvoke({"a": 1, "b": 2}) == {"sum": 3}
    assert load_skill(skill.parent).name == "greet"
    assert set(await catalog.router.route("READMEを更新して")) == replies.DECISION


async def test_an_edit_in_the_workspace_is_approved_through_deps(model, deps, write):
    file = write({"project/a.txt": "old"})
    asked = []

    async def approve(approval):
        asked.append(approval)
        return True

    model.script(calls_tool("read_file", path="a.txt"), calls_tool("edit_file", path="a.txt", old="old", new="new"))
    model.script(Says("Fixed."))
    own = Deps(tenant="school", model=deps.model, models=deps.models, workspace=file.parent, approve=approve)
    output = await Catalog()["error-fixer"].ainvoke({"message": "Fix a.txt"}, deps=own)
    assert (output["message"], file.read_text()) == ("Fixed.", "new")
    assert [(set(approval), approval["kind"]) for approval in asked] == [({"kind", "title", "detail"}, "edit")]


async def test_the_coach_is_an_orchestrator_and_an_agent(model, tmp_path):
    model.script(reply("なぜですか？"))
    async with SelfAnalysisOrchestrator(database_url=f"sqlite:///{tmp_path}/own.db", model="other") as coach:
        state = await coach.run([{"role": "user", "content": "家のパン屋を継ぐ"}], session_id="s1")
        assert {"FUTURE", "MOTIVATION", "HISTORY", "GAP", "VISION", "REFLECT"} <= set(coach.graph.nodes)
    assert (state["session_id"], state["next_step"]) == ("s1", "FUTURE")
    assert state["messages"][-1]["content"] == "なぜですか？"
    assert "future" in state["messages"][-1]["chat"]
    assert (model.requests[0]["model"], (tmp_path / "own.db").exists()) == ("other", True)
    assert set(await SelfAnalysisAgent().ainvoke({"message": "家のパン屋を継ぐ"})) == replies.COACH_OUTPUT


async def test_the_orchestrator_takes_a_chat_model(model, deps):
    model.script(reply("なぜですか？"))
    coach = SelfAnalysisOrchestrator(model=deps.model)
    state = await coach.run([{"role": "user", "content": "家のパン屋を継ぐ"}], "s1")
    assert state["messages"][-1]["content"] == "なぜですか？"


async def test_a_model_agent_takes_a_langchain_tool(model, deps):
    asked = []

    @tool
    def stock(item: str) -> int:
        """How many of an item are on the shelf."""
        asked.append(item)
        return 12

    model.script(calls_tool("stock", item="あんパン"), Says("12個です"))
    clerk = ModelAgent("You work at a bakery.", input_key="message", skills=[stock])
    assert await clerk.ainvoke({"message": "ありますか"}, deps=Deps(model=deps.model)) == {"message": "12個です"}
    assert asked == ["あんパン"]


def test_the_rubric_and_the_mask():
    chat = {"future": "みんなに信頼される", "values": ["挑戦", "信頼", "成長"], "question": "なぜですか？"}
    [violation] = check_rubric("FUTURE", chat)
    assert (violation.field, violation.severity) == ("future", "soft")
    assert violation.message
    assert mask("電話は090-0123-4567") == "電話は[PHONE]"
