"""Giving a card new values, and what that does to the steps after it."""

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS


def revised(step: Step, card: Card, chat: Json) -> Card:
    """The card with a new chat, judged afresh."""
    chat = step.content(chat)
    complete = not step.unsaid(chat)
    if complete:
        chat |= {name: [] for name, field in step.fields.items() if field.may_stay_empty and chat[name] is None}
    warnings = [violation.message for violation in step.card.check(chat) if violation.severity == "soft"]
    return card | {"chat": chat, "complete": complete, "warnings": list(dict.fromkeys(warnings))}


def saving(cards: Cards, step: Step, card: Card) -> dict[str, Card]:
    """The cards to write when `step` gets `card`: it, and the later ones that a change makes stale."""
    written = {step.name: card}
    if step.content(card["chat"]) == step.content(step.saved(cards)["chat"]):
        return written
    for later in STEPS.after(step):
        if later.name in cards and not cards[later.name]["skipped"]:
            written[later.name] = cards[later.name] | {"stale": True}
    return written
