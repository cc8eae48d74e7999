"""The end of an interview turn: the step is over when its card is full, and otherwise there is a next question."""

from dataclasses import replace

from graphs.self_analysis.cards.card import Card, closed
from graphs.self_analysis.cards.progress import Progress
from graphs.self_analysis.dialogue import SKIP, Ask, line
from graphs.self_analysis.fields.asked import Slot
from graphs.self_analysis.interview.grounding import Grounded
from graphs.self_analysis.language.replies import asks_for_change
from graphs.self_analysis.situation import Finish, Situation, Stay


def after_interview(grounded: Grounded, situation: Situation) -> Stay | Finish:
    return replace(_outcome(grounded, situation), notes=grounded.notes)


def _outcome(grounded: Grounded, situation: Situation) -> Stay | Finish:
    card = grounded.card
    was_complete = situation.card["complete"]
    if grounded.miswritten:
        ask = Ask(line("miswritten").format(sentence=grounded.miswritten))
        return Stay(_noting(card, {"asked_again": True}) | {"complete": was_complete}, ask)

    missing = situation.step.unsaid(card["chat"])
    if grounded.is_broken:
        card = card | {"complete": card["complete"] and was_complete}
    elif not missing and not _awaits_correction(grounded, situation):
        return Finish(closed(card), Ask(grounded.question) if grounded.question else None)
    elif _lacks_only_more_entries(missing):
        # The student is asked once. To press for more would be to have them make some up.
        if card["progress"].get("asked_for_more") or situation.whole_text:
            return Finish(closed(card))
        return Stay(_noting(card, {"asked_for_more": True}), _next_question(None, missing, situation))
    return Stay(card, _next_question(grounded.question, missing, situation))


def _awaits_correction(grounded: Grounded, situation: Situation) -> bool:
    """A reopened card is complete from the start. It closes when it has changed, or the student lets it stand."""
    has_changed = grounded.card["chat"] != situation.step.content(situation.card["chat"])
    lets_it_stand = grounded.says_all and not asks_for_change(situation.answer)
    return not (has_changed or lets_it_stand)


def _lacks_only_more_entries(missing: list[Slot]) -> bool:
    return len(missing) == 1 and missing[0].field.holds_entries and bool(missing[0].value)


def _next_question(question: str | None, missing: list[Slot], situation: Situation) -> Ask:
    if situation.stuck:
        return Ask(f"{question or situation.step.easier}\n{line('offer_skip')}", [SKIP])
    if question:
        return Ask(question)
    return Ask(missing[0].question if missing else line("say_again"))


def _noting(card: Card, progress: Progress) -> Card:
    return card | {"progress": card["progress"] | progress}
