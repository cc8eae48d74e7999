"""Holding a model's draft to the student's own words: its card, its question and its notes."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from graphs.core.record import current_call
from graphs.core.scope import Json
from graphs.core.sessions import Note
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.revising import revised
from graphs.self_analysis.fields.paths import overlay
from graphs.self_analysis.fields.rules import OPTIONAL_ROLES
from graphs.self_analysis.interview.asking import Draft
from graphs.self_analysis.interview.evidence import Sifted, attributed, sift
from graphs.self_analysis.language.replies import holds_denial
from graphs.self_analysis.language.testimony import Testimony
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step

MAX_QUESTION_LENGTH = 300
_NOT_A_QUESTION = regex.compile(r"[{}]|```|\bcot\b")


@dataclass(frozen=True, kw_only=True)
class Grounded:
    card: Card
    """The saved card, with what stood of the draft laid over it."""
    question: str | None
    """The model's, if it is fit to show."""
    notes: Sequence[Note]
    miswritten: str | None
    """A sentence of the student's to ask about again, since the model's entry for it was lost."""
    says_all: bool
    """Whether the draft would be complete by itself."""
    is_broken: bool
    """Whether something that is the student's to give broke a hard rule, and was left out."""


def grounded(draft: Draft, situation: Situation) -> Grounded:
    step = situation.step
    testimony = situation.testimony
    broken = [fault for fault in draft.faults if fault.severity == "hard" and fault.field != "question"]
    offered = step.card.without(draft.reply.chat, {fault.path for fault in broken})
    sifted = sift(step, offered, situation.card["chat"], testimony)
    _record(first_try=draft.is_first_try and not draft.faults, inventions=len(set(sifted.invented)))

    accepted = _without_unsaid_none(step, sifted.chat, testimony)
    may_ask_again = not situation.card["progress"].get("asked_again") and not situation.whole_text
    miswritten = sifted.miswritten if may_ask_again else None
    chat = _laid_over(situation, accepted, keeps_lists=miswritten is not None)

    # A question that was written for a card which we did not accept would ask for the wrong thing.
    lacks_the_same = [slot.path for slot in step.unsaid(offered)] == [slot.path for slot in step.unsaid(accepted)]
    question = draft.reply.chat["question"]
    is_usable = not broken and lacks_the_same and _is_fit_to_show(question, sifted, testimony)
    return Grounded(
        card=attributed(step, revised(step, situation.card, chat), testimony),
        question=question if is_usable else None,
        notes=[note for note in _notes(draft, situation) if not sifted.is_repeated_in(note["content"])],
        miswritten=miswritten,
        says_all=not step.unsaid(accepted),
        is_broken=any(fault.role not in OPTIONAL_ROLES for fault in broken),
    )


def _without_unsaid_none(step: Step, chat: Json, testimony: Testimony) -> Json:
    """Only the student can say that there are none."""
    emptied = [name for name in step.deniable if chat[name] == []]
    has_denied = not testimony.unsure and holds_denial("\n".join(testimony.here))
    return chat if has_denied else chat | dict.fromkeys(emptied)


def _laid_over(situation: Situation, accepted: Json, *, keeps_lists: bool) -> Json:
    saved = situation.step.content(situation.card["chat"])
    if situation.card["closed"]:  # A student who comes back to say that there are none withdraws them.
        saved |= {name: None for name in situation.step.deniable if accepted[name] == []}
    if keeps_lists:  # The draft's list has lost an entry, which the saved one may have.
        accepted = accepted | {name: None for name, value in saved.items() if value and isinstance(value, list)}
    chat: Json = overlay(saved, accepted)
    return chat


def _is_fit_to_show(question: str, sifted: Sifted, testimony: Testimony) -> bool:
    is_raw = len(question) > MAX_QUESTION_LENGTH or bool(_NOT_A_QUESTION.search(question))
    return not (is_raw or sifted.is_repeated_in(question) or testimony.inventions(question, advice=True))


def _notes(draft: Draft, situation: Situation) -> list[Note]:
    notes = []
    for note in draft.notes:
        inventions = situation.testimony.inventions(note["content"], advice=True)
        if all(word.isascii() for word in inventions):  # A memo may name steps and fields, which no student gave.
            notes.append(note)
    if draft.reply.cot:
        notes.append(Note(step=situation.step.name, kind="cot", content=draft.reply.cot))
    return notes


def _record(**details: int) -> None:
    """Say in the step's entry of the record how the model did."""
    call = current_call()
    if call:
        call.setdefault("details", {}).update(details)
