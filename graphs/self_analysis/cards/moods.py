"""The student's rating of each entry of a list, which the editor takes beside the card."""

from collections.abc import Mapping

from graphs.core.errors import AyumiError
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.fields.entries import MOODS, Entries
from graphs.self_analysis.step import Step


def rated(step: Step, card: Card, moods: Mapping[str, int]) -> Card:
    """The card with the moods that name one of its entries."""
    if not set(moods.values()) <= MOODS.keys():
        raise AyumiError("input_schema", f"A mood is a whole number from {min(MOODS)} to {max(MOODS)}.")
    keys: set[str] = set()
    for name, field in step.fields.items():
        if isinstance(field, Entries) and field.mood:
            keys.update(map(field.mood.key, card["chat"][name] or ()))
    if not keys:
        return card
    return card | {"moods": {key: mood for key, mood in moods.items() if key in keys}}
