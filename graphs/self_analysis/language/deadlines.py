"""Deadlines, from 3月まで and 1か月で."""

from calendar import monthrange
from datetime import date

import regex

from graphs.self_analysis.language.quantities import plain, quantities

_DUE = regex.compile(r"(?<![\d年]の?)(?P<month>1[0-2]|[1-9])月(?:(?P<day>[1-9]\d?)日|末|中)?まで")
# 3月10日 is a date, 週3日 a pace, and 2年生 a grade.
_NOT_A_LENGTH = regex.compile(r"\d+月\d+日|\d+(?:日|週間?)に?(?=\d)|[週月]に?\d+日|\d+年生")


def deadlines(text: str, today: date) -> list[int]:
    """In how many days a text says that something is due: by the next such date, or else after a length of time."""
    text = plain(text)
    due = _DUE.search(text)
    if due is None:
        return [round(found.days) for found in quantities(_NOT_A_LENGTH.sub(" ", text)) if found.days]
    month = int(due["month"])
    day = int(due["day"] or 31)
    dates = (date(year, month, min(day, monthrange(year, month)[1])) for year in (today.year, today.year + 1))
    return [next((when - today).days for when in dates if when > today)]
