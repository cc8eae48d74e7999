"""The choices that an interview offers to a student who has no answer, and filing the ones that they pick."""

from collections.abc import Sequence

from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.revising import revised
from graphs.self_analysis.fields.asked import Known, Slot
from graphs.self_analysis.fields.paths import dotted, put
from graphs.self_analysis.language.replies import says_nothing_lacks
from graphs.self_analysis.language.splitting import into_lines, into_words
from graphs.self_analysis.situation import Situation


def choices_for(slot: Slot, situation: Situation) -> Sequence[str]:
    """Those that can fill a slot as they are. A model may put the entries of a list in another order, so not theirs."""
    if slot.entry or slot.field.holds_entries:
        return ()
    offered = slot.field.offered(slot, Known(situation.cards, situation.today))
    return [choice for choice in offered if choice not in (slot.value or ())]


def with_choice(card: Card, situation: Situation) -> tuple[Card, Slot | None]:
    """The card with what the student has picked for the slot that was on offer. That is their own, and no model's."""
    step = situation.step
    chat = step.content(card["chat"])
    slot = next((slot for slot in step.unsaid(chat) if dotted(slot.path) == card["progress"].get("offered")), None)
    value = _picked(slot, situation) if slot else None
    if slot is None or value is None:
        return card, None
    return revised(step, card, put(chat, slot.path, value)), slot._replace(value=value)


def _picked(slot: Slot, situation: Situation) -> object:
    answer = situation.answer
    if slot.field.holds_entries:
        return [] if not slot.value and says_nothing_lacks(answer) else None
    choices = set(choices_for(slot, situation))
    picks = next((parts for parts in (into_lines(answer), into_words(answer)) if parts and {*parts} <= choices), None)
    if picks is None or (len(picks) > 1 and not slot.field.takes_several):
        return None
    if slot.field.takes_several:
        value = [*(slot.value or ()), *picks]
    else:
        value = slot.field.read(picks[0], slot, Known(situation.cards, situation.today))
    is_too_many = any(violation.severity == "hard" for violation in slot.field.check(value))
    return None if is_too_many else value
