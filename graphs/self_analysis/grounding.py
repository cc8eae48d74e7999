"""Holding a model's card to the student's own words."""

from collections import Counter
from typing import Any

from graphs.core.scope import Json
from graphs.self_analysis.fields import Number, Path, Text, dotted, leaves, without
from graphs.self_analysis.japanese import is_english_word, tokens
from graphs.self_analysis.quantities import YEAR
from graphs.self_analysis.schemas import CARDS, Step
from graphs.self_analysis.testimony import Testimony


def ground(step: Step, chat: Json, testimony: Testimony) -> tuple[Json, list[str]]:
    """Return the card without what the student never gave, and the words that gave each invention away."""
    invented: dict[Path, list[str]] = {
        path: words
        for path, field, value in leaves(CARDS[step], chat)
        if (words := _check(step, field, value, testimony))
    }
    return without(CARDS[step], chat, set(invented)), [word for words in invented.values() for word in words]


def attribute(step: Step, chat: Json, testimony: Testimony) -> tuple[dict[str, str], list[str]]:
    """Return the student's sentence behind each value, and the paths of the values that are only suggestions."""
    sources, suggestions = {}, []
    ratings = testimony.ratings()
    for path, field, value in leaves(CARDS[step], chat):
        if field.role == "computed" or (field.role == "rating" and _take(ratings, value)):
            continue
        if source := _source(field, value, testimony):
            sources[dotted(path)] = source
        else:
            suggestions.append(dotted(path))
    return sources, suggestions


def _check(step: Step, field: Text | Number, value: Any, testimony: Testimony) -> list[str]:
    if isinstance(field, Number):
        return [str(value)] if field.role == "year" and not testimony.allows_year(value) else []
    if field.role == "label" and is_english_word(value) and not _is_brand(value):
        return []
    words = testimony.inventions(value, advice=field.role == "advice")
    # A padded gap tends to borrow its topic from the goal, so a shared word is not enough for one.
    if not words and field.role == "anchor" and not testimony.source(value, strict=step is Step.GAP):
        return [value]
    return words


def _is_brand(word: str) -> bool:
    """TOEIC, JavaScript or Google, as opposed to Leadership."""
    return any(letter.isupper() for letter in word[1:]) or (word.istitle() and tokens(word)[0].detail == "固有名詞")


def _source(field: Text | Number, value: Any, testimony: Testimony) -> str | None:
    match field.role:
        case "anchor" | "fact":
            return testimony.source(value)
        case "year" | "days":
            return testimony.stating(value, YEAR if field.role == "year" else "日")
        case "label" | "advice":
            return testimony.quote(value)
    return None


def _take(pool: Counter[float], value: float) -> bool:
    pool[value] -= 1
    return pool[value] >= 0
