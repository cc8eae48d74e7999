"""What the classifier of distress sees of a text."""

from functools import cache
from itertools import combinations

import regex

import prompts
from graphs.core.classifier.features import ngrams
from graphs.core.japanese import comparable, tokens

CUE = "\r"
"""Starts the name of a cue, or of a pair of them."""


def features(text: str) -> set[str]:
    """Letters, words by their standard spelling, and the kinds of word in `cues.yaml`."""
    letters = comparable(text)
    cues = [name for name, pattern in _cues().items() if pattern.search(letters)]
    pairs = [" ".join(pair) for pair in combinations(cues, 2)]
    return ngrams(letters) | {f"\n{word.normal}" for word in tokens(text)} | {CUE + cue for cue in (*cues, *pairs)}


@cache
def _cues() -> dict[str, regex.Pattern[str]]:
    written = prompts.table("distress/cues.yaml")
    return {name: regex.compile("".join(pattern.split())) for name, pattern in written.items()}
