"""Fields that hold a number."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import regex

from graphs.core.japanese import comparable
from graphs.core.scope import Json
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.asked import Known, Single, Slot, UnreadableError
from graphs.self_analysis.fields.rules import Demand, Role
from graphs.self_analysis.language.plainly import days_in, rating_in, year_in
from graphs.self_analysis.language.quantities import YEAR, plain, quantities
from graphs.self_analysis.language.testimony import Testimony
from graphs.self_analysis.language.years import candidate_years, grades

_RECENT_YEARS = 7
_YEARS_IN_A_MENU = 30
_SPANS = {7: "1週間", 14: "2週間", 30: "1か月", 60: "2か月", 90: "3か月", 180: "半年", 365: "1年", 730: "2年"}


@dataclass(frozen=True, kw_only=True)
class Number(Single):
    """A whole number that the student states."""

    low: int
    high: int
    unit: str = ""

    shape = "Number"
    is_in_their_words = False

    @property
    def expected(self) -> str:
        return f"{self.low}〜{self.high}の整数にしてください"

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
    ends: tuple[str, str] = ("低い", "高い")
    """What its lowest and its highest point mean."""

    control = "one"

    @property
    def cue(self) -> str:
        return self.called or regex.escape(comparable(self.label))

    def options(self, today: date) -> Mapping[Any, str]:
        return {point: str(point) for point in range(self.low, self.high + 1)}

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        return list(self.options(known.today).values())

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        return _only([rating_in(answer)], "rating")

    def spell(self, value: float) -> str:
        return f"{value} / {self.high}"

    def inventions(self, value: int, testimony: Testimony) -> list[str]:
        return []

    def source(self, value: int, testimony: Testimony) -> str | None:
        """A number alone says nothing of what it rates. `interview/ratings.py` reads them with their scales."""
        return None


@dataclass(frozen=True, kw_only=True)
class Year(Number):
    """A calendar year: stated, or worked out from 高2の夏 or 去年."""

    role: Role = "year"
    low: int = 1900
    high: int = 2200
    unit: str = "年"

    mark = "推定"
    expected = "西暦4けたの数字にしてください（例：2024）"
    control = "menu"

    def options(self, today: date) -> Mapping[Any, str]:
        return {year: self.spell(year) for year in range(today.year, today.year - _YEARS_IN_A_MENU, -1)}

    def needs_grade(self, slot: Slot) -> bool:
        return bool(grades(slot.entry or ""))

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        recent = range(known.today.year, known.today.year - _RECENT_YEARS, -1)
        return [self.spell(year) for year in candidate_years(slot.entry or "", known.today, known.grade) or recent]

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        stated = year_in(answer, known.today)
        return _only([stated] if stated else candidate_years(answer, known.today, known.grade), "year")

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
    control = "menu"

    def options(self, today: date) -> Mapping[Any, str]:
        return _SPANS

    def read(self, answer: str, slot: Slot, known: Known) -> int:
        return _only([days_in(answer, known.today)], "days")

    def inventions(self, value: int, testimony: Testimony) -> list[str]:
        return []

    def source(self, value: int, testimony: Testimony) -> str | None:
        dated = (passage for passage in testimony.quotable.passages if days_in(passage, testimony.today) == value)
        return testimony.stating(value, self.unit) or next(dated, None)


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


def _only(numbers: Sequence[float | None], kind: str) -> int:
    """The one whole number that an answer gave."""
    if len(numbers) != 1 or numbers[0] is None or numbers[0] % 1:
        raise UnreadableError(line("unreadable", kind))
    return int(numbers[0])
