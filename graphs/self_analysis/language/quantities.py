"""Numbers as students write them: １２人, 十二名, 3万円, 半年, 令和5年, 高2."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from graphs.core.text import one_width

YEAR = "year"
GRADE = "grade"
"""A school year, counted from 1 for 小1: 高2 is 11."""

_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "億": 10**8}
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925}
_SCHOOLS = {"小": 0, "中": 6, "高": 9, "大": 12}
_SCHOOLS_IN_KANA = {"しょう": "小", "ちゅう": "中", "こう": "高", "だい": "大"}
_DAYS = {"日": 1, "週": 7, "か月": 30, "年": 365}
_WORDS = {"ひとり": "1人", "ふたり": "2人", "ひとつ": "1つ", "ふたつ": "2つ", "みっつ": "3つ", "半年": "6か月"}
_UNITS = {
    "人": "人|名",
    "回": "回|度",
    "個": "つ|個|こ(?![とのれ])|本|枚|冊|件|台|問|曲|品|種類|作",
    "か月": "[かカヶヵケ箇]月",
    "%": "%|パーセント",
    "歳": "歳|才",
    "字": "文?字",
    "km": "km|キロ",
} | {unit: unit for unit in ("時間", "段階", "ページ", *"年月週日時分秒位級段点円倍割社校語文行連勝")}
_NUMERAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,15}(?:\.\d{1,9})?|[〇一二三四五六七八九十百千])"
_ANY_UNIT = "|".join(_UNITS.values())
_QUANTITY = regex.compile(
    rf"(?P<era>令和|平成|昭和|(?<![A-Za-z])[RH])\.?(?P<number>元|\d\d?(?!\d)|[一二三四五六七八九十]{{1,3}})(?:年度?|(?!\p{{Katakana}}))"
    rf"|(?<![最拡])(?P<school>[小中高大])(?:学校|等学校|学|校)?の?(?P<number>[1-6一二三四五六])"
    rf"(?:年生|回生|年(?!間)|(?!\d|{_ANY_UNIT}|[番緒生十百千万]))"
    rf"|(?<![A-Za-z])(?P<number>{_NUMERAL}(?:{_NUMERAL}|[万億]){{0,12}}) ?(?P<unit>{_ANY_UNIT})?",
    regex.ASCII,
)
_BULLET = regex.compile("[①-⑳]")
_SCHOOL_IN_KANA = regex.compile(r"(しょう|ちゅう|こう|だい)(?=[1-6](?!\d))")
_WORD = regex.compile("|".join(_WORDS))


class Quantity(NamedTuple):
    value: float
    unit: str
    """One spelling for each kind of counter, or "" for a bare number."""
    start: int
    end: int

    @property
    def days(self) -> float | None:
        return self.value * _DAYS[self.unit] if self.unit in _DAYS else None


def plain(text: str) -> str:
    """The form of a text that `quantities` reads. Circled numbers are bullets, not amounts."""
    text = _SCHOOL_IN_KANA.sub(lambda school: _SCHOOLS_IN_KANA[school[0]], one_width(_BULLET.sub(" ", text)))
    return _WORD.sub(lambda word: _WORDS[word[0]], text)


def quantities(text: str, *, generous: bool = False) -> Iterator[Quantity]:
    """The quantities in `plain` text. 一緒 and 十分 are words, but a `generous` reading counts them too."""
    for match in _QUANTITY.finditer(text):
        number = match["number"]
        value = 1 if number == "元" else _value(number)
        unit = _standard(match["unit"] or "")
        may_be_a_word = not number[0].isdigit() and (not unit or match[0] == "十分")
        if match["era"]:
            value += _ERAS[match["era"]]
            unit = YEAR
        elif match["school"]:
            value += _SCHOOLS[match["school"]]
            unit = GRADE
        elif may_be_a_word and not generous:
            continue
        elif unit == "割":
            value *= 10
            unit = "%"
        elif not unit and text.endswith(("準", "検"), 0, match.start()):
            unit = "級"
        elif unit in _DAYS and text.startswith("半", match.end()):
            value += 0.5
        elif 1950 <= value <= 2100 and unit in ("", "年"):
            unit = YEAR
        yield Quantity(value, unit, *match.span())


def year_within_school(grade: float) -> float:
    return grade - max(start for start in _SCHOOLS.values() if start < grade)


@cache
def _standard(unit: str) -> str:
    return next((standard for standard, spelling in _UNITS.items() if regex.fullmatch(spelling, unit)), "")


def _value(number: str) -> float:
    if number.isdecimal():
        return float(number)
    total = 0.0
    group = 0.0  # What stands since the last 万 or 億.
    digits = 0.0
    for part in regex.findall(r"\d+(?:\.\d+)?|.", number.replace(",", "")):
        if part in _MYRIADS:
            total += (group + digits) * _MYRIADS[part]
            group = 0
            digits = 0
        elif part in _POWERS:
            group += (digits or 1) * _POWERS[part]
            digits = 0
        elif part in _DIGITS:
            digits = digits * 10 + _DIGITS[part]
        else:
            digits = float(part)
    return total + group + digits
