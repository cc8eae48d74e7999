"""Holding a model's card to the student's own words."""

from collections import Counter
from typing import Any, NamedTuple

from graphs.core.scope import Json
from graphs.self_analysis.fields import Number, Path, Text, dotted, leaves, without
from graphs.self_analysis.japanese import is_english_word, tokens
from graphs.self_analysis.quantities import YEAR
from graphs.self_analysis.schemas import CARDS, Step
from graphs.self_analysis.testimony import Testimony


class Grounded(NamedTuple):
    chat: Json
    invented: list[str]
    """The words that gave each invention away."""
    miswritten: str | None
    """A sentence of the student's whose entry was lost because the model added something to it."""


def ground(step: Step, chat: Json, draft: Json, testimony: Testimony) -> Grounded:
    """Leave out of a card what the student never gave. What the draft already holds has passed before."""
    found, known = list(leaves(CARDS[step], chat)), {(path[-1], value) for path, _, value in leaves(CARDS[step], draft)}
    found = [(path, field, value) for path, field, value in found if (path[-1], value) not in known]
    invented = {path: words for path, field, value in found if (words := _inventions(field, value, testimony))}
    lost = [(path, value) for path, _, value in found if path in invented and path[-1] in ("event", "gap", "kpi")]
    miswritten = next(filter(None, (_support(chat, path, value, testimony) for path, value in lost)), None)
    for path, field, value in found:
        if field.role == "anchor" and not _support(chat, path, value, testimony):
            invented[path] = [*invented.get(path, []), value]
            # The details of something that never happened are not rewordings.
            siblings = (
                p for p, f, v in found if p[:-1] == path[:-1] and (f.role != "fact" or not testimony.supports(v))
            )
            invented |= {sibling: invented.get(sibling, []) for sibling in siblings if len(path) > 1}
    words = [word for words in invented.values() for word in words]
    return Grounded(without(CARDS[step], chat, set(invented)), words, miswritten)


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


def _inventions(field: Text | Number, value: Any, testimony: Testimony) -> list[str]:
    if isinstance(field, Number):
        return [str(value)] if field.role == "year" and not testimony.allows_year(value) else []
    if field.role == "label" and is_english_word(value) and not _is_brand(value):
        return []
    return testimony.inventions(value, advice=field.role == "advice")


def _support(chat: Json, path: Path, value: str, testimony: Testimony) -> str | None:
    """The sentence in which the student told of this goal, episode or entry."""
    texts, before = [value], []
    match path:
        case ("gaps", int(index), _):
            before = [text for gap in chat["gaps"][:index] for text in (gap["gap"], *(gap["root_causes"] or ()))]
        case ("timeline", int(index), _):  # An event's title may be a summary of its detail.
            texts.append(chat["timeline"][index]["detail"])
    supported = (text for text in texts if text and testimony.supports(text, beside="\n".join(before)))
    return next((testimony.source(text) or text for text in supported), None)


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
