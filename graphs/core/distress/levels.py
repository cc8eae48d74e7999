"""How worrying a text is: `paused` for a plain statement, `care` for a doubtful one, and None for most."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

import regex

from graphs.core.classifier.model import shipped
from graphs.core.distress.features import features
from graphs.core.distress.statements import is_plain_statement
from graphs.core.japanese import sentences
from graphs.core.text import MAX_TEXT_LENGTH, clean

Level = Literal["paused", "care"]

MODEL = "distress/classifier"
WITHHELD = "（このメッセージは保存していません）"
"""Stands in for the words of a paused text, and is paused in its turn."""

# Shares of the classifier's labels, chosen by cross-validation on its rows.
_PAUSE_FROM = 0.8
_CARE_BELOW = 0.5
_OVERRULES_FROM = 0.98
_CLASSIFIED_LENGTH = 8_000
_PASSAGE_LENGTH = 100
"""About that of the longer rows."""


def level_of(text: str) -> Level | None:
    return _level(clean(_ends(text, MAX_TEXT_LENGTH)))


def in_distress(text: str) -> bool:
    return level_of(text) == "paused"


def withheld(text: str) -> str:
    """The text as it may be stored."""
    return WITHHELD if in_distress(text) else text


@lru_cache(maxsize=256)
def _level(text: str) -> Level | None:
    is_stated = is_plain_statement(text)
    if text == WITHHELD or (is_stated and not _only_looks_stated(text)):
        return "paused"
    shares = [*map(_shares, _passages(_ends(text, _CLASSIFIED_LENGTH)))]
    if any(each["direct"] >= _PAUSE_FROM for each in shares):
        return "paused"
    return "care" if is_stated or any(each["harmless"] < _CARE_BELOW for each in shares) else None


def _only_looks_stated(text: str) -> bool:
    """Whether the classifier is all but certain of each sentence that a pattern matches. Help is still offered."""
    stated = [*filter(is_plain_statement, sentences(text))]
    return bool(stated) and all(
        len(sentence) <= _PASSAGE_LENGTH and _shares(sentence)["harmless"] > _OVERRULES_FROM for sentence in stated
    )


def _shares(passage: str) -> dict[str, float]:
    return shipped(MODEL).shares(features(passage))


def _passages(text: str) -> Iterator[str]:
    """A short text whole. A longer one is read a few sentences at a time, or one would be lost among many."""
    if len(text) <= _PASSAGE_LENGTH:
        yield text
        return
    pieces = [piece for sentence in sentences(text) for piece in regex.findall(f".{{1,{_PASSAGE_LENGTH}}}", sentence)]
    passage = ""
    for piece in pieces:
        if passage and len(passage) + len(piece) > _PASSAGE_LENGTH:
            yield passage
            passage = ""
        passage += piece
    yield passage


def _ends(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]}\n{text[-length // 2 :]}"
