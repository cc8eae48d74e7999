"""PlanAndExecute: the fixed plan of an ordinary turn, and a model's own."""

import json

import pytest

from tests.support.model import Fails, Says, calls_tool, reply, schema_name
from tests.support.students import BAKER, NURSE, Visit, final

LACKS = "\n".join(NURSE["answers"]["GAP"])


def finding(text):
    return Says(json.dumps({"finding": text}))


def asked_for(model):
    return [schema_name(request) for request in model.requests]


@pytest.fixture
async def at_gap(interview, model):
    """The next turn is planned by the model, and its findings are scripted like any other reply."""
    await interview.skip_to("GAP")
    model.finding = None
    return interview


async def test_an_ordinary_turn_is_one_call(interview, model):
    await interview.say("パン屋", reply())
    assert asked_for(model) == ["FUTURE"]
    assert "生徒の発言を下書きに反映し" in model.prompt()


async def test_each_step_of_a_plan_is_carried_out_and_sees_the_earlier_results(at_gap, model):
    turn = await at_gap.say(LACKS, finding("三つ挙げた"), finding("将来像と合う"), final(NURSE, "GAP"))

    assert asked_for(model) == ["plan", "finding", "finding", "GAP"]
    assert "1. 読み返す" in model.prompt(1)
    assert "2. 比べる" not in model.prompt(1)
    assert r"1. 読み返す\n→ 三つ挙げた\n2. 比べる" in model.prompt(2)
    assert r"→ 三つ挙げた\n2. 比べる\n→ 将来像と合う\n3. 尋ねる" in model.prompt(3)
    assert turn["current_step"] == "VISION"
    assert "将来像と合う" not in str(await at_gap.read())


async def test_every_step_of_a_plan_has_the_note_tools(at_gap, model, stored):
    writing = [calls_tool("note_store", content="暗記の話を後で聞く"), finding("書いた")]
    reading = [calls_tool("list_notes", step=None), finding("読んだ")]
    await at_gap.say(LACKS, *writing, *reading, reply())

    assert all(len(request["tools"]) == 2 for request in model.requests[1:])
    assert "暗記の話を後で聞く" in model.requests[4]["messages"][-1]["content"]
    assert "暗記の話を後で聞く" in await stored()


@pytest.mark.parametrize(
    ("plan", "findings"), [([f"手順{n}" for n in range(50)], 2), (["手順"], 0), ([], 0), ("手順", 0)]
)
async def test_a_plan_has_one_to_three_steps_and_serves_one_turn(interview, model, plan, findings):
    await interview.skip_to("GAP")
    model.plan = Says(json.dumps({"steps": plan}))
    await interview.say("生物", reply())
    await interview.say("暗記", reply())
    assert asked_for(model) == ["plan", *["finding"] * findings, "GAP", "GAP"]
    assert ". 手順" not in model.prompt()


async def test_planning_can_be_asked_for_on_every_turn(model, connect, monkeypatch):
    monkeypatch.setenv("AYUMI_PLANNING", "always")
    await (await Visit.begin(await connect(), model)).say("パン屋", reply())
    assert asked_for(model) == ["plan", "finding", "finding", "FUTURE"]


async def test_a_repair_is_not_planned_again(interview, model):
    await interview.skip_to("GAP")
    await interview.say(LACKS, reply(gaps="生物"), final(NURSE, "GAP"))
    assert asked_for(model) == ["plan", "finding", "finding", "GAP", "GAP"]


async def test_a_step_that_fails_is_logged_and_the_plan_goes_on(at_gap, model, caplog):
    turn = await at_gap.say(LACKS, Says("読めない返事"), finding("比べた"), final(NURSE, "GAP"))
    assert turn["current_step"] == "VISION"
    assert r"1. 読み返す\n2. 比べる\n→ 比べた" in model.prompt()
    assert "plan failed (bad_reply)" in caplog.text


async def test_findings_alone_make_no_turn(at_gap):
    response = await at_gap.send(LACKS, finding("読んだ"), finding("比べた"), Fails(418))
    assert response.status_code == 502
    assert await at_gap.answers() == []


async def test_a_providers_self_harm_filter_pauses_in_the_middle_of_a_plan(at_gap, stored):
    verdict = {"content_filter_result": {"self_harm": {"filtered": True}}}
    blocked = Fails(400, body={"error": {"code": "content_filter", "message": "Filtered.", "innererror": verdict}})
    assert (await at_gap.say("もう限界かも", finding("読んだ"), blocked))["paused"]
    assert "もう限界かも" not in await stored()


async def test_a_model_that_gives_the_card_whatever_it_is_asked_still_works(at_gap, model):
    model.otherwise = lambda _: final(BAKER, "GAP")
    assert (await at_gap.say("特にないです"))["current_step"] == "REFLECT"


async def test_a_model_with_one_reply_for_the_turn_still_works(at_gap, model):
    model.otherwise = lambda _: Fails(418)
    assert (await at_gap.say(LACKS, final(NURSE, "GAP")))["current_step"] == "VISION"
