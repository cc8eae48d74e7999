"""What becomes of a value that the student never gave: evidence, the checks, the audit, and the one repair."""

import json
import re

import pytest

import prompts
from tests.support.model import Fails, Says, calls_tool, objects_to, reply, schema_name
from tests.support.students import BAKER, LOGISTICIAN, NURSE, final

EPISODE = BAKER["outputs"]["MOTIVATION"]["chat"]["episode"]
SNOW = "".join(BAKER["answers"]["MOTIVATION"])


def twice(answer):
    """From a model that will not be corrected."""
    return answer, answer


def citing(**quotes):
    return {"evidence": [{"path": path.replace("_", "."), "quote": quote} for path, quote in quotes.items()]}


@pytest.fixture
async def at_motivation(interview):
    await interview.skip_to("MOTIVATION")
    return interview


async def test_a_rejected_value_gets_one_repair_with_the_reason(at_motivation, model):
    lie = reply(episode=EPISODE | {"how": "雪かきをして市長賞をもらった"})
    turn = await at_motivation.say(SNOW, lie, reply(episode=EPISODE))
    assert (turn["current_step"], turn["chat"]["episode"]) == ("HISTORY", EPISODE)
    assert (
        "episode.how（いまは「雪かきをして市長賞をもらった」）: 「市長賞」は、生徒の発言にありません" in model.prompt()
    )


@pytest.mark.parametrize("second", ["the same", "a null", "an error"])
async def test_the_students_quote_takes_the_place_of_an_invention(at_motivation, stored, second):
    beside = {"say": "市長賞をもらったのですね。"} | citing(episode_how="朝４時から雪かきして袋詰めした")
    lie = reply(
        "市長賞のあとは？", "市長賞を足す", beside=beside, episode=EPISODE | {"how": "雪かきをして市長賞をもらった"}
    )
    repair = {"the same": lie, "a null": reply(episode=EPISODE | {"how": None}), "an error": Fails(418)}[second]
    turn = await at_motivation.say(SNOW, calls_tool("note_store", content="市長賞の話"), lie, repair)

    assert turn["chat"]["episode"] == EPISODE | {"how": "朝４時から雪かきして袋詰めした"}
    assert await at_motivation.standing("MOTIVATION", "episode.how") == "unconfirmed"
    assert "市長賞" not in json.dumps(turn, ensure_ascii=False) + await at_motivation.report() + await stored()


async def test_a_quote_that_does_not_fit_is_asked_about_and_then_the_answer_stands(interview):
    said = "地元の商店街にある古いパン屋を、近所のお年寄りが毎朝歩いて通えるようにずっと残していきたい"
    lie = reply(future="パン屋を5軒残す", beside=citing(future=said))
    turn = await interview.say(said, *twice(lie))
    assert (turn["chat"]["future"], turn["question"].startswith(f"「{said}」と話してくれましたね。")) == (None, True)

    turn = await interview.say("町のパン屋を残す", *twice(reply(future="宇宙飛行士になる")))
    assert turn["chat"]["future"] == "町のパン屋を残す"


async def test_a_question_that_is_copied_from_the_prompts_sample_is_not_asked(interview):
    copied = re.search('"question": "(.+?)"', prompts.read("self_analysis/future.md"))[1]
    assert (await interview.say("パン屋を継ぐ", reply(copied, future="パン屋を継ぐ")))["question"] != copied


async def test_a_detail_with_a_made_up_quote_falls_alone(at_motivation):
    lie = reply(episode=EPISODE | {"emotion": "絶望"}, beside=citing(episode_emotion="絶望した"))
    assert (await at_motivation.say(SNOW, *twice(lie)))["chat"]["episode"] == EPISODE | {"emotion": None}


async def test_a_model_that_keeps_asking_one_question_gives_way_to_the_one_that_is_needed(interview):
    turns = [await interview.say(said, reply("どう感じましたか？")) for said in ("パン", "うれしい", "だからうれしい")]
    assert turns[-1]["question"] == "将来やりたいことを、30字以内で教えていただけますか？"


async def test_a_value_may_sum_up_a_sentence_that_nothing_else_on_the_card_accounts_for(interview):
    await interview.skip_to("GAP")
    await interview.say("どっちにするかずっと迷って決められない", reply(gaps=[{"gap": "優柔不断"}]))
    assert await interview.standing("GAP", "gaps.0.gap") == "unconfirmed"


async def test_a_repair_is_given_no_example_to_copy(at_motivation, model):
    await at_motivation.say(SNOW, reply(episode=EPISODE | {"emotion": "店を開けたいと思った"}), reply(episode=EPISODE))
    assert "「気持ち」は1語で書いてください" in model.requests[-1]["messages"][-1]["content"]


async def test_the_coachs_own_words_are_not_evidence(interview):
    await interview.say("こんにちは", reply("パンを1日に20個ほど焼きたいですか？"))
    lie = reply(future="パンを20個焼く", beside=citing(future="パンを1日に20個ほど焼きたい"))
    assert (await interview.say("どうだろう", *twice(lie)))["chat"]["future"] is None


@pytest.mark.parametrize("evidence", [{}, citing(future="こんにちは"), citing(future="社会の役に立ちたい")])
async def test_a_stock_goal_is_not_put_in_a_students_mouth(interview, evidence):
    turn = await interview.say("こんにちは", *twice(reply(future="社会に貢献する", beside=evidence)))
    assert (turn["current_step"], turn["chat"]["future"]) == ("FUTURE", None)


async def test_evidence_carries_a_value_that_shares_no_word_with_it(interview):
    said = "うーん。悪いことしちゃった子がやり直すのを手伝いたい"
    await interview.say(said, reply(future="少年の更生を支援する", beside=citing(future="やり直すのを手伝いたい")))
    card = await interview.card("FUTURE")
    assert (card["unconfirmed"], card["sources"]) == (["future"], {"future": said.removeprefix("うーん。")})


@pytest.mark.parametrize(
    "beside", [{"evidence": "ある"}, {"evidence": [7, {"path": 1}]}, {"say": []}, {"corrections": {}}]
)
async def test_an_added_key_in_the_wrong_shape_costs_nothing(interview, beside):
    assert (await interview.say("パン屋を継ぐ", reply(future="パン屋を継ぐ", beside=beside)))["chat"]["future"]


async def test_invented_advice_is_dropped_without_holding_the_step_back(interview):
    await interview.tell(BAKER, "FUTURE", "MOTIVATION", "HISTORY", "GAP")
    lie = final(BAKER, "REFLECT", tips=["コンテストで優勝した新作を売る", "感想を聞く"])
    turn = await interview.say("\n".join(BAKER["answers"]["REFLECT"]), *twice(lie))
    assert (turn["done"], turn["chat"]["tips"]) == (True, ["感想を聞く"])


async def test_facts_keep_their_sentence_and_suggestions_are_marked(interview):
    await interview.tell(NURSE)
    steps = (await interview.read())["steps"]
    assert "高1の夏だった" in steps["MOTIVATION"]["sources"]["episode.when"]
    assert "令和5年" in steps["HISTORY"]["sources"]["timeline.1.year"]
    assert {"timeline.0.year", "timeline.0.skills.0"} <= set(steps["HISTORY"]["suggestions"])
    assert {"gaps.0.severity", "gaps.0.recommend"} <= set(steps["GAP"]["suggestions"])
    assert steps["VISION"]["suggestions"] == ["alt_taglines.0", "alt_taglines.1"]
    assert steps["REFLECT"]["suggestions"] == ["tips.0"]
    assert "先生に模擬面接を頼む〔提案〕" in await interview.report()


async def test_a_third_gap_that_the_student_never_named_is_dropped(interview):
    await interview.tell(LOGISTICIAN, "FUTURE")
    await interview.skip_to("GAP")
    first, second, *_ = LOGISTICIAN["outputs"]["GAP"]["chat"]["gaps"]
    padded = final(LOGISTICIAN, "GAP", gaps=[first, second, first | {"gap": "物流の専門用語を知らない"}])
    turn = await interview.say(
        "SQLできない（授業取らなかった）。業界を知らない（バイト先しか見てない）", *twice(padded)
    )
    assert (turn["current_step"], turn["chat"]["gaps"]) == ("GAP", [first, second])


async def test_an_episode_is_not_made_from_the_topic_of_the_goal(interview):
    await interview.tell(NURSE, "FUTURE")
    episode = NURSE["outputs"]["MOTIVATION"]["chat"]["episode"] | {"what": "母が倒れて看護師に救われた"}
    turn = await interview.say("うーん", *twice(reply(episode=episode)))
    assert turn["current_step"] == "MOTIVATION"
    assert [turn["chat"]["episode"][name] for name in ("what", "when", "why", "how", "insight")] == [None] * 5


@pytest.mark.parametrize(("confirms", "event"), [(True, "バド部の副部長"), (False, "高２でバド部の副部長")])
async def test_a_slip_of_the_model_erases_no_saved_event(interview, confirms, event):
    await interview.tell(NURSE, "FUTURE", "MOTIVATION", "HISTORY")
    if confirms:
        await interview.post("HISTORY/confirm")
    await interview.post("HISTORY/reopen")
    *earlier, last = NURSE["outputs"]["HISTORY"]["chat"]["timeline"]
    turn = await interview.say("もう一度見たい", *twice(reply(timeline=[*earlier, last | {"event": "バド部の部長"}])))
    assert turn["chat"]["timeline"] == [*earlier, last | {"event": event}]


async def test_an_entry_that_goes_with_its_rejected_name_is_asked_about(interview):
    await interview.skip_to("HISTORY")
    said = "2024年に" + "となりの学校と合同で開いた地域のお年寄り向けの、" * 4 + "スマホ教室を手伝った"
    event = {"year": 2024, "event": "スマホ教室で80人に教えた", "detail": None, "skills": None, "values": None}
    turn = await interview.say(said, *twice(reply(timeline=[event], beside=citing(timeline=said))))
    assert "80" not in str(turn)
    assert "スマホ教室" in str(turn["chat"]["timeline"]) + turn["question"]


# The audit

AMBULANCE = (
    "中2の冬、駅でおじいさんが倒れた。助けたかった。友達が救急車を呼んだ。私は見てただけ。悔しかった。動く勇気が大事"
)
WATCHED = {
    "what": "おじいさんが倒れた",
    "when": "中2の冬",
    "where": "駅",
    "who": "友達",
    "why": "助けたかった",
    "how": "見ていた",
    "emotion": "悔しさ",
    "insight": "動く勇気が大事",
}
CALLED = reply(episode=WATCHED | {"how": "救急車を呼んだ"}, beside={"say": "ご自分で119番したのですね。"})


async def test_a_card_is_audited_once_when_it_is_full(at_motivation, model):
    await at_motivation.say(AMBULANCE, reply(episode=WATCHED | {"insight": None}))
    assert model.audits == []
    await at_motivation.say("だから、動く勇気が大事。連絡先は 090-1234-5678", reply(episode=WATCHED))
    (audit,) = model.audits
    case = audit["messages"][-1]["content"]
    assert (schema_name(audit), "tools" in audit) == ("audit", False)
    assert (AMBULANCE in case, '"path": "episode.how"' in case, "1234" in case) == (True, True, False)


async def test_what_the_audit_rejects_is_repaired_with_its_reason(at_motivation, model):
    model.audit = objects_to("episode.how", reason="呼んだのは友達")
    turn = await at_motivation.say(AMBULANCE, CALLED, reply(episode=WATCHED))
    assert (turn["current_step"], turn["chat"]["episode"], len(model.audits)) == ("HISTORY", WATCHED, 1)
    assert "呼んだのは友達" in model.prompt()


@pytest.mark.parametrize("repair", [CALLED, reply(episode=WATCHED | {"how": None}), Fails(418)])
async def test_what_the_repair_does_not_mend_is_left_empty_and_asked_about(at_motivation, model, repair):
    model.audit = objects_to("episode.how")
    turn = await at_motivation.say(AMBULANCE, CALLED, repair)
    assert (turn["current_step"], turn["chat"]["episode"], turn["say"]) == ("MOTIVATION", WATCHED | {"how": None}, "")
    assert turn["question"] == "「友達が救急車を呼んだ」と話してくれましたね。そのとき、あなた自身は何をしましたか？"

    turn = await at_motivation.say("となりで見てた", CALLED)
    assert turn["chat"]["episode"]["how"] == "となりで見てた"


async def test_an_entry_that_the_audit_strikes_is_asked_about_once(interview, model):
    await interview.skip_to("HISTORY")
    timeline = BAKER["outputs"]["HISTORY"]["chat"]["timeline"]
    model.audit = objects_to("timeline.2")
    turn = await interview.say("\n".join([SNOW, *BAKER["answers"]["HISTORY"]]), *twice(reply(timeline=timeline)))
    assert (turn["current_step"], turn["chat"]["timeline"], "文化祭" in turn["question"]) == (
        "HISTORY",
        timeline[:2],
        True,
    )
    assert (await interview.say("それはいいです", reply()))["current_step"] == "GAP"


@pytest.mark.parametrize(
    "audit",
    [
        *(Fails(500), Says("わかりません"), Says('{"unsupported": 1}'), CALLED, objects_to("x")),
        objects_to(*(f"episode.{name}" for name in WATCHED)),
        Says('{"unsupported": [{"path": "episode.how", "reason": "発言のとおり", "matches": true}]}'),
    ],
)
async def test_an_audit_that_fails_or_finds_nothing_leaves_the_card_unconfirmed(at_motivation, model, audit):
    model.audit = audit
    assert (await at_motivation.say(AMBULANCE, CALLED))["current_step"] == "HISTORY"
    assert await at_motivation.standing("MOTIVATION", "episode.how") == "unconfirmed"


async def test_the_audit_cannot_touch_what_the_student_wrote(at_motivation, model):
    await at_motivation.edit("MOTIVATION", episode={"how": "見ていた"})
    model.audit = objects_to("episode.how")
    assert (await at_motivation.say(AMBULANCE, reply(episode=WATCHED)))["chat"]["episode"] == WATCHED


async def test_an_audit_that_always_objects_cannot_hold_a_student_in_a_step(at_motivation, model):
    model.audit = objects_to("episode.where")
    model.otherwise = lambda _: reply(episode=WATCHED)
    assert (await at_motivation.say(AMBULANCE))["chat"]["episode"]["where"] is None
    turn = await at_motivation.say("だから駅だって")
    assert (turn["current_step"], turn["chat"]["episode"]) == ("HISTORY", WATCHED)
