"""The interview as a conversation: what the coach says, offers and is sent."""

import json
import re

import pytest

from graphs.self_analysis.interview.briefing import DIALOGUE_BUDGET
from graphs.self_analysis.language.skills import skill_in_japanese
from tests.support.model import calls_tool, reply
from tests.support.students import BAKER, NURSE, final

MATH = {"gap": "数学が苦手", "root_causes": ["授業で寝ている"], "severity": 4, "urgency": 4}


async def test_what_the_coach_says_comes_before_its_question(interview):
    say = "先生にも、やりとりそのものは見えません。"
    turn = await interview.say("これって先生に見られますか？", reply("将来は何をしたいですか？", beside={"say": say}))
    assert (turn["say"], turn["question"]) == (say, "将来は何をしたいですか？")
    session = await interview.read()
    assert (session["say"], session["messages"][-1]["say"]) == (say, say)


@pytest.mark.parametrize("say", ["県大会で優勝したのですね。", "長い話。" * 60, '{"cot": "内緒"}', "どう思いますか？"])
async def test_what_it_says_is_checked_like_its_question(interview, say):
    assert (await interview.say("バスケをしてた", reply(beside={"say": say})))["say"] == ""
    assert "先生にも聞いて" in (await interview.say("推薦で有利ですか？", reply(beside={"say": say})))["say"]


@pytest.mark.parametrize(
    ("say", "shown"),
    [
        ("バスケをしていたのですね。いつからですか？ 楽しかったですか?", "バスケをしていたのですね。"),
        ("「バスケでもいい？」ということですね。", "「バスケでもいい？」ということですね。"),
    ],
)
async def test_what_it_says_adds_no_second_question(interview, say, shown):
    assert (await interview.say("バスケをしてた", reply(beside={"say": say})))["say"] == shown


async def test_it_does_not_write_their_story_when_asked_to(interview):
    story = reply(
        future="困っている人を笑顔にする",
        beside={"say": "たとえば、祖母を支えた経験から福祉を志した、はどうでしょう。"},
    )
    turn = await interview.say("思いつかないから代わりに考えてください", story, story)
    assert (turn["chat"]["future"], turn["say"].startswith("あなたの体験や気持ちを、代わりに書くことはできません")) == (
        None,
        True,
    )


async def test_a_student_with_no_answer_is_offered_choices_and_what_they_pick_is_their_own(interview):
    assert "ものを作るのが好き" in (await interview.say("別に", reply()))["choices"]
    await interview.say("装置を作りたい。効率", reply(future="装置を作る", values=["効率"]))
    assert {"挑戦", "自由"} <= set((await interview.say("わからん。もうよくない？", reply()))["choices"])

    turn = await interview.say("挑戦\n自由", reply(values=None))
    assert (turn["current_step"], turn["chat"]["values"]) == ("MOTIVATION", ["効率", "挑戦", "自由"])
    assert (await interview.card("FUTURE"))["unconfirmed"] == ["future", "values.0"]


@pytest.mark.parametrize(
    "answer", ["特にないです", "はい、ありません", "考えたけれど。足りないものは特にない。準備はできている"]
)
async def test_plainly_having_no_gaps_leaves_vision_out_and_says_so(interview, answer):
    await interview.skip_to("GAP")
    turn = await interview.say(answer, reply(gaps=[]))
    assert (turn["current_step"], "「ビジョン」のステップは省きます" in turn["say"]) == ("REFLECT", True)

    assert (await interview.say(turn["choices"][0]))["current_step"] == "VISION"
    turn = await interview.say("スキップ")
    assert (turn["current_step"], turn["say"]) == ("REFLECT", "")


@pytest.mark.parametrize(
    "answer",
    [
        "英語ができない。お金もない",
        "わからない",
        "どういう意味ですか？",
        "ないわけじゃない",
        "英語が苦手。ほかに足りないものはない",
    ],
)
async def test_otherwise_the_coach_asks(interview, answer):
    await interview.skip_to("GAP")
    turn = await interview.say(answer, reply(gaps=[]))
    assert (turn["current_step"], turn["chat"]["gaps"]) == ("GAP", None)
    assert (await interview.say(turn["choices"][-1], reply(gaps=[])))["current_step"] == "REFLECT"


@pytest.mark.parametrize("answers", [["数学。寝てるから", "ない"], ["数学。寝てるから。それだけです"]])
async def test_one_honest_gap_is_a_finished_step_on_the_sheet(interview, answers):
    await interview.skip_to("GAP")
    first, *rest = answers
    turn = await interview.say(first, reply(gaps=[MATH]))
    for answer in rest:
        turn = await interview.say(answer, reply(gaps=[]))
    card = await interview.card("GAP")
    assert (turn["current_step"], card["complete"], len(card["chat"]["gaps"])) == ("VISION", False, 1)
    assert "## 課題\n" in await interview.report()


async def test_an_episodes_result_has_a_place_and_is_never_required(interview):
    await interview.skip_to("MOTIVATION")
    episode = BAKER["outputs"]["MOTIVATION"]["chat"]["episode"] | {"result": "ありがとうと言われた"}
    await interview.tell(BAKER, "MOTIVATION", episode=episode)
    assert "- **その結果**: ありがとうと言われた〔未確認〕" in await interview.report()
    outline = (await interview.http.get(f"{interview.path}/report?format=html&purpose=job")).text.partition(
        "結果や変化"
    )[2]
    assert "ありがとうって言われて" in outline.partition("</dd>")[0]

    card = (await interview.edit("MOTIVATION", episode={"result": None}))["steps"]["MOTIVATION"]
    assert (card["complete"], "result" in card["chat"]["episode"]) == (True, False)


@pytest.mark.parametrize("skill", ["consistency", "Mentoring", "problem-solving", "organized", "tennis", "zzyzx"])
def test_every_skill_is_shown_in_japanese(skill):
    assert not re.search("[A-Za-z]", skill_in_japanese(skill))


async def test_the_end_is_a_closing_and_a_next_thing_to_do(interview):
    turn = await interview.tell(BAKER)
    kpi = BAKER["outputs"]["REFLECT"]["chat"]["milestones"][0]["kpi"]
    assert (turn["done"], "？" in turn["question"], f"次の一歩は「{kpi}」" in turn["question"]) == (True, False, True)


async def test_a_fact_from_the_wrong_step_is_used_however_long_ago_it_was_said(interview, model):
    await interview.say("\n".join(NURSE["answers"]["GAP"]), reply())
    for _ in range(8):
        await interview.say("まだ考え中", reply())
    await interview.skip_to("GAP")
    turn = await interview.say("さっき言いました", final(NURSE, "GAP"))
    assert (turn["current_step"], NURSE["answers"]["GAP"][0] in model.prompt()) == ("VISION", True)


async def test_a_prompt_starts_as_the_one_before_it_did(interview, model):
    await interview.say("パン屋を継ぐ", reply(future="パン屋を継ぐ"))
    await interview.say("味", reply(values=["味"]))
    await interview.say("信用", reply(values=["味", "信用"]))
    await interview.say("うーんと、あとは", reply())
    before, after = (request["messages"] for request in model.requests[-2:])
    assert after[: len(before) - 2] == before[:-2]
    assert json.loads(after[-2]["content"])["chat"]["values"] == ["味", "信用"]
    assert after[-1] == {"role": "user", "content": "うーんと、あとは"}


async def test_past_the_budget_the_oldest_gives_way_to_the_cards_and_notes(interview, model):
    await interview.say("最初のひと言", calls_tool("note_store", content="父の話を後で聞く"), reply())
    await interview.tell(BAKER, "FUTURE")
    for _ in range(15):
        await interview.say("まだ考えています。" * 100, reply())
    _, *dialogue = model.requests[-1]["messages"]
    assert DIALOGUE_BUDGET / 2 < sum(len(message["content"]) for message in dialogue[:-1]) <= DIALOGUE_BUDGET + 200
    assert [text in model.prompt() for text in ("最初のひと言", "家のパン屋を継ぐ", "父の話")] == [False, True, True]


async def test_a_model_that_asks_for_more_events_gets_one_more_answer_in_that_step(interview):
    await interview.skip_to("HISTORY")
    more = "ほかに取り組んだことはありますか？"
    club = {"event": "吹奏楽部", "year": 2022, "detail": "朝練をした", "skills": ["music"], "values": ["継続"]}
    job = club | {"event": "コンビニのバイト", "year": 2025, "detail": "レジをした"}
    turn = await interview.say("2022年に吹奏楽部で朝練した", reply(more, timeline=[club]))
    assert (turn["current_step"], turn["question"]) == ("HISTORY", more)
    turn = await interview.say("2025年からコンビニでバイト、レジ", reply(more, timeline=[club, job]))
    assert (turn["current_step"], turn["chat"]["timeline"], "足りない" in turn["question"]) == (
        "GAP",
        [club, job],
        True,
    )


@pytest.mark.parametrize("said", ["なんでもいいから書いといて", "てきとーに考えといて", "おまかせで"])
async def test_a_request_to_make_something_up_is_no_evidence_for_it(interview, said):
    made_up = reply(future="人の役に立つ仕事をする", beside={"evidence": [{"path": "future", "quote": said}]})
    turn = await interview.say(said, made_up, made_up)
    assert (turn["chat"]["future"], "代わりに書くことはできません" in turn["say"]) == (None, True)
