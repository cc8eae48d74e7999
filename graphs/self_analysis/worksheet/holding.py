"""Holding back a reply that seems to be no answer, until the student says what they meant."""

import math

import regex

from graphs.core.text import length
from graphs.self_analysis.dialogue import BACK, MEANT, NONE, PASS, SKIP, Ask, line
from graphs.self_analysis.fields.asked import Slot
from graphs.self_analysis.fields.lists import Texts
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.meaning import Meaning, meaning_of
from graphs.self_analysis.language.replies import is_none, is_unsure
from graphs.self_analysis.worksheet.page import Page

_OWNS_UP = regex.compile(
    r"(?:あっ?、?|ごめん、?)?(?:ちがう|違う|ちがった|違った|ちゃう|間違えた|まちがえた|訂正)[、。！!\s]"
)
_REPLACES = regex.compile(r"(?:あっ?、)?(?:さっきの)?(.{2,20}?)(?:じゃなくて|ではなく)")


def meaning_here(answer: str, slot: Slot, page: Page) -> Meaning:
    """What is on offer, what has been held once already, and a list of the length asked for are answers."""
    on_offer = (*page.ask().choices, *page.progress.get("reworded", ()), page.progress.get("held"))
    if not slot.field.is_in_their_words or answer in on_offer or _is_a_whole_list(answer, slot):
        return "answer"
    is_too_long = isinstance(slot.field, Text) and length(answer) > (slot.field.limit or math.inf)
    if is_too_long or (slot.field.takes_none and is_none(answer)):  # The rubric speaks to these.
        return "answer"
    if _corrects_an_earlier_answer(answer, page):
        return "back"
    meaning = meaning_of(answer)
    is_a_fact = meaning == "none" and slot.field.takes_none and not slot.field.may_stay_empty  # だれもいなかった
    return "answer" if is_a_fact else meaning


def asking_what_was_meant(meaning: Meaning, slot: Slot, page: Page, *, can_be_kept: bool) -> Ask:
    may_be_none = slot.field.holds_entries or slot.field.may_stay_empty
    if meaning == "none" and not may_be_none:
        meaning = "unsure"
    ways_on = {"none": [NONE], "unsure": [NONE if may_be_none else PASS], "back": [BACK], "skip": [PASS, SKIP]}
    ask = page.ask()
    remarks = [line("held", meaning).format(hint=page.hint)]
    choices = [*ways_on.get(meaning, ()), *(() if ask.multiple else ask.choices)]
    if can_be_kept:
        remarks.append(line("held", "meant"))
        choices.append(MEANT)
    return Ask("\n".join([*remarks, ask.question]), [*dict.fromkeys(choices)])


def _corrects_an_earlier_answer(answer: str, page: Page) -> bool:
    """ちがう、中3だった, or 2023年じゃなくて2024年 where the card has 2023年."""
    replaced = _REPLACES.match(answer)
    on_the_card = (leaf.field.spell(leaf.value) for leaf in page.step.card.leaves(page.chat))
    return bool(_OWNS_UP.match(answer) or (replaced and any(replaced[1] in value for value in on_the_card)))


def _is_a_whole_list(answer: str, slot: Slot) -> bool:
    if not isinstance(slot.field, Texts) or slot.field.least < 2:
        return False
    items = slot.field.split(answer)
    return len(items) >= slot.field.least and not any(map(is_unsure, items))
