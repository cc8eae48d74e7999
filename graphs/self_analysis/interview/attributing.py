"""Giving each value that a model has put on a card its standing, and the student's words behind it."""

from graphs.core.json_data import as_text
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.standing import carried_over, origins, wording
from graphs.self_analysis.fields.paths import dotted, value_at
from graphs.self_analysis.interview.evidence import Hearing
from graphs.self_analysis.interview.ratings import given_ratings
from graphs.self_analysis.language.retractions import is_second_thought
from graphs.self_analysis.situation import Situation


def attributed(old: Card, new: Card, hearing: Hearing, situation: Situation) -> Card:
    """An unchanged value stands as it did. A new one is unconfirmed if the student gave it, and else suggested."""
    step = hearing.step
    testimony = hearing.testimony
    # A suggestion is looked at again: the student may have given that very number since.
    kept = {path: was for path, was in origins(step, old["chat"], new["chat"]).items() if was not in old["suggestions"]}
    card = carried_over(old, new, kept)
    old_sources = {wording(leaf): old["sources"].get(dotted(leaf.path)) for leaf in step.card.leaves(old["chat"])}
    ratings = given_ratings(step, new["chat"], situation.dialogue_here)
    for leaf in step.card.leaves(new["chat"]):
        path = dotted(leaf.path)
        if path in kept or leaf.field.role == "computed":
            continue
        is_rating = leaf.field.role == "rating"
        source = ratings.get(path) if is_rating else old_sources.get(wording(leaf)) or hearing.source(leaf)
        # 協力 is a fair word for みんなで力を合わせる, though the two have no word in common.
        rewords_the_answer = leaf.field.is_told and wording(leaf) not in old_sources and bool(testimony.latest)
        if rewords_the_answer:
            source = source or testimony.latest_as_one_quote
        if source:
            card["sources"][path] = source
        card["unconfirmed" if source or rewords_the_answer else "suggestions"].append(path)
    return _with_standing_quotes(card, hearing) if is_second_thought(situation.answer) else card


def _with_standing_quotes(card: Card, hearing: Hearing) -> Card:
    """The quote for one value may hold what the student has just corrected in another."""
    sources = {}
    for leaf in hearing.step.card.leaves(card["chat"]):
        quote = card["sources"].get(dotted(leaf.path))
        if quote and leaf.field.is_told:
            entry = as_text(value_at(card["chat"], leaf.path[:-1]))
            quote = hearing.testimony.quotable.still_standing(quote, leaf.value, beside=entry)
        if quote:
            sources[dotted(leaf.path)] = quote
    return card | {"sources": sources}
