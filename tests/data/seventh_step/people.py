"""PEOPLE: whom the student could turn to."""

from collections.abc import Iterator

from graphs.self_analysis.fields.entries import Entries
from graphs.self_analysis.fields.numbers import Rating
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.layout.blocks import Block
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import Column, View
from graphs.self_analysis.step import Step

_COLUMNS = {"person": Column("相手", 30), "topic": Column("聞きたいこと", 50), "ease": Column("頼みやすさ", 15)}


def _layout(view: View) -> Iterator[Block]:
    yield view.numbered("people", _COLUMNS)


_PEOPLE = Entries(
    "相談相手",
    fields={
        "person": Text("相手", role="anchor", ask="それは、だれですか？"),
        "topic": Text("聞きたいこと", limit=30, ask="「{entry}」に、何を聞いてみたいですか？"),
        "ease": Rating("頼みやすさ", high=3, ask="「{entry}」には、どのくらい頼みやすいですか？"),
    },
    key="person",
    least=1,
    ask="進路のことを相談できそうな人を教えてください。",
    more="ほかにもいれば書き、いなければ「ない」と送ってください。",
)

STEP = Step(
    name="PEOPLE",
    order=70,
    title="相談相手",
    fields={"people": _PEOPLE},
    prompt="self_analysis/people.md",
    opener="進路のことを相談できそうな人はいますか？",
    easier="最近、話を聞いてくれた人はいますか？",
    intro="続いて「相談相手」です。",
    layout=_layout,
    essay=[Contribution(Paragraph.PLAN, ["people.topic"])],
)
