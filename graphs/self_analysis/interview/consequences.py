"""What an answer does to the cards of other steps, and what the student is told of that."""

from typing import NamedTuple

from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.revising import saving
from graphs.self_analysis.dialogue import line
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
    amiss = [step for step in others if step in corrected.refused or _holds_a_retraction(step, cards, situation)]
    for step in amiss:
        cards[step.name] = cards[step.name] | {"stale": True}
        remarks.append(line("corrected", "amiss").format(title=step.title, number=STEPS.number(step)))
    return Consequences(
        cards={step.name: cards[step.name] for step in others},
        corrected=[step.name for step in changed],
        remarks=remarks,
    )


def _holds_a_retraction(step: Step, cards: dict[str, Card], situation: Situation) -> bool:
    """Whether a card has words that this very answer takes back."""
    texts = (leaf.value for leaf in step.card.leaves(cards[step.name]["chat"]) if isinstance(leaf.value, str))
    return any(phrase in situation.answer for text in texts for phrase in situation.testimony.taken_back(text))
