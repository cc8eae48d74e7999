"""What the classifier of distress sees of a text."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

import regex

import prompts
from graphs.core.classifier.features import ngrams
from graphs.core.distress.statements import PERSON
from graphs.core.japanese import comparable, tokens

CUE = "\r"
"""Starts the name of a cue, or of a pair of them."""
_DESCRIBES_A_PERSON = regex.compile(
    rf"[ぁ-ゖ」思悩受言]{{0,6}}?(?<![はもがをにでど]|から|くて){PERSON}(?![供ど]も?の(?:頃|ころ))"
)


def features(text: str) -> set[str]:
    """Letters, words by their standard spelling, and the kinds of word in `cues.yaml`."""
    letters = comparable(text)
    cues = [*dict.fromkeys(_cues_in(letters))]
    pairs = [" ".join(pair) for pair in combinations(cues, 2)]
    return ngrams(letters) | {f"\n{word.normal}" for word in tokens(text)} | {CUE + cue for cue in (*cues, *pairs)}


def _cues_in(letters: str) -> Iterator[str]:
    """死にたい人 and いじめられている子 describe someone else, which makes another cue of it."""
    for name, pattern in _cues().items():
        for found in pattern.finditer(letters):
            yield f"{name}/others" if _DESCRIBES_A_PERSON.match(letters, found.end()) else name


@cache
def _cues() -> dict[str, regex.Pattern[str]]:
    written = prompts.table("distress/cues.yaml")
    return {name: regex.compile("".join(pattern.split())) for name, pattern in written.items()}
