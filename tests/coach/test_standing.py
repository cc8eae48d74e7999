"""Nothing stands as the student's own unless they wrote it there or confirmed it."""

import io

import docx
import pytest

from graphs.self_analysis.cards.standing import with_standings
from tests.support.model import reply
from tests.support.students import BAKER, NURSE, final, ok

ALL = ["future", "values.0", "values.1", "values.2"]


async def test_a_models_values_are_unconfirmed_in_every_report_until_confirmed(database, interview):
    await interview.tell(BAKER, "FUTURE")

    async def marks():
        word = docx.Document(io.BytesIO((await interview.http.get(f"{interview.path}/report?format=docx")).content))
        return [
            "家のパン屋を継ぐ〔未確認〕" in await interview.report("md"),
            "家のパン屋を継ぐ</span><small>未確認" in await interview.report("html"),
            "家のパン屋を継ぐ〔未確認〕" in [paragraph.text for paragraph in word.paragraphs],
            ok(await interview.http.get(f"{interview.path}/report?format=json"))["steps"]["FUTURE"]["unconfirmed"]
            == ALL,
        ]

    assert await marks() == [True] * 4
    before = await interview.read()
    after = await interview.post("FUTURE/confirm")
    assert await marks() == [False] * 4
    assert (after["question"], after["messages"]) == (before["question"], before["messages"])


async def test_confirming_leaves_a_suggestion_a_suggestion(interview):
    await interview.skip_to("GAP")
    await interview.tell(NURSE, "GAP")
    card = (await interview.post("GAP/confirm"))["steps"]["GAP"]
    assert (card["unconfirmed"], "gaps.0.severity" in card["suggestions"]) == ([], True)


async def test_what_a_model_changes_is_unconfirmed_again_and_the_rest_stays_own(interview):
    await interview.tell(BAKER, "FUTURE")
    await interview.post("FUTURE/confirm")
    await interview.post("FUTURE/reopen")
    await interview.say("味じゃなくて挑戦", final(BAKER, "FUTURE", values=["信用", "地元", "挑戦"]))
    assert (await interview.card("FUTURE"))["unconfirmed"] == ["values.2"]


async def test_a_new_entry_does_not_borrow_the_standing_of_another(interview):
    await interview.skip_to("GAP")
    first = {"gap": "数学が苦手", "root_causes": ["練習不足"], "severity": 4, "urgency": 4}
    await interview.edit("GAP", gaps=[first])
    await interview.say("あと英語も苦手", reply(gaps=[first | {"gap": "英語が苦手"}, first]))
    paths = ["gaps.0.severity", "gaps.0.root_causes.0", "gaps.1.severity", "gaps.1.root_causes.0"]
    assert [await interview.standing("GAP", path) for path in paths] == ["suggested", "unconfirmed", "own", "own"]


async def test_an_edit_makes_only_what_it_changes_the_students_own(interview):
    await interview.tell(BAKER, "FUTURE")
    session = await interview.edit("FUTURE", future="神戸でパン屋を開く", values=["味", "信用", "地元"])
    assert session["steps"]["FUTURE"]["unconfirmed"] == ALL[1:]


async def test_all_of_a_worksheet_is_the_students_own(worksheet):
    await worksheet.fill("パン屋を継ぐ", "味、信用、地元")
    assert (await worksheet.card("FUTURE"))["unconfirmed"] == []


async def test_a_student_with_no_buttons_confirms_or_mends_by_saying_so(interview, model):
    question = (await interview.tell(BAKER, "FUTURE"))["question"]
    turn = await interview.say("合ってます！")
    assert (turn["question"], turn["current_step"]) == (question, "MOTIVATION")
    assert (await interview.card("FUTURE"))["unconfirmed"] == []

    await interview.tell(BAKER, "MOTIVATION")
    assert (await interview.say("直す"))["current_step"] == "MOTIVATION"
    assert "まだ進んでいません" in (await interview.say("ステップ６を直したい"))["say"]
    await interview.say("ステップ2は合ってる")
    assert (await interview.card("MOTIVATION"))["unconfirmed"] == []


async def test_agreeing_with_the_models_question_confirms_no_card(interview):
    await interview.tell(BAKER, "FUTURE", question="きっかけは家の手伝い、ということで合っていますか？")
    await interview.say("うん合ってる", reply())
    assert (await interview.card("FUTURE"))["unconfirmed"] == ALL


async def test_agreeing_confirms_nothing_when_no_card_has_been_read_back(interview):
    await interview.say("パン屋を継ぐ", reply(future="パン屋を継ぐ"))
    await interview.say("合ってる", reply())
    assert await interview.standing("FUTURE", "future") == "unconfirmed"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "turns", {"content": "雪の日"}),
        ("POST", "steps/FUTURE/confirm", {}),
        ("POST", "steps/MOTIVATION/skip", {}),
        ("POST", "steps/FUTURE/reopen", {}),
        ("PUT", "steps/FUTURE", {"chat": {"future": "店を開く"}}),
    ],
)
async def test_nothing_is_done_to_a_session_that_the_student_has_not_seen(interview, method, path, body):
    turn = await interview.tell(BAKER, "FUTURE")
    before = await interview.read()
    assert turn["version"] == before["version"]
    response = await interview.http.request(
        method, f"{interview.path}/{path}", json=body | {"seen": turn["version"] - 1}
    )
    assert (response.status_code, await interview.read()) == (409, before)


async def test_distress_gets_help_even_from_an_outdated_page(interview):
    assert ok(await interview.http.post(f"{interview.path}/turns", json={"content": "消えたい", "seen": 0}))["paused"]


def test_a_released_card_opens_with_what_the_model_worded_unconfirmed():
    chat = {"future": "店を開く", "values": ["味", "信用", "地元"], "question": "なぜですか？"}
    cards = {"FUTURE": {"chat": chat, "suggestions": ["values.2"], "sources": {}, "edits": ["店を開く"]}}
    assert with_standings(cards, "interview")["FUTURE"]["unconfirmed"] == ["values.0", "values.1"]
    assert with_standings(cards, "worksheet")["FUTURE"]["unconfirmed"] == []


TONES = {"excitement": 6, "social": 5, "feasible": 4}
ASKING = "ワクワクするか、役に立つか、実現できそうかを、1〜7で教えていただけますか？"


@pytest.mark.parametrize(
    ("answer", "given"),
    [
        ("ワクワクは６、役に立つのは5、できそうかは4くらい", ["excitement", "social", "feasible"]),
        ("わくわく 6。やくに たつ 5。できる は… 4 かな", ["excitement", "social", "feasible"]),
        ("6、5、4で", ["excitement", "social", "feasible"]),
        ("7点満点で、ワクワクは6/7", ["excitement"]),
        ("全部5", ["social"]),
        ("どちらも4", ["feasible"]),
        ("ワクワクは5、役に立つのは6、できそうかは4", ["feasible"]),
        ("ワクワクする。バイトは週4で、6人いる", []),
    ],
)
async def test_a_rating_is_the_students_only_if_they_gave_it_as_that_rating(interview, answer, given):
    await interview.skip_to("VISION")
    await interview.say("町を元気にする", reply(ASKING, vision="町を元気にする"))
    await interview.say(answer, reply(tone_scores=TONES))
    card = await interview.card("VISION")
    assert card["unconfirmed"] == ["vision", *(f"tone_scores.{name}" for name in given)]
    assert len(card["suggestions"]) == 3 - len(given)


@pytest.mark.parametrize(
    ("answer", "given"),
    [
        ("英語の影響は4です", ["gaps.1.severity"]),
        ("影響は4と4、急ぎは2と3", ["gaps.0.severity", "gaps.1.severity", "gaps.1.urgency"]),
        ("数学はバイト週4でやる時間がない", []),
    ],
)
async def test_a_rating_belongs_to_the_entry_that_it_was_given_for(interview, answer, given):
    await interview.skip_to("GAP")
    gaps = [{"gap": name, "severity": 4, "urgency": 3} for name in ("数学が苦手", "英語が苦手")]
    await interview.say("数学と英語が苦手", reply(gaps=gaps))
    await interview.say(answer, reply(gaps=gaps))
    assert [path for path in (await interview.card("GAP"))["unconfirmed"] if not path.endswith("gap")] == given
