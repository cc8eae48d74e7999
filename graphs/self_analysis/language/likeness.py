"""How much of one text is in another, word by word."""

from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from graphs.self_analysis.language.lexicon import lexicon
from graphs.self_analysis.language.words import Token, comparable, tokens

_DISTINCTIVE = regex.compile(r"\p{Han}|[a-z0-9]")
_CLAUSE = regex.compile(r".+?(?:[、，　]|(?<!\d),|けど、?|けれども?、?|$)")


class Word(NamedTuple):
    spellings: set[str]
    topical: bool

    def is_in(self, text: str) -> bool:
        return any(spelling in text for spelling in self.spellings)


def content_words(text: str) -> list[Word]:
    """Each noun, verb and adjective, with the spellings by which to find it."""
    parts = tokens(text)
    words = []
    for place, token in enumerate(parts):
        is_predicate = _is_inflected(token) and token.detail != "非自立可能"
        if is_predicate or token.pos in ("名詞", "形状詞", "副詞"):
            spellings = _spellings(token, neighbourhood=parts[max(place - 1, 0) : place + 2])
            words.append(Word(spellings, topical=token.normal not in lexicon().generic))
    return words or [Word({comparable(text)}, topical=True)]


def topical(words: list[Word]) -> list[Word]:
    return [word for word in words if word.topical] or words


def share(words: list[Word], text: str) -> float:
    """The part of the words that a `comparable` text holds."""
    return sum(word.is_in(text) for word in words) / len(words)


def excerpt(sentence: str, text: str) -> str:
    """The clauses of a student's sentence that `text` was drawn from, without whatever else they confided in it."""
    if text in sentence:
        return text
    words = topical(content_words(text))
    clauses = _CLAUSE.findall(sentence)
    shares = {clause: share(words, comparable(clause)) for clause in clauses}
    enough = max(shares.values()) / 2
    runs = groupby(clauses, key=lambda clause: shares[clause] >= enough)
    return "…".join("".join(run).rstrip("、，, 　") for is_drawn_on, run in runs if is_drawn_on)


def _spellings(token: Token, neighbourhood: list[Token]) -> set[str]:
    forms = {comparable(form) for form in (token.surface, token.normal, token.reading)}
    stems = {form[:-1] for form in forms} if _is_inflected(token) else forms
    distinctive = {stem for stem in stems if _DISTINCTIVE.search(stem) or len(stem) > 2}
    # One or two kana would be found inside any sentence, so a short word is read with its neighbour.
    pairs = {comparable(first.reading + second.reading) for first, second in pairwise(neighbourhood)}
    return {comparable(token.surface), *distinctive, *(pair for pair in pairs if len(pair) > 3)}


def _is_inflected(token: Token) -> bool:
    return token.pos in ("動詞", "形容詞")
