"""The Japanese for a skill, which the rubric has in English."""

from difflib import get_close_matches
from functools import cache

import prompts
from graphs.core.japanese import comparable, tokens
from graphs.self_analysis.language.names import is_brand

_STEM = 5


def skill_in_japanese(skill: str) -> str:
    """From the table, by the word or by its stem; else as the loanword; else as a skill with no name.

    A name such as Python or SQL is written so in Japanese too.
    """
    word = comparable(skill).replace("-", "").replace("_", "")
    known = _table()
    if word in known:
        return known[word]
    if is_brand(skill):
        return skill
    nearest = get_close_matches(word, [other for other in known if other[:_STEM] == word[:_STEM]], n=1)
    if nearest:
        return known[nearest[0]]
    loanword = "".join(token.reading for token in tokens(word))
    return known["other"] if any(letter.isascii() for letter in loanword) else loanword


@cache
def _table() -> dict[str, str]:
    table: dict[str, list[str]] = prompts.table("self_analysis/skills.yaml")
    return {english: japanese for japanese, words in table.items() for english in words}
