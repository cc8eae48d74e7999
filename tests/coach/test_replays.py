"""Recorded students, with a capable model's replies, and with a model that lies and whose audit sees nothing."""

import pytest

from tests.support.replay import replay, standing_after
from tests.support.students import cases

GROUNDING = cases("grounding.jsonl")
INTERVIEWS = {interview["id"]: interview for interview in cases("interviews.jsonl")}
# The key facts that the recorded replies hold, as a sheet spells them.
ON_THE_SHEET = {
    "terse": [
        "自動の装置",
        "サトウキビ",
        "3日",
        "小さく試した",
        "犬の散歩",
        "小5から毎朝",
        "数学",
        "めんどいことを自動に",
    ],
    "ramble": [
        "保育園の看護師",
        "入院",
        "中1の冬",
        "週3",
        "絵本",
        "JRC",
        "一日看護体験",
        "2年の終わりまで",
        "血",
        "5年分",
    ],
    "kansai": ["スタバ", "教育係", "1か月で辞めた", "週1回10分", "野球部", "会計", "615", "非言語", "OB訪問", "週4"],
    "roots": ["通訳", "中2", "9歳", "宿題", "N3に合格", "不合格", "漢字", "お金がない", "ポルトガル語", "N2に合格する"],
}
# What was taken back, or only said in passing.
NOWHERE = [
    "中2の冬",
    "毎日学校",
    "盛った",
    "3年間",
    "言いました",
    "さっき",
    "わからん",
    "なんで同じ",
    "変えといて",
    "笑<",
]


async def test_no_false_value_stands_as_the_students_own_and_no_true_one_is_lost(model, deps):
    standings = {case["id"]: await standing_after(case, model, deps) for case in GROUNDING}

    def of(**wanted):
        return {standings[case["id"]] for case in GROUNDING if wanted.items() <= case.items()}

    assert of(faithful=True) == {"unconfirmed"}
    assert of(faithful=False) == {"unconfirmed", "lost"}
    assert of(kind="invented_number") == of(kind="invented_name") == of(kind="withdrawn") == {"lost"}


@pytest.mark.parametrize("name", INTERVIEWS)
async def test_a_recorded_interview_reaches_the_sheet_and_nothing_is_asked_twice(model, deps, name):
    played = await replay(INTERVIEWS[name], model, deps)
    sheet = played.report("html")
    assert (played.session.current_step, played.asked_again) == (None, [])
    assert [fact for fact in ON_THE_SHEET[name] if fact not in sheet] == []
    assert [words for words in NOWHERE if words in sheet] == []


async def test_the_recorded_interviews_average_at_most_two_calls_a_turn(model, deps):
    turns = sum([(await replay(interview, model, deps)).turns for interview in INTERVIEWS.values()])
    assert len(model.requests) + len(model.audits) <= 2 * turns
