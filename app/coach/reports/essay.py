"""An outline for a 志望理由書 or a ガクチカ, made of the student's own words and nothing else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from app.coach.reports.outline import Row, Value
from graphs.core.sessions import Session
from graphs.self_analysis.cards import card_of
from graphs.self_analysis.fields import dotted, leaves
from graphs.self_analysis.schemas import CARDS, Step
from graphs.self_analysis.testimony import excerpt

MAX_QUOTES = 6


class Purpose(NamedTuple):
    label: str
    essay: str
    paragraphs: dict[str, str]
    """Each heading, with patterns for the fields to quote under it. One with none is left for the student to write."""


PURPOSES = {
    "admission": Purpose(
        "進学（志望理由書）",
        "志望理由書",
        {
            "将来やりたいこと": "FUTURE.future VISION.vision",
            "そう思ったきっかけ": "MOTIVATION.episode.what MOTIVATION.episode.why MOTIVATION.episode.insight",
            "これまでの取り組み": "HISTORY.timeline.*.(event|detail) MOTIVATION.episode.how",
            "乗り越えたい課題": "GAP.gaps.*.gap",
            "この学校を選ぶ理由": "",
            "これからの計画": "REFLECT.milestones.*.kpi",
        },
    ),
    "job": Purpose(
        "就職（ガクチカ）",
        "ガクチカ",
        {
            "力を入れたこと": "MOTIVATION.episode.what HISTORY.timeline.*.event",
            "取り組んだ理由": "MOTIVATION.episode.why",
            "自分がしたこと": "MOTIVATION.episode.how HISTORY.timeline.*.detail",
            "結果や変化": "",
            "学んだこと": "MOTIVATION.episode.insight REFLECT.insights.*",
            "仕事への生かし方": "REFLECT.strengths.* FUTURE.future",
        },
    ),
}


def essay_outline(session: Session, purpose: str) -> list[Row]:
    words, rows, used = dict(_own_words(session)), [], set[str]()
    for number, (heading, fields) in enumerate(PURPOSES[purpose].paragraphs.items(), 1):
        found = (text for field in fields.split() for path, text in words.items() if re.fullmatch(field, path))
        fresh = [text for text in dict.fromkeys(found) if text not in used]
        quotes = [text for text in fresh if sum(text in other for other in fresh) == 1][:MAX_QUOTES]  # Not part of one.
        used.update(quotes)
        rows.append(Row(f"{number}. {heading}", [Value(text, None) for text in quotes]))
    return rows


def _own_words(session: Session) -> Iterator[tuple[str, str]]:
    """In an interview a card may hold the model's rewording, so the words behind it are quoted instead."""
    for step in Step:
        card = card_of(session.steps, step)
        for path, _, value in leaves(CARDS[step], card["chat"]):
            if session.mode == "worksheet" or value in card.get("edits", ()):
                yield f"{step}.{dotted(path)}", str(value)
            elif source := card["sources"].get(dotted(path)):
                yield f"{step}.{dotted(path)}", excerpt(source, str(value))
