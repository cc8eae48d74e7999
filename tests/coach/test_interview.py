import json

import pytest

from app.platform.models import configured_model
from app.platform.settings import Settings
from graphs.core import Deps
from graphs.self_analysis import SelfAnalysisAgent
from graphs.self_analysis.graph import build_graph
from graphs.self_analysis.steps.vision import uniq_score
from tests.support.model import calls_tool, reply
from tests.support.students import BAKER, NURSE, STUDENTS, Visit, final, ok

GOAL = BAKER["answers"]["FUTURE"][0]


@pytest.mark.parametrize("student", STUDENTS, ids=lambda student: student["id"])
async def test_a_student_is_interviewed_to_the_end(database, interview, model, student):
    turn = await interview.tell(student)
    assert turn["done"]

    steps = (await interview.read())["steps"]
    assert list(steps) == list(student["outputs"])
    for step, output in student["outputs"].items():
        computed = {"uniq_score": uniq_score(output["chat"]["vision"])} if step == "VISION" else {}
        closing = {"question": turn["question"]} if step == "REFLECT" else {}
        assert (steps[step]["chat"], steps[step]["complete"]) == (output["chat"] | computed | closing, True)
    answers = [answer for answers in student["answers"].values() for answer in answers]
    assert await interview.answers() == answers
    assert len(model.requests) == len(answers) + 6
    assert student["outputs"]["REFLECT"]["chat"]["summary"] in await interview.report()


async def test_the_bare_graph_keeps_results_in_the_scope_and_records_its_calls(model):
    model.script(final(BAKER, "FUTURE"))
    start = {"messages": [{"role": "user", "content": GOAL}], "session_id": "s", "next_step": None}
    state = await build_graph().ainvoke(start, context=Deps(model=configured_model(Settings())))
    assert state["values"]["self_analysis.FUTURE"]["chat"]["future"] == "家のパン屋を継ぐ"
    (call,) = state["record"]
    assert (call["name"], call["input_tokens"], call["calls"][0]["kind"]) == ("FUTURE", 200, "model")


async def test_the_coach_is_an_agent():
    agent, deps = SelfAnalysisAgent(), Deps()
    first = await agent.ainvoke({"message": "パン屋を継ぐ"}, deps=deps)
    second = await agent.ainvoke({"message": "味、信用、地元", "session_id": first["session_id"]}, deps=deps)
    assert (second["current_step"], second["done"], second["chat"]["future"]) == ("MOTIVATION", False, "パン屋を継ぐ")


async def test_the_model_is_told_what_a_begun_card_lacks(interview, model):
    await interview.say("パン屋を継ぐ", reply(future="パン屋を継ぐ", values=None))
    assert "足りない項目：" not in model.prompt()
    await interview.say("うーん", reply())
    assert "足りない項目：values。" in model.prompt()


async def test_the_draft_fills_in_and_a_null_erases_nothing(interview):
    await interview.say("うちのパン屋継ぐ", reply(future="パン屋を継ぐ", values=None))
    turn = await interview.say("味と信用", reply(future=None, values=["味", "信用"]))
    assert (turn["current_step"], turn["chat"]["future"], turn["chat"]["values"]) == (
        "FUTURE",
        "パン屋を継ぐ",
        ["味", "信用"],
    )


async def test_reasoning_is_stored_and_never_served(interview, stored):
    turn = await interview.say(GOAL, reply(cot="内緒の推論"))
    page = await interview.http.get(f"/s/{interview.id}")
    served = [str(turn), str(await interview.read()), page.text, *[await interview.report(f) for f in ("md", "json")]]
    assert "内緒の推論" in await stored()
    assert "内緒の推論" not in "".join(served)


async def test_a_hard_violation_is_repaired_once(interview, model):
    turn = await interview.say(GOAL, final(BAKER, "FUTURE", future="パン屋" * 11), final(BAKER, "FUTURE"))
    assert turn["current_step"] == "MOTIVATION"
    assert "いまは33字" in model.prompt()


@pytest.mark.parametrize("wrong", [{"future": "パン屋" * 11}, {"future": 7}, {"values": ["味"] * 4}, {"values": "味"}])
async def test_a_hard_violation_that_remains_is_left_off_the_card(interview, wrong):
    turn = await interview.say(GOAL, *[final(BAKER, "FUTURE", **wrong)] * 2)
    assert (turn["current_step"], turn["chat"][next(iter(wrong))]) == ("FUTURE", None)
    assert "きっかけ" not in turn["question"]


async def test_doubtful_wording_passes_with_a_warning_after_one_repair(interview):
    turn = await interview.say(GOAL, *[final(BAKER, "FUTURE", values=["味", "信用", "地元の人"])] * 2)
    assert turn["current_step"] == "MOTIVATION"
    assert "名詞1語" in (await interview.card("FUTURE"))["warnings"][0]


async def test_code_sorts_the_timeline(interview):
    await interview.skip_to("HISTORY")
    timeline = BAKER["outputs"]["HISTORY"]["chat"]["timeline"]
    assert (await interview.tell(BAKER, "HISTORY", timeline=timeline[::-1]))["chat"]["timeline"] == timeline


async def test_not_knowing_twice_brings_an_offer_to_skip(interview, model):
    assert "スキップ" not in (await interview.say("わからない", reply()))["question"]
    assert "スキップ" in (await interview.say("うーん、やっぱり分かりません…", reply()))["question"]
    assert "答えやすい質問" in model.prompt()
    assert (await interview.say("スキップ"))["current_step"] == "MOTIVATION"


async def test_every_step_can_be_skipped_and_shows_as_incomplete(interview):
    await interview.skip_to(None)
    assert [(card["complete"], card["skipped"]) for card in (await interview.read())["steps"].values()] == [
        (False, True)
    ] * 6
    assert (await interview.report()).count("スキップ（未完了）") == 6
    assert (await interview.say("ありがとう"))["done"]


async def test_a_correction_flags_later_steps_and_returns_to_where_the_student_was(interview):
    await interview.tell(BAKER, "FUTURE", "MOTIVATION")
    assert (await interview.post("FUTURE/reopen"))["current_step"] == "FUTURE"
    assert (await interview.say("ちょっと直したい", reply()))["current_step"] == "FUTURE"
    assert not (await interview.card("MOTIVATION"))["stale"]

    turn = await interview.say("味じゃなくて挑戦", final(BAKER, "FUTURE", values=["挑戦", "信用", "地元"]))
    assert (turn["current_step"], turn["chat"]["values"][0]) == ("HISTORY", "挑戦")
    assert "時期と一緒に" in turn["question"]
    assert (await interview.card("MOTIVATION"))["stale"]
    assert "見直しが必要" in await interview.report()

    await interview.post("MOTIVATION/reopen")
    card = (await interview.post("MOTIVATION/skip"))["steps"]["MOTIVATION"]
    assert (card["complete"], card["stale"]) == (True, False)


async def test_gaps_found_later_bring_vision_back(interview):
    await interview.tell(BAKER)
    await interview.post("GAP/reopen")
    assert (await interview.tell(NURSE, "GAP"))["current_step"] == "VISION"


async def test_an_edit_is_the_students_own_word(interview):
    await interview.tell(BAKER, "FUTURE")
    edit = await interview.http.put(f"{interview.path}/steps/FUTURE", json={"chat": {"future": "神戸でパン屋を開く"}})
    assert (ok(edit)["current_step"], edit.json()["steps"]["FUTURE"]["chat"]["values"][0]) == ("MOTIVATION", "味")
    turn = await interview.say("そこで食べた", reply(episode={"where": "神戸"}))
    assert turn["chat"]["episode"]["where"] == "神戸"


async def test_notes_are_bound_to_their_session(interview, model):
    await interview.say(GOAL, calls_tool("note_store", content="父の話を後で聞く"), reply())
    await interview.say("はい", calls_tool("list_notes", step=None), reply())
    assert json.loads(model.requests[-1]["messages"][-1]["content"]) == [
        {"step": "FUTURE", "content": "父の話を後で聞く"}
    ]

    other = await Visit.begin(interview.http, model)
    await other.say("はい", calls_tool("list_notes", session_id=interview.id), reply())
    assert "父の話" not in model.prompt()
    assert GOAL not in model.prompt()
    tools = {
        tool["function"]["name"]: list(tool["function"]["parameters"]["properties"])
        for tool in model.requests[0]["tools"]
    }
    assert tools == {"note_store": ["content"], "list_notes": ["step"]}


async def test_a_model_that_only_calls_tools_is_stopped(interview, model, stored):
    model.otherwise = lambda _: calls_tool("note_store", content="また書く")
    assert (await interview.send(GOAL)).status_code == 502
    assert len(model.requests) == 4
    assert "また書く" not in await stored()


async def test_an_unchecked_reply_stays_out_of_the_graphs_message_stream(model, deps):
    model.script(final(BAKER, "FUTURE"))
    start = {"messages": [{"role": "user", "content": GOAL}]}
    assert [part async for part in build_graph().astream(start, context=deps, stream_mode="messages")] == []
    assert len(model.requests) == 1


async def test_a_label_that_the_model_cannot_get_right_never_holds_up_a_step(interview):
    await interview.skip_to("HISTORY")
    timeline = [
        event | {"skills": ["baking", "customer service"]} for event in BAKER["outputs"]["HISTORY"]["chat"]["timeline"]
    ]
    turn = await interview.say(
        "\n".join(BAKER["answers"]["HISTORY"]), *[final(BAKER, "HISTORY", timeline=timeline)] * 2
    )
    assert (turn["current_step"], turn["chat"]["timeline"][0]["skills"]) == ("GAP", ["baking"])
    assert "timeline.0.skills.1（いまは「customer service」）" in interview.model.prompt()
