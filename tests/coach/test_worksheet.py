import asyncio
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphs.core import Deps
from graphs.core.sessions import Change, MemorySessions, Session
from graphs.self_analysis import check_rubric
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.fields.asked import Known
from graphs.self_analysis.graph import build_graph
from graphs.self_analysis.steps import STEPS
from tests.support.students import WORKSHEET, Visit, cases

GRAPH = build_graph()


async def test_a_worksheet_is_completed_with_no_model(database, worksheet):
    for step, answers in WORKSHEET.items():
        assert (await worksheet.read())["current_step"] == step
        await worksheet.fill(*answers)

    session = await worksheet.read()
    assert (session["mode"], session["done"]) == ("worksheet", True)
    for step, card in session["steps"].items():
        assert [v for v in check_rubric(step, card["chat"]) if v.field != "question"] == []
        assert (card["complete"], card["suggestions"]) == (True, [])
    timeline = session["steps"]["HISTORY"]["chat"]["timeline"]
    assert [(event["year"], event["event"]) for event in timeline] == [
        (2022, "保健委員"),
        (2024, "祖母が退院した（高1の夏）"),
    ]
    assert timeline[1]["skills"] == ["persistence"]
    assert session["steps"]["REFLECT"]["chat"]["milestones"] == [{"kpi": "１か月で問題集を1冊終える", "days": 30}]
    assert "AIは使っていません" in await worksheet.report()


async def test_a_worksheet_never_calls_a_model_that_is_set(model, connect):
    visit = await Visit.begin(await connect(), mode="worksheet")
    assert (await visit.fill(*WORKSHEET["FUTURE"]))["current_step"] == "MOTIVATION"
    assert model.requests == []


async def test_a_long_answer_is_counted_and_asked_for_again(worksheet):
    turn = await worksheet.say("あ" * 29 + "👨‍👩‍👧" + "る")
    assert "いまは31字" in turn["question"]
    assert turn["chat"]["future"] is None


async def test_a_list_may_come_a_piece_at_a_time(worksheet):
    assert "あと2つ" in (await worksheet.fill("こんにちは", "パン屋を継ぐ", "味"))["question"]
    assert (await worksheet.say("①信用　②地元"))["chat"]["values"] == ["味", "信用", "地元"]


async def test_a_dictionary_never_traps_a_student(worksheet):
    assert "自分がすること" in (await worksheet.say("みんなに信頼される"))["question"]
    assert (await worksheet.say("みんなに信頼される"))["chat"]["future"] == "みんなに信頼される"
    assert (await worksheet.card("FUTURE"))["warnings"]


async def test_not_knowing_brings_a_hint_and_then_a_way_on(worksheet):
    assert "好きなこと" in (await worksheet.say("わからない"))["question"]
    turn = await worksheet.say("わかりません")
    assert turn["chat"]["future"] is None
    turn = await worksheet.fill(turn["choices"][0], "味、信用、地元")
    assert (turn["current_step"], (await worksheet.card("FUTURE"))["complete"]) == ("MOTIVATION", False)


@pytest.mark.parametrize(
    ("when", "years"), [("高2の夏", ["2025年"]), ("中3の冬", ["2023年", "2024年"]), ("高校1年の2月", ["2025年"])]
)
async def test_a_derived_year_is_offered_for_the_student_to_confirm(worksheet, when, years):
    await worksheet.skip_to("HISTORY")
    turn = await worksheet.fill(f"{when}　合唱", "高３")
    assert (turn["choices"], turn["chat"]["timeline"][0]["year"]) == (years, None)


async def test_no_gaps_skips_vision(worksheet):
    await worksheet.skip_to("GAP")
    assert (await worksheet.say("特にありません。"))["current_step"] == "REFLECT"


async def test_one_gap_is_asked_about_once_more_and_never_padded(worksheet):
    await worksheet.skip_to("GAP")
    assert "ほかにも" in (await worksheet.fill(*WORKSHEET["GAP"][:6]))["question"]
    turn = await worksheet.say("ない")
    assert (turn["current_step"], len(turn["chat"]["gaps"])) == ("VISION", 1)
    assert not (await worksheet.card("GAP"))["complete"]


@pytest.mark.parametrize("rating", ["0", "6", "3.5", "-3", "高い", "3か4"])
async def test_a_rating_out_of_range_is_asked_for_again(worksheet, rating):
    await worksheet.skip_to("GAP")
    turn = await worksheet.fill(*WORKSHEET["GAP"][:3], rating)
    assert turn["chat"]["gaps"][0]["severity"] is None
    assert "整数" in turn["question"]


async def test_one_field_of_an_earlier_step_is_corrected(worksheet):
    await worksheet.fill(*WORKSHEET["FUTURE"], "祖母が退院した")
    assert (await worksheet.post("FUTURE/reopen"))["choices"] == [
        "1. やりたいこと",
        "2. 大切にしたいこと",
        "このまま進む",
    ]
    turn = await worksheet.fill("１", "訪問看護師になる")
    assert (turn["chat"]["future"], turn["current_step"]) == ("訪問看護師になる", "MOTIVATION")
    assert "いつごろ" in turn["question"]
    assert (await worksheet.card("MOTIVATION"))["stale"]


async def test_an_entry_can_be_removed(worksheet):
    await worksheet.skip_to("GAP")
    await worksheet.fill(*WORKSHEET["GAP"][:12])
    await worksheet.post("GAP/reopen")
    assert [gap["gap"] for gap in (await worksheet.fill("1", "削除"))["chat"]["gaps"]] == ["声が小さい"]


ANSWERS = [answer for answers in WORKSHEET.values() for answer in answers]
ODD = [
    "パス",
    "削除",
    "このまま進む",
    "1",
    "2",
    "7",
    "ない",
    "わからない",
    "、",
    "{entry}",
    "9999年",
    "0日",
    "あ\nい\nう\nえ",
]
ACTIONS = st.sampled_from(ANSWERS) | st.sampled_from(ODD) | st.sampled_from(STEPS.names)


@settings(max_examples=60)
@given(st.sampled_from(STEPS.names), st.lists(ACTIONS, min_size=10, max_size=40))
def test_whatever_is_typed_a_card_never_breaks_a_hard_rule(start, actions):
    async def run():
        coach = Coach(GRAPH, Deps())
        session = await coach.start()
        while session.current_step != start:
            session = await coach.skip(session.id, session.current_step)
        for action in actions:
            if action not in STEPS.names:
                session = (await coach.answer(session.id, action)).session
            elif action in session.steps:
                session = await coach.reopen(session.id, action)
        return session

    for step, card in asyncio.run(run()).steps.items():
        hard = [v for v in check_rubric(step, card["chat"]) if v.severity == "hard"]
        assert [v for v in hard if card["complete"] or v.path != ("timeline",)] == []


async def test_a_list_that_is_being_corrected_is_asked_for_until_it_is_full(worksheet):
    await worksheet.fill(*WORKSHEET["FUTURE"])
    await worksheet.post("FUTURE/reopen")
    assert "あと2つ" in (await worksheet.fill("2", "挑戦"))["question"]
    turn = await worksheet.say("笑顔と安心")
    assert (turn["current_step"], turn["chat"]["values"]) == ("MOTIVATION", ["挑戦", "笑顔", "安心"])


@pytest.mark.parametrize("answer", ["わかんないっす", "覚えてない", "？", "戻る", "削除", "特にない"])
async def test_a_non_answer_is_not_recorded_as_the_goal(worksheet, answer):
    assert (await worksheet.say(answer))["chat"]["future"] is None


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("1ヶ月半で問題集", 45),
        ("週3日バイトする", None),
        ("2年生のうちに合格", None),
        ("３月までに英検をとる", 96),
        ("2月30日まで毎日10分", 65),
        ("12月25日までに", 365),
        ("2030年の3月まで", None),
    ],
)
def test_only_a_deadline_is_read_as_one(text, days):
    (slot,) = [slot for slot in STEPS.named("REFLECT").card.slots({}) if slot.path == ("milestones",)]
    assert slot.field.read(text, slot, Known({}, date(2026, 12, 25))) == [{"kpi": text, "days": days}]


async def test_a_word_that_was_kept_is_not_held_against_the_next(worksheet):
    assert "「安心とか」について" in (await worksheet.fill("パン屋を継ぐ", "安心とか"))["question"]
    assert (await worksheet.fill("安心とか", "信頼"))["chat"]["values"] == ["安心とか", "信頼"]


async def test_everyday_ways_of_saying_no_more_are_not_written_down(worksheet):
    await worksheet.skip_to("VISION")
    turn = await worksheet.fill("町のパン屋になる", "5", "5", "5", "思いつかない")
    assert (turn["current_step"], turn["chat"]["alt_taglines"]) == ("REFLECT", [])
    turn = await worksheet.fill("あ。い。う", "あ、い、う", "あ、い、う", "1か月で本を読む。特に経営の本", "大丈夫です")
    assert turn["chat"]["milestones"] == [{"kpi": "1か月で本を読む。特に経営の本", "days": 30}]


@pytest.mark.parametrize("case", cases("worksheets-0.1.0.jsonl"), ids=lambda case: case["id"])
async def test_a_worksheet_that_a_release_left_midway_goes_on_as_it_would_have(case, connect):
    sessions = MemorySessions()
    new = Session(id=case["id"], mode="worksheet", current_step=None)
    await sessions.commit(Deps().tenant, new, Change(**case["stored"]))
    visit = Visit(await connect(sessions=sessions), None, case)
    (await visit.http.get(f"/s/{visit.id}")).raise_for_status()
    for then in case["turns"]:
        now = await visit.say(then["answer"]) | {"answer": then["answer"]}
        now["choices"] = now["choices"][: len(then["choices"])]  # There may be more of them now.
        assert {key: now[key] for key in then} == then
