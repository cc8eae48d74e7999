"""Giving a card new values, and what that does to the steps after it."""

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.cards.moods import with_moods_following
from graphs.self_analysis.fields.paths import put
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS


def revised(step: Step, card: Card, chat: Json) -> Card:
    """The card with a new chat, judged afresh."""
    chat = step.content(chat)
    complete = not step.unsaid(chat)
    if complete:
        chat |= {name: [] for name, field in step.fields.items() if field.may_stay_empty and chat[name] is None}
    warnings = [violation.message for violation in step.card.check(chat) if violation.severity == "soft"]
    new = card | {"chat": chat, "complete": complete, "warnings": list(dict.fromkeys(warnings))}
    return with_moods_following(step, card, new)


def saving(cards: Cards, step: Step, card: Card) -> dict[str, Card]:
    """The cards to write when `step` gets `card`: it, and the later ones that a change reaches or makes stale."""
    written = {step.name: card}
    if step.content(card["chat"]) == step.content(step.saved(cards)["chat"]):
        return written
    for later in STEPS.after(step):
        if later.name in cards and not cards[later.name]["skipped"]:
            # A copy is the student's own, so it does not take on words that are unconfirmed.
            followed = (
                cards[later.name] if card["unconfirmed"] else _with_new_copies(later, cards, {**cards, **written})
            )
            written[later.name] = followed | {"stale": True}
    return written


def _with_new_copies(step: Step, before: Cards, after: Cards) -> Card:
    card = before[step.name]
    pairs = zip(step.copies(before), step.copies(after), strict=True) if step.copies else ()
    changes = {old: new for old, new in pairs if old and new and old != new}
    chat = card["chat"]
    for leaf in step.card.leaves(card["chat"]):
        if leaf.value in changes:
            chat = put(chat, leaf.path, changes[leaf.value])
    return card if chat is card["chat"] else revised(step, card, chat)
