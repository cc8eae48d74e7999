"""Looking for each value of a card in what the student has said."""

from typing import NamedTuple

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.fields.asked import Leaf
from graphs.self_analysis.fields.entries import Claim, Entries
from graphs.self_analysis.fields.paths import Path, dotted
from graphs.self_analysis.language.testimony import Testimony
from graphs.self_analysis.language.words import comparable
from graphs.self_analysis.step import Step


class Sifted(NamedTuple):
    chat: Json
    invented: list[str]
    """The words that gave each invention away."""
    miswritten: str | None
    """A sentence of the student's whose entry was lost because the model added something to it."""

    def is_repeated_in(self, text: str) -> bool:
        return any(comparable(word) in comparable(text) for word in self.invented)


def sift(step: Step, chat: Json, saved: Json, testimony: Testimony) -> Sifted:
    """Leave out of a card what the student never gave. What is already saved has passed before."""
    known = {(leaf.path[-1], leaf.value) for leaf in step.card.leaves(saved)}
    new = [leaf for leaf in step.card.leaves(chat) if (leaf.path[-1], leaf.value) not in known]
    inventions = {leaf.path: leaf.field.inventions(leaf.value, testimony) for leaf in new}
    invented = [word for words in inventions.values() for word in words]
    dropped = {path for path, words in inventions.items() if words}

    claims = _claims_of_entries(step, chat)
    lost = (_support(claim, testimony) for path, claim in claims.items() if path in dropped)
    miswritten = next(filter(None, lost), None)

    for anchor in (leaf for leaf in new if leaf.field.role == "anchor"):
        if not _support(claims.get(anchor.path, Claim([anchor.value])), testimony):
            invented.append(anchor.value)
            dropped.add(anchor.path)
            dropped.update(leaf.path for leaf in new if _falls_with(leaf, anchor, testimony))
    return Sifted(step.card.without(chat, dropped), invented, miswritten)


def attributed(step: Step, card: Card, testimony: Testimony) -> Card:
    """The card with the student's sentence behind each value. A value that has none is a suggestion."""
    sources = {}
    suggestions = []
    unclaimed_ratings = testimony.ratings()
    for path, field, value in step.card.leaves(card["chat"]):
        if field.role == "computed":
            continue
        if field.role == "rating" and unclaimed_ratings[value] > 0:
            unclaimed_ratings[value] -= 1
            continue
        source = field.source(value, testimony)
        if source:
            sources[dotted(path)] = source
        else:
            suggestions.append(dotted(path))
    return card | {"sources": sources, "suggestions": suggestions}


def _claims_of_entries(step: Step, chat: Json) -> dict[Path, Claim]:
    """By the path of each entry's name."""
    claims = {}
    for slot in step.card.slots(chat):
        if isinstance(slot.field, Entries):
            for index in range(len(slot.value or ())):
                claims[(*slot.path, index, slot.field.key)] = slot.field.claim_of(slot.value, index)
    return claims


def _support(claim: Claim, testimony: Testimony) -> str | None:
    """The sentence in which the student told of this goal, episode or entry."""
    for text in claim.texts:
        if text and testimony.supports(text, beside=claim.beside):
            return testimony.source(text) or text
    return None


def _falls_with(leaf: Leaf, anchor: Leaf, testimony: Testimony) -> bool:
    """The details of something that never happened are not rewordings, unless the student gave them too."""
    is_detail = len(anchor.path) > 1 and leaf.path[:-1] == anchor.path[:-1]
    if not is_detail:
        return False
    return leaf.field.role != "fact" or not testimony.supports(str(leaf.value))
