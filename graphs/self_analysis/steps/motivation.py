"""MOTIVATION: the one episode that the goal came from."""

from collections.abc import Iterator
from typing import NamedTuple

from graphs.self_analysis.cards.card import Cards
from graphs.self_analysis.fields.group import Group
from graphs.self_analysis.fields.rules import Rule
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.rewording import as_one_noun
from graphs.self_analysis.language.words import is_one_word
from graphs.self_analysis.layout.blocks import Block
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import View, led_by_first
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps.future import POLITE


class Episode(NamedTuple):
    """What the later steps draw on."""

    what: str | None
    when: str | None
    how: str | None
    insight: str | None


def episode(cards: Cards) -> Episode:
    told = STEP.saved(cards)["chat"]["episode"] or {}
    return Episode(told.get("what"), told.get("when"), told.get("how"), told.get("insight"))


def _layout(view: View) -> Iterator[Block]:
    return led_by_first(view.rows("episode"))


_EPISODE = Group(
    "きっかけ",
    fields={
        "what": Text(
            "出来事",
            role="anchor",
            heading="どんな場面でしたか",
            example="大雪の日に、店を開けるのを手伝った",
            ask="きっかけになったのは、どんな出来事でしたか？",
            hint="大きな出来事でなくて大丈夫です。だれかのひと言や、心に残った本や動画でもかまいません。",
        ),
        "when": Text("いつ", ask="それは、いつごろのことでしたか？", hint="「高1の夏」くらいの書き方で大丈夫です。"),
        "where": Text("どこで", ask="それは、どこでの出来事でしたか？", example="家の近くの商店街"),
        "who": Text(
            "だれと",
            may_be_none=True,
            ask="その場には、だれがいましたか？",
            hint="名前は書かず、「友だち」「自分だけ」などで大丈夫です。",
        ),
        "why": Text(
            "そのときの思い",
            heading="あなたは、どうしましたか",
            ask="そのとき、どんなことを思ったり考えたりしましたか？",
            example="待っている人をがっかりさせたくなかった",
        ),
        "how": Text(
            "自分がしたこと",
            ask="そのとき、あなた自身は何をしましたか？",
            example="朝早くから、店の前の雪かきをした",
            hint="「調べた」「話を聞いた」のような小さなことで大丈夫です。",
        ),
        "result": Text("その結果", optional=True, example="いつもの時間に店を開けられた"),
        "emotion": Text(
            "気持ち",
            rule=Rule(is_one_word, "「悔しさ」のような1語で書いてください", soft=True, nearest=as_one_noun),
            heading="何が残りましたか",
            ask="そのときの気持ちを、1語で表すと何ですか？",
            choices=["うれしさ", "悔しさ", "驚き", "安心", "憧れ", "感動", "不安", "達成感"],
        ),
        "insight": Text(
            "学んだこと",
            limit=40,
            ask="その経験から学んだことを、40字以内で教えていただけますか？",
            example="いつもどおりにあることが、人を安心させる",
            hint="その前とあとで、考え方が変わったところを探してみてください。",
        ),
    },
)

STEP = Step(
    name="MOTIVATION",
    order=20,
    title="きっかけ",
    fields={"episode": _EPISODE},
    prompt="self_analysis/motivation.md",
    opener="将来について考えるきっかけになった出来事を、一つ教えていただけますか？",
    easier="学校や家で、いまでもよく覚えている場面はありますか？",
    leads=["学校での出来事", "家族との出来事", "部活や習い事での出来事", "本や動画で見たこと"],
    question_rule=POLITE,
    intro="次は「きっかけ」です。出来事を一つ、くわしく思い出してみましょう。",
    minutes=6,
    layout=_layout,
    essay=[
        Contribution(Paragraph.ORIGIN, ["episode.what", "episode.why", "episode.insight"]),
        Contribution(Paragraph.RECORD, ["episode.how", "episode.result"], comes_last=True),
        Contribution(Paragraph.EFFORT, ["episode.what"]),
        Contribution(Paragraph.MOTIVE, ["episode.why"]),
        Contribution(Paragraph.ACTION, ["episode.how"]),
        Contribution(Paragraph.RESULT, ["episode.result"]),
        Contribution(Paragraph.LESSON, ["episode.insight"]),
    ],
)
