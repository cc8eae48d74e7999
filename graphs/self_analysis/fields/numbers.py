"""Fields that hold a number."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import regex

from graphs.core.scope import Json
from graphs.core.text import one_width
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.asked import Known, Single, Slot, UnreadableError
from graphs.self_analysis.fields.rules import Demand, Role
from graphs.self_analysis.language.deadlines import deadlines
from graphs.self_analysis.language.quantities import YEAR, plain, quantities
from graphs.self_analysis.language.testimony import Testimony
from graphs.self_analysis.language.words import comparable
from graphs.self_analysis.language.years import candidate_years, grades, stated_years

_KANJI_DIGITS = str.maketrans("一二三四五六七八九", "123456789")
_NUMERAL = regex.compile(r"-?\d{1,9}(?:\.\d+)?")


@dataclass(frozen=True, kw_only=True)
class Number(Single):
    """A whole number that the student states."""

    low: int
    high: int
    unit: str = ""

    shape = "Number"

    @property
    def expected(self) -> str:
        return f"{self.low}〜{self.high}の整数にしてください"

    @property
    def caption(self) -> str:
        """What stands after its box in the editor."""
        return self.unit

    def schema(self) -> Json:
        return {"type": "integer"}

    def demands(self, value: Any) -> Iterator[Demand]:
        if type(value) is not int or not self.low <= value <= self.high:
            yield Demand(self.expected)

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        return _only([found.value for found in quantities(plain(answer))], "number")

    def spell(self, value: float) -> str:
        return f"{value}{self.unit}"

    def inventions(self, value: int, testimony: Testimony) -> list[str]:
        return [] if self.source(value, testimony) else [self.spell(value)]

    def source(self, value: int, testimony: Testimony) -> str | None:
        return testimony.stating(value)


@dataclass(frozen=True, kw_only=True)
class Rating(Number):
    """A point on a scale. A model may suggest one."""

    role: Role = "rating"
    low: int = 1
    called: str = ""
    """A pattern for the words by which a student names this scale, if not by its label. Katakana are hiragana in it."""

    @property
    def cue(self) -> str:
        return self.called or regex.escape(comparable(self.label))

    @property
    def menu(self) -> Mapping[Any, str]:
        return {point: str(point) for point in range(self.low, self.high + 1)}

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        return list(self.menu.values())

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        numerals = _NUMERAL.findall(one_width(answer).translate(_KANJI_DIGITS))
        return _only([float(numeral) for numeral in numerals], "rating")

    def spell(self, value: float) -> str:
        return f"{value} / {self.high}"

    def inventions(self, value: int, testimony: Testimony) -> list[str]:
        return []

    def source(self, value: int, testimony: Testimony) -> str | None:
        return (
            None  # A number alone says nothing of what it rates. `interview/ratings.py` reads them with their scales.
        )


@dataclass(frozen=True, kw_only=True)
class Year(Number):
    """A calendar year: stated, or worked out from 高2の夏 or 去年."""

    role: Role = "year"
    low: int = 1900
    high: int = 2200
    unit: str = "年"

    mark = "推定"
    expected = "西暦4けたの数字にしてください（例：2024）"
    caption = "年（西暦）"

    def needs_grade(self, slot: Slot) -> bool:
        return bool(grades(slot.entry or ""))

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        return [self.spell(year) for year in candidate_years(slot.entry or "", known.today, known.grade)]

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        return _only(stated_years(answer) or candidate_years(answer, known.today, known.grade), "year")

    def inventions(self, value: int, testimony: Testimony) -> list[str]:
        return [] if testimony.given.allows_year(value) else [str(value)]

    def source(self, value: int, testimony: Testimony) -> str | None:
        return testimony.stating(value, YEAR)


@dataclass(frozen=True, kw_only=True)
class Deadline(Number):
    """A number of days from now. A model may suggest one."""

    role: Role = "days"
    low: int = 1
    high: int = 36_500
    unit: str = "日"

    expected = "何日後かを数字で入れてください（例：30）"
    caption = "日後まで"

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        return _only(deadlines(answer, known.today), "days")

    def inventions(self, value: int, testimony: Testimony) -> list[str]:
        return []

    def source(self, value: int, testimony: Testimony) -> str | None:
        return testimony.stating(value, self.unit)


@dataclass(frozen=True, kw_only=True)
class Score(Number):
    """A fraction that code works out from the rest of the card. Nobody is asked for it."""

    compute: Callable[[Json], float | None]
    role: Role = "computed"
    low: int = 0
    high: int = 1

    def schema(self) -> Json:
        return {"type": "number"}

    def demands(self, value: Any) -> Iterator[Demand]:
        if type(value) not in (int, float) or not self.low <= value <= self.high:
            yield Demand(f"{self.low}〜{self.high}の数にしてください")

    def tidied(self, value: Any) -> None:
        return None


def _only(numbers: Sequence[float], kind: str) -> int:
    """The one whole number that an answer gave."""
    if len(numbers) != 1 or numbers[0] % 1:
        raise UnreadableError(line("unreadable", kind))
    return int(numbers[0])
