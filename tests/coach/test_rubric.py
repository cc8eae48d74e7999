import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import prompts
from graphs.core import AyumiError
from graphs.self_analysis import check_rubric
from graphs.self_analysis.language import words
from graphs.self_analysis.steps import STEPS
from graphs.self_analysis.steps.vision import uniq_score
from tests.support.students import NURSE, STUDENTS, cases

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["year", "gap", "when", "social"]), inner)
    ),
    max_leaves=8,
)


@pytest.mark.parametrize("case", cases("rubric.jsonl"), ids=lambda case: case["id"])
def test_the_rubric_names_the_field_at_fault(case):
    fields = {violation.field for violation in check_rubric(case["step"], case["chat"])}
    assert fields == (set() if case["valid"] else {case["field"]}), case["why"]


@pytest.mark.parametrize("step", STEPS.names)
def test_each_prompts_sample_passes(step):
    sample = re.search(r"```json\n(.*)\n```", prompts.read(STEPS.named(step).prompt))[1]
    chat = json.loads(sample)["chat"]
    assert check_rubric(step, chat) == []
    assert words.is_polite_sentence(chat["question"])


@pytest.mark.parametrize("step", STEPS.names)
def test_a_null_or_missing_field_is_a_violation(step):
    chat = NURSE["outputs"][step]["chat"]
    for name in chat:
        assert {v.field for v in check_rubric(step, chat | {name: None})} == {name}
        assert {v.field for v in check_rubric(step, {k: v for k, v in chat.items() if k != name})} == {name}


def test_the_students_cards_pass():
    assert not [
        v for s in STUDENTS for step, output in s["outputs"].items() for v in check_rubric(step, output["chat"])
    ]


@pytest.mark.parametrize(
    ("check", "passing", "failing"),
    [
        (
            words.is_one_noun,
            "正直 負けず嫌い 私らしさ 申し訳なさ 粘り強さ がんばり 寄り添い "
            "やる気 一期一会 居場所 おもいやり まごころ 絆 "
            "ふれあい 生きがい チャレンジ精神 思い出 前向き いのち 楽しさ 人助け あたたかさ 分かち合い こだわり 遊び心",
            "挑戦する 自由な発想 思いやりの心 挑戦と成長 挑戦、成長 楽しむ心 "
            "やさしい 諦めない 大切に 学ぶこと とても 頑張れ 続ける力",
        ),
        (
            words.is_one_word,
            "ほっとした 悔しかった びっくり わくわく ドキドキ 誇らしい "
            "情けなさ 切ない いらだち やるせなさ 恥ずかしさ 戸惑い",
            "少し不安 すごく嬉しい 嬉しくて泣いた 喜び・不安 大きな喜び "
            "心が躍る とても感動 深い感動 嬉しい気持ち 驚きや喜び",
        ),
        (
            words.is_active,
            "子どもを支えられる 海の生き物に憧れる 新しい自分に生まれる "
            "頼られる人になる 故郷を訪れる 愛される店を作りたい 殻を破れる",
            "みんなに愛されたい 仕事を任される 先生に才能を認められる "
            "周りから頼りにされます 社会に必要とされること 勉強させられる",
        ),
        (
            words.is_polite_sentence,
            "なぜですか 教えて下さい お聞かせくださいませ。 "
            "いつでしたか？（例：高1の夏。） 3.5倍になった理由は何ですか? 何でしょう？😊",
            "何？ 教えてくれる？ いいですね！なぜですか？ 理由はますます？ なぜだろうか。 そうですか、なんで？",
        ),
        (
            words.ends_in_suru_or_naru,
            "力となる 町を愛する 笑顔にする！ いじめがなくなる",
            "思いが重なる 人と異なる 背中をさする 実現します 医師になろう 貢献できる",
        ),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_awkward_wording(check, passing, failing):
    assert [text for text in passing.split() if not check(text)] == []
    assert [text for text in failing.split() if check(text)] == []


@given(st.sampled_from(STEPS.names), st.data())
def test_any_json_is_judged_without_an_exception(step, data):
    chat = NURSE["outputs"][step]["chat"]
    name = data.draw(st.sampled_from(sorted(chat)))
    assert {v.field for v in check_rubric(step, chat | {name: data.draw(JSON)})} <= {name}


def test_long_text_and_many_threads_are_no_trouble_to_the_tokenizer():
    chat = NURSE["outputs"]["FUTURE"]["chat"] | {"future": "支える\ud800" * 10_000}
    with ThreadPoolExecutor(4) as pool:
        assert {violations[0].field for violations in pool.map(check_rubric, ["FUTURE"] * 8, [chat] * 8)} == {"future"}


def test_an_unknown_step_is_named_as_such():
    with pytest.raises(AyumiError, match="FUTURE, MOTIVATION"):
        check_rubric("PAST", {})


def test_uniq_score_rises_with_the_distance_from_stock_phrases():
    assert (
        0
        == uniq_score("社会に貢献する。")
        < uniq_score("技術で社会に貢献する")
        < uniq_score("雪の日も開くパン屋になる")
        <= 1
    )
