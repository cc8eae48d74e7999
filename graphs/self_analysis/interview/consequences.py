"""What an answer does to the cards of other steps, and what the student is told of that."""

from typing import NamedTuple

from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.revising import saving
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.interview.correcting import Corrected
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS


class Consequences(NamedTuple):
    cards: dict[str, Card]
    corrected: list[str]
    """The steps whose cards the student should read again."""
    remarks: list[str]


def consequences(corrected: Corrected, situation: Situation) -> Consequences:
    others = [step for step in STEPS if step.name in situation.cards and step is not situation.step]
    changed = [step for step in others if step.name in corrected.cards]
    cards = dict(situation.cards)
    for step in changed:
        cards |= saving(cards, step, corrected.cards[step.name] | {"stale": False})
    remarks = [*corrected.changes]
    flagged = [step for step in others if cards[step.name]["stale"] and not situation.cards[step.name]["stale"]]
    if flagged:
        remarks.append(line("corrected", "flagged").format(titles="」「".join(step.title for step in flagged)))

    # The model may have missed a correction, or got it wrong. Code cannot reword a card, so it tells the student.
    for step in others:
        card = cards[step.name]
        retracted = _retracted(step, card, situation)
        if retracted or step in corrected.refused:
            cards[step.name] = card | {"stale": True, "unconfirmed": [*dict.fromkeys(card["unconfirmed"] + retracted)]}
            remarks.append(line("corrected", "amiss").format(title=step.title, number=STEPS.number(step)))
    return Consequences(
        cards={step.name: cards[step.name] for step in others},
        corrected=[step.name for step in changed],
        remarks=remarks,
    )


def _retracted(step: Step, card: Card, situation: Situation) -> list[str]:
    """The paths of the student's values whose words this very answer takes back."""
    paths = []
    for leaf in step.card.leaves(card["chat"]):
        phrases = situation.testimony.taken_back(leaf.value) if isinstance(leaf.value, str) else []
        if dotted(leaf.path) not in card["suggestions"] and any(phrase in situation.answer for phrase in phrases):
            paths.append(dotted(leaf.path))
    return paths
