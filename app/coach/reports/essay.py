"""An outline for a 志望理由書 or a ガクチカ, made of the student's own words and nothing else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphs.core.sessions import Session
from graphs.self_analysis.fields.paths import dotted, without_indexes
from graphs.self_analysis.language.likeness import excerpt
from graphs.self_analysis.layout.blocks import Row, Value
from graphs.self_analysis.layout.essay import Paragraph
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS

MAX_QUOTES = 6


class Purpose(NamedTuple):
    label: str
    essay: str
    paragraphs: Sequence[Paragraph]
    """One to which no step contributes is left for the student to write."""


PURPOSES = {
    "admission": Purpose(
        "進学（志望理由書）",
        "志望理由書",
        [Paragraph.GOAL, Paragraph.ORIGIN, Paragraph.RECORD, Paragraph.CHALLENGE, Paragraph.SCHOOL, Paragraph.PLAN],
    ),
    "job": Purpose(
        "就職（ガクチカ）",
        "ガクチカ",
        [Paragraph.EFFORT, Paragraph.MOTIVE, Paragraph.ACTION, Paragraph.RESULT, Paragraph.LESSON, Paragraph.CAREER],
    ),
}


def essay_outline(session: Session, purpose: str) -> list[Row]:
    rows = []
    used: set[str] = set()
    for number, paragraph in enumerate(PURPOSES[purpose].paragraphs, 1):
        fresh = [text for text in dict.fromkeys(_offered(session, paragraph)) if text not in used]
        quotes = [text for text in fresh if not _is_part_of_another(text, fresh)][:MAX_QUOTES]
        used.update(quotes)
        rows.append(Row(f"{number}. {paragraph}", [Value(text) for text in quotes]))
    return rows


def _offered(session: Session, paragraph: Paragraph) -> Iterator[str]:
    offers = [(step, offer) for step in STEPS for offer in step.essay if offer.paragraph is paragraph]
    for step, offer in sorted(offers, key=lambda pair: pair[1].comes_last):
        yield from _own_words(session, step, offer.paths)


def _own_words(session: Session, step: Step, paths: Sequence[str]) -> Iterator[str]:
    """In an interview a card may hold the model's rewording, so the words behind it are quoted instead."""
    card = step.saved(session.steps)
    for leaf in step.card.leaves(card["chat"]):
        if dotted(without_indexes(leaf.path)) not in paths:
            continue
        is_as_typed = session.mode == "worksheet" or leaf.value in card.get("edits", ())
        source = card["sources"].get(dotted(leaf.path))
        if is_as_typed:
            yield str(leaf.value)
        elif source:
            yield excerpt(source, str(leaf.value))


def _is_part_of_another(text: str, texts: Sequence[str]) -> bool:
    return any(text in other for other in texts if other != text)
