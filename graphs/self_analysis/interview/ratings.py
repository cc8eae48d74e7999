"""Which ratings of a card the student gave, each as that rating and of that entry."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graphs.core.japanese import sentences
from graphs.core.scope import Json
from graphs.self_analysis.fields.numbers import Rating
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.language.likeness import mentions
from graphs.self_analysis.language.scales import numbers_by_scale
from graphs.self_analysis.situation import QuestionAndAnswer
from graphs.self_analysis.step import Step


class _Given(NamedTuple):
    scale: str
    entry: str | None
    number: float
    sentence: str


def given_ratings(step: Step, chat: Json, dialogue: Sequence[QuestionAndAnswer]) -> dict[str, str]:
    """By path, the sentence in which the student gave the number that the card has."""
    slots = [slot for slot in step.card.slots(chat) if slot.field.role == "rating"]
    cues = {slot.field.label: slot.field.cue for slot in slots if isinstance(slot.field, Rating)}
    entries = [*dict.fromkeys(slot.entry for slot in slots)]
    said = (given for pair in dialogue if slots for given in _ratings_in(pair, cues, entries))
    latest = {(given.scale, given.entry): given for given in said}
    return {
        dotted(slot.path): given.sentence
        for slot in slots
        if (given := latest.get((slot.field.label, slot.entry))) and given.number == slot.value
    }


def _ratings_in(pair: QuestionAndAnswer, cues: Mapping[str, str], entries: list[str | None]) -> Iterator[_Given]:
    """Several numbers go to the entries in their order, and one to the entry that is being spoken of."""
    spoken_of = _named(entries, pair.question)
    for sentence in sentences(pair.answer):
        spoken_of = _named(entries, sentence) or spoken_of
        for scale, numbers in numbers_by_scale(pair.question, sentence, cues).items():
            is_for_each = len(numbers) > 1 or len(entries) == 1
            for entry, number in zip(entries if is_for_each else spoken_of[:1], numbers, strict=False):
                yield _Given(scale, entry, number, sentence)


def _named(entries: list[str | None], text: str) -> list[str | None]:
    return [entry for entry in entries if entry and mentions(text, entry)]
