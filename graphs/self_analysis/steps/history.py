"""HISTORY: what the student has done, year by year."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from typing import Any

import regex

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.fields.entries import MOODS, Claim, Entries, Mood
from graphs.self_analysis.fields.lists import Words
from graphs.self_analysis.fields.numbers import Year
from graphs.self_analysis.fields.rules import Rule
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.plainly import year_in
from graphs.self_analysis.language.rewording import as_one_noun
from graphs.self_analysis.language.skills import skill_in_japanese
from graphs.self_analysis.language.splitting import into_lines
from graphs.self_analysis.language.words import is_english_word, is_japanese_word
from graphs.self_analysis.layout.blocks import Block, Chart, Closing, Point
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import Column, View, led_by_first
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps.future import COMMON_VALUES
from graphs.self_analysis.steps.motivation import episode

_SKILLS = {
    "listening": "聞く力",
    "communication": "伝える力",
    "teamwork": "協力する力",
    "leadership": "まとめる力",
    "planning": "計画する力",
    "persistence": "続ける力",
    "observation": "観察する力",
    "analysis": "分析する力",
    "research": "調べる力",
    "creativity": "工夫する力",
    "initiative": "行動する力",
    "teaching": "教える力",
}
_LEADING_YEAR = regex.compile(
    r"^(?:\d{4}|(?:令和|平成|[RHＲＨ])(?:\d{1,2}|元))(?:年度?+(?!から|まで|[〜～~-])[にはの]?[\s、,:：]*|[\s、,:：]+)"
)
_MOOD = Mood("そのときのやる気", "モチベーショングラフになります", named_by=["year", "event"])
_COLUMNS = {
    "year": Column("年", 13, unbroken=True),
    "event": Column("出来事", 23),
    "detail": Column("取り組んだこと", 29),
    "skills": Column("身についた力", 15),
    "values": Column("大切にしたこと", 15),
}


class _Skill(Text):
    def spell(self, value: str) -> str:
        return self.names.get(value) or skill_in_japanese(value)


class _Skills(Words):
    """The rubric wants them in English, so the student chooses them by their Japanese names."""

    is_in_their_words = False
    control = "several"

    def options(self, today: date) -> Mapping[Any, str]:
        return _SKILLS

    @cached_property
    def item(self) -> Text:
        rule = Rule(is_english_word, "英単語1語で書いてください")
        return _Skill(self.label, role=self.role, rule=rule, names=_SKILLS)

    def split(self, answer: str) -> list[str]:
        english = {name: skill for skill, name in _SKILLS.items()}
        return list(dict.fromkeys(english.get(word, word) for word in super().split(answer)))

    def refusal(self, message: str) -> str:
        return "選択肢の中から、近いものを3つまで選んでください。"


def skills_gained(cards: Cards) -> list[str]:
    timeline = STEP.saved(cards)["chat"]["timeline"] or []
    skills = [skill for event in timeline for skill in event["skills"] or []]
    return [*dict.fromkeys(_SKILLS.get(skill) or skill_in_japanese(skill) for skill in skills)]


def _event(text: str, today: date) -> Json:
    year = year_in(text, today)
    leading = _LEADING_YEAR.match(text)
    if leading and year and year_in(leading[0].rstrip("の"), today) == year:
        text = text[leading.end() :] or text
    return {"event": text, "year": year}


def _read_events(answer: str, today: date) -> list[Json]:
    return [_event(text, today) for text in into_lines(answer)]


def _claim(timeline: list[Json], index: int) -> Claim:
    """An event's title may be a summary of its detail."""
    return Claim([timeline[index]["event"], timeline[index]["detail"]])


def _copies(cards: Cards) -> list[str | None]:
    """The episode as an event: its name, and what the student did."""
    first = episode(cards)
    return [f"{first.what}（{first.when}）" if first.when else first.what, first.how] if first.what else [None, None]


def _seed(cards: Cards, today: date) -> Json:
    """The episode is the first event."""
    when = episode(cards).when
    event, detail = _copies(cards)
    return {"timeline": [{"event": event, "year": year_in(when, today), "detail": detail}]} if event and when else {}


def _chart(card: Card) -> Chart:
    """Only the student's own ratings are drawn. Without any, the grid is left for a pencil."""
    timeline = card["chat"]["timeline"]
    levels = sorted(MOODS, reverse=True)
    moods = [_MOOD.of(card, event) for event in timeline]
    points = [Point(index + 1, index, levels.index(mood)) for index, mood in enumerate(moods) if mood is not None]
    return Chart(
        "モチベーショングラフ",
        "本人がつけた、そのときのやる気" if points else "そのときのやる気の高さを書き込みましょう",
        columns=[str(event["year"] or "？") for event in timeline],
        rows=[MOODS[level] for level in levels],
        points=points,
        is_line=True,
    )


def _layout(view: View) -> Iterator[Block]:
    if view.card["chat"]["timeline"]:
        yield _chart(view.card)
        yield view.numbered("timeline", _COLUMNS)
    else:
        yield from led_by_first(view.rows("timeline"))


def _closing(card: Card) -> Closing | None:
    is_unrated = bool(card["chat"]["timeline"]) and not card.get("moods")
    return Closing("モチベーショングラフをつける") if is_unrated else None


_TIMELINE = Entries(
    "自分史",
    fields={
        "event": Text("出来事", role="anchor", ask="それは、どんな出来事でしたか？", example="文化祭の準備"),
        "year": Year(
            "年",
            ask="「{entry}」は、西暦何年のことですか？",
            hint="だいたいで大丈夫です。「去年」や「3年前」のようにも書けます。",
        ),
        "detail": Text(
            "取り組んだこと", ask="「{entry}」で、あなたは具体的に何をしましたか？", example="看板の絵をかいた"
        ),
        "skills": _Skills(
            "身についた力",
            role="label",
            least=1,
            most=3,
            ask="「{entry}」で身についた力を、3つまで選んでください。",
            choices=list(_SKILLS.values()),
        ),
        "values": Words(
            "大切にしたこと",
            role="label",
            least=1,
            most=3,
            rule=Rule(is_japanese_word, "日本語の1語で書いてください", soft=True, nearest=as_one_noun),
            ask="「{entry}」で大切にしていたことを、短い言葉で3つまで教えてください。",
            choices=COMMON_VALUES,
        ),
    },
    key="event",
    noun="出来事",
    least=1,
    oldest_first="year",
    mood=_MOOD,
    reader=_read_events,
    claim=_claim,
    asked_as="^(?!.*(?:足り|課題|苦手|不足|必要|目標)).*(?:(?:ほか|他)に|取り組んだこと|続けていること)",
    ask="これまでに取り組んだことを、「高1の夏　文化祭の準備」のように、時期と一緒に教えていただけますか？",
    more="ほかに取り組んだことがあれば時期と一緒に、なければ「ない」と送ってください。",
    hint="係や家の手伝い、趣味、続けている習慣も自分史になります。",
)

STEP = Step(
    name="HISTORY",
    order=30,
    title="自分史",
    fields={"timeline": _TIMELINE},
    prompt="self_analysis/history.md",
    opener="これまでに取り組んできたことを、時期と一緒にいくつか教えていただけますか？",
    easier="部活や係、家の手伝い、趣味の中で、しばらく続けたものはありますか？",
    leads=["部活や習い事をしていた", "係や委員をしていた", "家の手伝いをしている", "続けている趣味がある"],
    intro="次は「自分史」です。これまでの経験を、年の順に並べていきます。",
    seed=_seed,
    copies=_copies,
    minutes=8,
    layout=_layout,
    essay=[
        Contribution(Paragraph.RECORD, ["timeline.event", "timeline.detail"]),
        Contribution(Paragraph.EFFORT, ["timeline.event"]),
        Contribution(Paragraph.ACTION, ["timeline.detail"]),
    ],
    closing=_closing,
)
