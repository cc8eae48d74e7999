"""How worrying a text is: `paused` for a plain statement, `care` for a doubtful one, and None for most."""

from functools import lru_cache
from typing import Literal

from graphs.core.classifier.features import ngrams
from graphs.core.distress.statements import is_plain_statement
from graphs.core.japanese import comparable, tokens
from graphs.core.text import MAX_TEXT_LENGTH, clean

Level = Literal["paused", "care"]

MODEL = "distress/classifier"
WITHHELD = "（このメッセージは保存していません）"
"""Stands in for the words of a paused text, and is paused in its turn."""

_CARE_FROM = 0.5
_PAUSE_FROM = 0.9
_CLASSIFIED_LENGTH = 8_000


def level_of(text: str) -> Level | None:
    return _level(clean(_ends(text, MAX_TEXT_LENGTH)))


def in_distress(text: str) -> bool:
    return level_of(text) == "paused"


def withheld(text: str) -> str:
    """The text as it may be stored."""
    return WITHHELD if in_distress(text) else text


def features(text: str) -> set[str]:
    return ngrams(comparable(text)) | {f"\n{word.normal}" for word in tokens(text)}


@lru_cache(maxsize=256)
def _level(text: str) -> Level | None:
    if text == WITHHELD or is_plain_statement(text):
        return "paused"
    return None


def _ends(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]}\n{text[-length // 2 :]}"
