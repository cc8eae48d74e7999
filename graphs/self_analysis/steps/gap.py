"""GAP: what the student lacks for their goal. With nothing lacking, VISION is left out."""

from collections.abc import Iterator

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.dialogue import NOTHING_LACKS
from graphs.self_analysis.fields.entries import Claim, Entries
from graphs.self_analysis.fields.lists import Sentences
from graphs.self_analysis.fields.numbers import Rating
from graphs.self_analysis.fields.texts import Choice, Text
from graphs.self_analysis.layout.blocks import Block, Chart, Point
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import Column, View, led_by_first
from graphs.self_analysis.step import Step

_CATEGORIES = {
    "knowledge": "知識",
    "skill": "スキル",
    "resource": "お金・時間・環境",
    "network": "人とのつながり",
    "mindset": "気持ち・考え方",
}
_COLUMNS = {
    "gap": Column("足りないこと", 20),
    "category": Column("種類", 13),
    "root_causes": Column("原因", 20),
    "severity": Column("影響", 10, unbroken=True),
    "urgency": Column("急ぎ", 10, unbroken=True),
    "recommend": Column("次の一歩", 22),
}


def gravest_first(cards: Cards) -> list[str]:
    gaps = STEP.saved(cards)["chat"]["gaps"] or []
    return [gap["gap"] for gap in sorted(gaps, key=lambda gap: gap["severity"] or 0, reverse=True)]


def has_no_gaps(cards: Cards) -> bool:
    return bool(STEP.saved(cards)["chat"]["gaps"] == [])


def _claim(gaps: list[Json], index: int) -> Claim:
    """A model that pads the list borrows its words from the gaps before."""
    before = [text for gap in gaps[:index] for text in (gap["gap"], *(gap["root_causes"] or ()))]
    return Claim([gaps[index]["gap"]], beside="\n".join(before))


def _chart(card: Card) -> Chart:
    points = []
    for index, gap in enumerate(card["chat"]["gaps"]):
        if gap["severity"] and gap["urgency"]:
            paths = {f"gaps.{index}.severity", f"gaps.{index}.urgency"}
            suggested = not paths.isdisjoint([*card["suggestions"], *card["unconfirmed"]])
            points.append(Point(index + 1, gap["urgency"] - 1, 5 - gap["severity"], suggested))
    return Chart(
        "課題の優先度",
        "右上にあるものほど、先に取り組みたい課題",
        columns=["急ぎ度 1", "2", "3", "4", "5"],
        rows=["影響 5", "4", "3", "2", "1"],
        points=points,
    )


def _layout(view: View) -> Iterator[Block]:
    if view.card["chat"]["gaps"]:
        yield _chart(view.card)
        yield view.numbered("gaps", _COLUMNS)
    else:
        yield from led_by_first(view.rows("gaps"))


_GAPS = Entries(
    "課題",
    fields={
        "gap": Text(
            "足りないこと",
            role="anchor",
            ask="足りないと感じるのは、どんなことですか？",
            example="人前で話すと、声が小さくなる",
        ),
        "category": Choice(
            "種類",
            role="label",
            names=_CATEGORIES,
            ask="「{entry}」は、知識、スキル、お金・時間・環境、人とのつながり、気持ち・考え方のどれに近いですか？",
        ),
        "root_causes": Sentences(
            "原因",
            least=1,
            most=3,
            ask="「{entry}」の原因は、何だと思いますか？",
            example="話す練習をしたことがない",
            hint="まだやっていないことや、機会がなかったことを考えてみてください。",
        ),
        "severity": Rating(
            "目標への影響",
            high=5,
            called="影響|えいきょう|深刻|重要|重大|大きさ|やばさ",
            ends=("小さい", "大きい"),
            ask="「{entry}」は、目標にどのくらい影響しますか？（1＝小さい〜5＝大きい）",
        ),
        "urgency": Rating(
            "急ぎ度",
            high=5,
            called="急[ぎぐい]|いそぎ|緊急",
            ends=("いつか", "いますぐ"),
            ask="「{entry}」には、どのくらい急いで取り組みたいですか？（1＝いつか〜5＝いますぐ）",
        ),
        "recommend": Text(
            "次の一歩",
            role="advice",
            ask="「{entry}」について、まず何から始めますか？",
            example="授業で一度、手を挙げる",
            hint="今週のうちにできる、小さなことで大丈夫です。",
        ),
    },
    key="gap",
    least=3,
    most=6,
    or_none=True,
    claim=_claim,
    asked_as="(?:ほか|他)に.*(?:足り|課題|苦手|不足)",
    ask="将来像に近づくために足りないと感じることを、一つ教えてください。なければ「ない」と送ってください。",
    more="知識、スキル、お金や時間、人とのつながり、気持ちの面で、ほかにも足りないと感じることはありますか？",
    hint="目標をかなえた人にはあって、いまの自分にはまだないものを考えてみてください。",
)

STEP = Step(
    name="GAP",
    order=40,
    title="課題",
    fields={"gaps": _GAPS},
    prompt="self_analysis/gap.md",
    opener="将来像に近づくために、いまの自分に足りないと感じることは何ですか？",
    easier="勉強のことと人との関わりでは、どちらのほうが気になりますか？",
    leads=["勉強のことが気になる", "人との関わりが気になる", "お金や時間のことが気になる", NOTHING_LACKS],
    plans_first_turn=True,
    intro="次は「課題」です。将来像と、いまの自分を比べてみましょう。",
    minutes=7,
    layout=_layout,
    essay=[Contribution(Paragraph.CHALLENGE, ["gaps.gap"])],
)
