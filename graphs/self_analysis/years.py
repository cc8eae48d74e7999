"""Calendar years from 高2の夏 and 去年. The school year starts in April, so winter spans two."""

from collections.abc import Iterable
from datetime import date

import regex

from graphs.self_analysis.quantities import GRADE, YEAR, plain, quantities

_RELATIVE = {"一昨年": -2, "おととし": -2, "去年": -1, "きょねん": -1, "昨年": -1, "今年": 0, "ことし": 0, "来年": 1}
_RELATIVE_WORD = regex.compile("|".join(_RELATIVE))
_ENTRANCE = regex.compile(r"(小学校|中学|高校|大学)に?(?=入学|入っ)")
_NOW = regex.compile(r"今|いま(?![すせし])|現在")
_BEFORE_NEW_YEAR = regex.compile(r"夏|秋|春(?!休み)|(?<!\d)([4-9]|1[0-2])月|[12]学期")
_AFTER_NEW_YEAR = regex.compile(r"(?<!\d)[1-3]月|3学期")
_BARE_GRADE = regex.compile(r"(?<![小中高大学校の\d])(?:([1-6一二三四])(?:年生|年次|回生|年の(?:とき|時))|入学)")
_YEARS_SINCE_LAST_GRADE = 4
_AGE_AT_GRADE_ZERO = 6


def school_year(today: date) -> int:
    return today.year - (today.month < 4)


def stated_years(text: str) -> list[int]:
    return [int(found.value) for found in quantities(plain(text)) if found.unit == YEAR]


def grades(text: str) -> list[int]:
    """The school years named in a text, directly or by an age or an entrance."""
    text = _ENTRANCE.sub(r"\g<1>1年", plain(text))
    levels = {GRADE: 0, "歳": -_AGE_AT_GRADE_ZERO}
    return [int(found.value) + levels[found.unit] for found in quantities(text) if found.unit in levels]


def candidate_years(text: str, *, this_year: int, offset: int | None) -> list[int]:
    """The years that a phrase can mean, for a student whose grade `g` began in the year `g + offset`."""
    text = plain(text)
    years = [this_year + back for back in _years_from_now(text)]
    years += [] if offset is None else [offset + year for year in _years_from_offset(text, grades(text))]
    return sorted(set(years))


def derivable_years(sentences: Iterable[str], today: date) -> set[int]:
    """Every year that a faithful listener could have worked out from what a student said."""
    sentences = set(sentences)
    school = _latest_school(sentences)
    sentences = {_BARE_GRADE.sub(lambda grade: f" {school}{grade[1] or 1}年 ", plain(s)) for s in sentences}
    said = [(sentence, stated_years(sentence), grades(sentence)) for sentence in sentences]
    present = {today.year} | {years[0] for text, years, _ in said if years and _NOW.search(text)}
    offsets = {years[0] - levels[0] for _, years, levels in said if len(years) == len(levels) == 1}
    offsets |= {years[0] + _AGE_AT_GRADE_ZERO for text, years, _ in said if years and "生まれ" in text}
    if not offsets and (top := max((level for *_, levels in said for level in levels), default=None)):
        # With no year to tie a grade to, the highest grade named may be this year's or some years back.
        offsets = {school_year(today) - top - back for back in range(_YEARS_SINCE_LAST_GRADE + 1)}
    found = {year + 1 for text, years, _ in said if regex.search("翌年|次の年|年度", text) for year in years}
    for text, _, levels in said:
        found.update(year + back for back in _years_from_now(text) for year in present)
        found.update(offset + year for year in _years_from_offset(text, levels) for offset in offsets)
    return found


def _years_from_now(text: str) -> list[int]:
    ago = (-int(q.value) for q in quantities(text) if q.unit == "年" and text.startswith("前", q.end))
    return [*(_RELATIVE[word] for word in _RELATIVE_WORD.findall(text)), *(ago if "前" in text else ())]


def _years_from_offset(text: str, levels: list[int]) -> list[int]:
    early, late = _BEFORE_NEW_YEAR.search(text), _AFTER_NEW_YEAR.search(text)
    shifts = (0, 1) if bool(early) == bool(late) or "冬" in text else (1,) if late else (0,)
    return [grade + shift for grade in levels for shift in shifts]


def _latest_school(sentences: Iterable[str]) -> str:
    """The school that a bare 2年生 most likely means."""
    text = "\n".join(sentences)
    return "大" if max(grades(text), default=0) > 12 or regex.search("年次|回生|ゼミ|就活", text) else "高"
