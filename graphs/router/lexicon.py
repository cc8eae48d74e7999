"""Keywords, weighted by their intent and by where they stand."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from graphs.router.tables import intent_table

MAX_SCORE = 1.5
"""The sum at which an intent's keywords count in full."""


class Hit(NamedTuple):
    intent: str
    word: str
    score: float


def find_keywords(text: str) -> list[Hit]:
    """Each keyword once, in normalised text."""
    pattern, owners = _keywords()
    hits: dict[str, Hit] = {}
    for match in pattern.finditer(text):
        word = match[0]
        intent, weight = owners[word if word in owners else match["stem"] + "*"]
        score = weight * calculate_position_weight(match, text)
        if word not in hits or score > hits[word].score:
            hits[word] = Hit(intent, word, score)
    return list(hits.values())


def calculate_position_weight(match: re.Match[str], text: str) -> float:
    """From 0.5 to 1. The verb, which says what is wanted, opens an English request and closes a Japanese one."""
    nearness = 1 - match.start() / len(text) if text.isascii() else match.end() / len(text)
    return 0.5 + 0.5 * nearness**2


def keyword_scores(hits: Iterable[Hit]) -> dict[str, float]:
    scores = dict.fromkeys(intent_table(), 0.0)
    for hit in hits:
        scores[hit.intent] = min(scores[hit.intent] + hit.score / MAX_SCORE, 1)
    return scores


@cache
def _keywords() -> tuple[re.Pattern[str], dict[str, tuple[str, float]]]:
    """A pattern for them all, and each one's intent and weight. One that ends in * is a stem."""
    intents = intent_table()
    owners = {word: (name, intent["weight"]) for name, intent in intents.items() for word in intent["keywords"]}
    stems = [word[:-1] for word in owners if word.endswith("*")]
    words = [word for word in owners if re.fullmatch(r"[a-z][ -~]*[a-z]", word)]
    others = [word for word in owners if word not in words and not word.endswith("*")]
    # \b would fail beside kana, which count as letters.
    latin = rf"(?<![a-z])(?:(?:{_any_of(words)})(?![a-z])|(?P<stem>{_any_of(stems)})[a-z]*)"
    return re.compile(f"{latin}|{_any_of(others)}"), owners


def _any_of(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
