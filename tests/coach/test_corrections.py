"""What the student takes back never returns, and any step is corrected by just saying so."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.self_analysis.language.asides import CUT, passages
from graphs.self_analysis.language.retractions import amended
from tests.support.model import reply
from tests.support.students import BAKER, NURSE, final

TO_KOBE = "将来のやつ、家じゃなくて神戸のパン屋に変えといて"


def correcting(step, path, value, quote):
    return {"corrections": [{"step": step, "path": path, "value": value, "quote": quote}]}


@pytest.mark.parametrize(
    ("messages", "phrases"),
    [
        (["中2の冬だった", "あ、中2じゃなくて中1の冬だ"], ["中2"]),
        (["毎日行った", "毎日は盛ったかも"], ["毎日"]),
        (["月20件から5件になった", "5件じゃなくて8件です"], ["5件"]),
        (["教師になりたい", "やっぱり教師はやめます"], ["教師"]),
        (["声優になりたい", "ごめんなさい、今のは冗談です"], ["声優"]),
        (["高２の夏に退院した", "あ、ごめん高1の夏だった"], ["高２"]),
        (["部員は12人です。すみません、15人でした"], ["12人"]),
        (["中1の冬に入院した", "すみません、弟は中2でした"], []),
        (["中1で始めて中3でやめた", "ごめん、中2だった"], []),
        (["ひまわり保育園に行った", "ひまわりじゃなくてたんぽぽ保育園"], ["ひまわり"]),
        (["絵本をよんだら泣きやんだ", "泣きやんだってのうそ"], ["泣きやんだ"]),
        (["絵本をよんだ", "絵本の話はなしで"], ["絵本"]),
        (["3歳の男の子がいた", "さっきの3歳の男の子じゃなくて女の子だった"], ["男の子"]),
        (["人のせいにされた", "ミスは人じゃなくて仕組みで減らせる"], []),
        (["病院に行った", "病院だけじゃなくて家でも支えたい"], []),
        (["スマホばかり見てる", "夜のスマホはやめる"], []),
        (["友達が休んだ", "それは嘘だと思った"], []),
    ],
)
def test_a_retraction_is_told_from_a_contrast_or_a_plan(messages, phrases):
    assert amended(messages).phrases == phrases


PIECES = [
    "中2",
    "毎日",
    "じゃなくて",
    "は盛った",
    "あ、",
    "。",
    "、",
    " ",
    "笑",
    "さっき言った",
    "今のはなし",
    "部活",
    "？",
    "😂",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=4))
def test_whatever_can_be_quoted_was_written_just_so(messages):
    for message, standing in zip(messages, amended(messages).messages, strict=True):
        assert all(passage in message and CUT not in passage for passage in passages(standing))


@pytest.mark.parametrize(
    ("repair", "how"), [("週5回お見舞いに行った", "週3くらい"), (None, "週3くらい"), ("毎日お見舞いに行った", None)]
)
async def test_an_older_value_is_never_restored_in_place_of_a_rejected_one(interview, repair, how):
    await interview.skip_to("MOTIVATION")
    await interview.say("毎日お見舞いに行った", reply(episode={"how": "毎日お見舞いに行った"}))
    wrong = reply(
        episode={"how": "週5回お見舞いに行った"}, beside={"evidence": [{"path": "episode.how", "quote": "週3くらい"}]}
    )
    turn = await interview.say("毎日は盛った、週3くらい", wrong, reply(episode={"how": repair}))
    assert turn["chat"]["episode"]["how"] == how


async def test_a_null_from_the_model_does_not_keep_what_was_taken_back(interview):
    await interview.say("教師になりたい", reply(future="教師になる"))
    assert (await interview.say("やっぱり教師はやめます", reply(future=None)))["chat"]["future"] is None


async def test_a_model_cannot_go_back_on_an_edit_or_a_correction(interview):
    await interview.say("大阪でパン屋を開く。味と信用", reply(future="大阪でパン屋を開く", values=["味", "信用"]))
    await interview.edit("FUTURE", future="神戸でパン屋を開く", values=["味"])
    turn = await interview.say("あと地元", reply(future="大阪でパン屋を開く", values=["味", "信用", "地元"]))
    assert (turn["chat"]["future"], turn["chat"]["values"]) == ("神戸でパン屋を開く", ["味", "地元"])

    turn = await interview.say("やっぱり信用も", reply(values=["味", "地元", "信用"]))
    assert turn["chat"]["values"] == ["味", "地元", "信用"]


async def test_an_earlier_step_is_corrected_by_saying_so(interview):
    await interview.tell(BAKER, "FUTURE", "MOTIVATION")
    await interview.post("FUTURE/confirm")
    turn = await interview.say(TO_KOBE, reply(beside=correcting("FUTURE", "future", "神戸のパン屋を継ぐ", TO_KOBE)))

    assert turn["current_step"] == "HISTORY"
    assert "「家のパン屋を継ぐ」から「神戸のパン屋を継ぐ」に直しました" in turn["say"]
    assert "「きっかけ」に、見直しの印" in turn["say"]
    steps = (await interview.read())["steps"]
    assert (steps["FUTURE"]["unconfirmed"], steps["FUTURE"]["stale"], steps["MOTIVATION"]["stale"]) == (
        ["future"],
        False,
        True,
    )
    assert "家のパン屋を継" not in await interview.report("html")

    await interview.say("合ってる")
    assert (await interview.card("FUTURE"))["unconfirmed"] == []


async def test_a_null_withdraws_an_entry_and_the_others_keep_their_standing(interview):
    await interview.tell(NURSE, "FUTURE", "MOTIVATION", "HISTORY")
    before = await interview.card("HISTORY")
    turn = await interview.say(
        "保健委員のは消して", reply(beside=correcting("history", "timeline[0]", None, "保健委員のは消して"))
    )
    after = await interview.card("HISTORY")
    assert (after["chat"]["timeline"], "消しました" in turn["say"]) == (before["chat"]["timeline"][1:], True)
    assert after["sources"]["timeline.0.event"] == before["sources"]["timeline.1.event"]


@pytest.mark.parametrize(
    ("path", "value", "quote"),
    [
        ("future", "パリでパン屋を開く", TO_KOBE),
        ("future", "神戸" * 16, TO_KOBE),
        ("future", "神戸のパン屋を継ぐ", "言っていない言葉"),
        ("future", None, None),
        ("values.9", "神戸", TO_KOBE),
        ("values", 7, TO_KOBE),
        ("dream", "神戸", TO_KOBE),
    ],
)
async def test_a_correction_that_does_not_stand_is_repaired_and_then_said_to_be_undone(interview, path, value, quote):
    await interview.tell(BAKER, "FUTURE")
    before = (await interview.card("FUTURE"))["chat"]
    wrong = reply(beside={"say": "直しておきました。"} | correcting("FUTURE", path, value, quote))
    turn = await interview.say(TO_KOBE, wrong, wrong)
    assert ((await interview.card("FUTURE"))["chat"], "corrections FUTURE" in interview.model.prompt()) == (
        before,
        True,
    )
    assert turn["say"] == "「将来像」には、言い直す前の内容が残っています。「ステップ1を直す」と送ると直せます。"


async def test_a_correction_that_the_model_misses_is_flagged(interview):
    await interview.say(
        "小児科の看護師。安心と笑顔と家族", reply(future="小児科の看護師になる", values=["安心", "笑顔", "家族"])
    )
    turn = await interview.say("さっきの、小児科じゃなくて保育園にしたい", reply())
    assert ("ステップ1を直す" in turn["say"], (await interview.card("FUTURE"))["stale"]) == (True, True)


async def test_a_correction_is_taken_after_the_end(interview):
    await interview.tell(BAKER)
    turn = await interview.say(TO_KOBE, reply(beside=correcting("FUTURE", "future", "神戸のパン屋を継ぐ", TO_KOBE)))
    assert (turn["done"], (await interview.card("FUTURE"))["chat"]["future"]) == (True, "神戸のパン屋を継ぐ")


async def test_quotes_hold_nothing_that_was_taken_back_nor_any_complaint(interview):
    await interview.tell(NURSE, "FUTURE", "MOTIVATION")
    *first, last = NURSE["answers"]["HISTORY"]
    said = "\n".join([*first, f"それも最初に言いました〜笑 {last}、てかお腹すいた"])
    await interview.say(said, final(NURSE, "HISTORY"))
    sheet = await interview.report("html") + await interview.report("json")
    assert "おばあちゃんが退院して" in sheet
    assert [words for words in ("高2の夏", "言いました", "お腹", "ごめん") if words in sheet] == []


async def test_an_event_that_comes_to_mind_later_takes_its_place_in_the_timeline(interview):
    await interview.tell(NURSE, "FUTURE", "MOTIVATION", "HISTORY")
    said = "あ、自分史に、2021年に合唱コンで伴奏したのも入れて"
    values = {"year": 2021, "detail": "伴奏をした", "event": "合唱コン"}
    corrections = [
        {"step": "HISTORY", "path": f"timeline.3.{name}", "value": v, "quote": said} for name, v in values.items()
    ]
    turn = await interview.say(said, reply(beside={"corrections": corrections}))
    first, *others = (await interview.card("HISTORY"))["chat"]["timeline"]
    assert (values.items() <= first.items(), others) == (True, NURSE["outputs"]["HISTORY"]["chat"]["timeline"])
    assert "「合唱コン」を加えました" in turn["say"]
    assert await interview.standing("HISTORY", "timeline.0.event") == "unconfirmed"


NURSERY = (
    "中2の秋、親が離婚して学校を休んでたときに保育園で3歳の男の子が泣いててほっとけなくて、"
    "となり座って絵本よんだら泣きやんだ。うれしかった。待つの大事って思った"
)
READ_ALOUD = {
    "what": "絵本を読んだら泣きやんだ",
    "when": "中2の秋",
    "where": "保育園",
    "who": "3歳の男の子",
    "why": "泣いていてほっとけなかった",
    "how": "となりに座って読んだ",
    "emotion": "うれしさ",
    "insight": "待つことが大事",
}


@pytest.fixture
async def confirmed(interview):
    await interview.skip_to("MOTIVATION")
    await interview.say(NURSERY, reply(episode=READ_ALOUD))
    await interview.post("MOTIVATION/confirm")
    return interview


async def test_the_outline_has_no_more_of_a_sentence_than_the_card_drew_on(confirmed):
    await confirmed.edit("MOTIVATION", episode={"what": "泣いている子に絵本を読んだ", "who": "5歳の女の子"})
    sheet = await confirmed.report("html")
    assert "となり座って絵本よんだ<" in sheet
    assert [words for words in ("離婚", "泣きやんだ", "男の子") if words in sheet] == []


async def test_a_value_that_is_taken_back_is_no_longer_the_students_whatever_the_model_claims(confirmed):
    turn = await confirmed.say("泣きやんだってのうそ", reply(beside={"say": "カードを直しました。"}))
    assert await confirmed.standing("MOTIVATION", "episode.what") == "unconfirmed"
    assert turn["say"].startswith("「きっかけ」には、言い直す前の内容が残っています。")


async def test_a_model_removes_nothing_that_the_student_did_not_ask_it_to(confirmed):
    said = "吹部で先輩にほめられた"
    await confirmed.say(said, reply(beside=correcting("MOTIVATION", "episode.insight", None, said)))
    assert (await confirmed.card("MOTIVATION"))["chat"]["episode"] == READ_ALOUD
