"""The words by which a card is held to what the student said, from `lexicon.yaml`."""

from collections.abc import Iterator
from functools import cache

import regex

import prompts


class Lexicon:
    def __init__(self) -> None:
        table = prompts.table("self_analysis/lexicon.yaml")
        self.goals = frozenset[str](table["goals"])
        self.common = frozenset[str](table["common"])
        self.generic = frozenset[str](table["generic"])
        self._implies: dict[str, list[str]] = table["implies"]
        self._any = regex.compile("|".join([*table["achievements"].values(), table["titles"]]))
        self._named = {name: regex.compile(form) for name, form in table["achievements"].items()}
        self._loosely = {name: regex.compile(form) for name, form in table["loosely"].items()}

    def achievements(self, text: str, *, said: bool = False) -> Iterator[tuple[str, regex.Match[str]]]:
        """Achievements under their standard names. `said` adds the loose ways in which a student tells of one."""
        for match in self._any.finditer(text):
            standard = (name for name, form in self._named.items() if form.fullmatch(match[0]))
            yield next(standard, match[0]), match
        if said:
            for name, form in self._loosely.items():
                yield from ((name, match) for match in form.finditer(text))

    def implied_by(self, achievement: str) -> list[str]:
        prize = ["受賞"] if achievement.endswith("賞") else []
        return [achievement, *prize, *self._implies.get(achievement, [])]


@cache
def lexicon() -> Lexicon:
    return Lexicon()
