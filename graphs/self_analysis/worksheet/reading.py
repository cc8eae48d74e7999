"""Taking a worksheet answer for what it is: a value, a pass, a choice of what to correct, or no answer."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import regex

from graphs.core.text import one_width
from graphs.self_analysis.cards.progress import start_picking, stop_picking
from graphs.self_analysis.dialogue import KEEP, MEANT, NONE, PASS, REMOVE, SKIP, Ask, line
from graphs.self_analysis.fields.asked import Slot, UnreadableError
from graphs.self_analysis.fields.paths import dotted, put
from graphs.self_analysis.language.meaning import meaning_of
from graphs.self_analysis.language.replies import is_back, is_greeting, is_none, is_pass, is_unsure
from graphs.self_analysis.language.years import grades, stated_years
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.worksheet.holding import asking_what_was_meant
from graphs.self_analysis.worksheet.page import Page


class Proposal(NamedTuple):
    """A value that the rubric has yet to see."""

    slot: Slot
    value: Any
    answer: str


@dataclass(frozen=True)
class Reading:
    page: Page
    proposal: Proposal | None = None
    ask_again: Ask | None = None
    """Set when the answer was not taken."""


def read(situation: Situation) -> Reading:
    page = Page.of(situation.step, situation.cards, situation.today)
    answer = situation.answer
    if answer == MEANT:
        answer = page.progress.get("held", KEEP)
    if is_back(answer):
        page = replace(page, progress=start_picking(page.progress))
        return Reading(page, ask_again=page.ask())
    if is_greeting(answer):
        return Reading(page, ask_again=page.ask())
    slot = page.in_question
    if slot and answer == KEEP:
        return Reading(page, ask_again=page.ask())
    if is_unsure(answer):
        if not (slot and slot.field.may_stay_empty):
            return _hinted(page, stuck=situation.stuck)
        answer = NONE
    if slot is None:
        return _pick(page, answer)
    return _answer(replace(page, progress=stop_picking(page.progress)), slot, answer)


def refused(page: Page, reason: str) -> Reading:
    return Reading(page, ask_again=page.ask().after(reason))


def _hinted(page: Page, *, stuck: bool) -> Reading:
    ask = page.ask()
    if stuck:
        ask = Ask(f"{ask.question}\n{line('offer_pass')}", [*ask.choices, PASS, SKIP], ask.multiple)
    return Reading(page, ask_again=ask.after(page.hint))


def _pick(page: Page, answer: str) -> Reading:
    picked = _picked(page.correctable, answer)
    if picked:
        page = page.noting({"target": dotted(picked.path)})
    elif answer != KEEP and not is_none(answer):
        return refused(page, line("unreadable", "option"))
    if page.step.saved(page.cards)["complete"]:  # Then the correction is all that there is to ask about.
        page = page.noting({"passed": [dotted(slot.path) for slot in page.slots]})
    return Reading(replace(page, progress=stop_picking(page.progress)))


def _picked(slots: list[Slot], answer: str) -> Slot | None:
    number = regex.match(r"[0-9]{1,4}", one_width(answer))
    if number:
        return dict(enumerate(slots, 1)).get(int(number[0]))
    return next((slot for slot in slots if slot.field.label == answer), None)


def _answer(page: Page, slot: Slot, answer: str) -> Reading:
    if page.needs_grade(slot) and not stated_years(answer):
        return _grade(page, answer)
    if is_pass(answer) or (slot.field.holds_entries and is_none(answer)):
        return _pass(page, slot, answer)
    if answer == REMOVE:
        return _remove(page, slot)
    if is_none(answer) and not slot.field.takes_none:
        return refused(page, f"{page.hint}\n{line('offer_pass')}")
    try:
        proposal = Proposal(slot, slot.field.read(answer, slot, page.known), answer)
    except UnreadableError as error:
        meaning = meaning_of(answer)
        if meaning in ("back", "skip"):
            return Reading(page, ask_again=asking_what_was_meant(meaning, slot, page, can_be_kept=False))
        return refused(page, str(error))
    return Reading(page, proposal)


def _grade(page: Page, answer: str) -> Reading:
    named = grades(answer)
    if named:
        return Reading(page.noting({"grade": named[0]}))
    if answer == line("grade", "choices")[-1]:
        return Reading(page.noting({"grade": None}))
    return refused(page, line("unreadable", "option"))


def _pass(page: Page, slot: Slot, answer: str) -> Reading:
    left = page.slots if slot.field.heads_card else [slot]
    passed = [*page.passed_except(slot), *(dotted(each.path) for each in left)]
    says_there_are_none = slot.value is None and is_none(answer) and slot.field.is_filled([])
    chat = put(page.chat, slot.path, []) if says_there_are_none else page.chat
    return Reading(page.settled(chat, passed))


def _remove(page: Page, slot: Slot) -> Reading:
    if not slot.names_entry:
        return refused(page, line("unreadable", "remove"))
    # The entries after it move up, so the paths that were passed no longer hold.
    return Reading(page.settled(page.step.card.without(page.chat, [slot.path]), passed=[]))
