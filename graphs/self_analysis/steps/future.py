"""FUTURE: what the student wants to do, and the values behind it."""

from collections.abc import Iterator

from graphs.self_analysis.cards.card import Cards
from graphs.self_analysis.fields.lists import Words
from graphs.self_analysis.fields.rules import Rule
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.rewording import as_one_noun
from graphs.self_analysis.language.words import is_active, is_one_noun, is_polite_sentence
from graphs.self_analysis.layout.blocks import Block
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import View, led_by_first
from graphs.self_analysis.step import Step

POLITE = Rule(is_polite_sentence, "敬語の1文にしてください", soft=True)
COMMON_VALUES = ["挑戦", "成長", "思いやり", "信頼", "安心", "自由", "公平", "協力", "責任", "好奇心", "家族", "感謝"]


def goal(cards: Cards) -> str | None:
    future: str | None = STEP.saved(cards)["chat"]["future"]
    return future


def _layout(view: View) -> Iterator[Block]:
    return led_by_first(view.rows("future", "values"))


STEP = Step(
    name="FUTURE",
    order=10,
    title="将来像",
    fields={
        "future": Text(
            "やりたいこと",
            role="anchor",
            limit=30,
            rule=Rule(is_active, "「〜される」ではなく、自分がすることとして書いてください", soft=True),
            ask="将来やりたいことを、30字以内で教えていただけますか？",
            example="町の人が毎朝通うパン屋を開く",
            hint="職業が決まっていなくても大丈夫です。好きなことや、力になりたい相手を思い浮かべてみてください。",
        ),
        "values": Words(
            "大切にしたいこと",
            least=3,
            most=3,
            rule=Rule(is_one_noun, "「挑戦」のような名詞1語で書いてください", soft=True, nearest=as_one_noun),
            ask="そのときに大切にしたいことを、「挑戦」のような単語で3つ教えていただけますか？",
            more="大切にしたいことを、あと{short}つ教えていただけますか？",
            hint="うれしかったときや、許せないと感じたときを思い出すと見つかります。選択肢から選んでもかまいません。",
            choices=COMMON_VALUES,
        ),
    },
    prompt="self_analysis/future.md",
    opener="将来やってみたいことや、少し気になっていることを教えていただけますか？",
    easier="最近、時間を忘れるほど夢中になったことはありますか？",
    leads=["ものを作るのが好き", "人と話すのが好き", "体を動かすのが好き", "調べるのが好き", "人の世話をするのが好き"],
    question_rule=POLITE,
    intro="まずは「将来像」です。うまくまとまっていなくても大丈夫です。",
    minutes=3,
    layout=_layout,
    essay=[Contribution(Paragraph.GOAL, ["future"]), Contribution(Paragraph.CAREER, ["future"], comes_last=True)],
)
