"""Reading a worksheet answer into a slot. The student's words are split and trimmed, and never rewritten."""

from calendar import monthrange
from datetime import date
from typing import Any

import regex

from graphs.core.scope import Json
from graphs.core.text import one_width
from graphs.self_analysis.dialogue import is_none, line
from graphs.self_analysis.fields import Items, Number, Slot, Text
from graphs.self_analysis.japanese import comparable
from graphs.self_analysis.quantities import plain, quantities
from graphs.self_analysis.years import stated_years

_KANJI_DIGITS = str.maketrans("一二三四五六七八九", "123456789")
_BULLET = regex.compile(r"^\s*(?:[-*・●○■□]|[0-9０-９]{1,2}[.．)）](?![0-9０-９]))\s*|[①-⑳]", regex.MULTILINE)
_LEADING_YEAR = regex.compile(
    r"^(?:\d{4}|(?:令和|平成|[RHＲＨ])(?:\d{1,2}|元))(?:年度?+(?!から|まで|[〜～~-])[にはの]?[\s、,:：]*|[\s、,:：]+)"
)
_NEXT_POINT = r"。(?!\s*(?:特に|とくに|例えば|たとえば))"
_DUE = regex.compile(r"(?<![\d年]の?)(?P<month>1[0-2]|[1-9])月(?:(?P<day>[1-9]\d?)日|末|中)?まで")


class UnreadableError(Exception):
    """An answer that does not fit its question. The argument tells the student what would."""


def read(slot: Slot, answer: str, today: date) -> Any:
    """The slot's new value. A list that is still too short keeps what it has."""
    match slot.field:
        case Number(role=role):
            return _number(role, answer, today)
        case Text(options=options):
            return _option(options, answer) if options else answer
        case Items() if slot.holds_entries:
            return [*(slot.value or []), *_entries(slot.name, answer, today)]
        case Items(least=0) if is_none(answer):
            return []
        case Items(least=least):
            items = _items(slot, answer)
            return items if slot.filled or len(items) >= least else list(dict.fromkeys([*(slot.value or []), *items]))


def event(text: str) -> Json:
    years = stated_years(text)
    return {"event": _LEADING_YEAR.sub("", text) or text, "year": min(years, default=None)}


def _number(role: str, answer: str, today: date) -> int:
    values: list[float]
    if role == "year":
        values = list(stated_years(answer))
    elif role == "days":
        values = _deadlines(answer, today)
    else:
        values = [
            float(number)
            for number in regex.findall(r"-?\d{1,9}(?:\.\d+)?", one_width(answer).translate(_KANJI_DIGITS))
        ]
    if len(values) != 1 or (role == "rating" and not values[0].is_integer()):
        raise UnreadableError(line("unreadable", role))
    return round(values[0])


def _deadlines(text: str, today: date) -> list[float]:
    """In how many days a text says that something is due: by the next such date, or else after a length of time."""
    if not (due := _DUE.search(plain(text))):
        return _spans(text)
    month, day = int(due["month"]), int(due["day"] or 31)
    dates = (date(year, month, min(day, monthrange(year, month)[1])) for year in (today.year, today.year + 1))
    return [next((when - today).days for when in dates if when > today)]


def _spans(text: str) -> list[float]:
    """The lengths of time in a text, in days. 3月10日 is a date, 週3日 a pace, and 2年生 a grade."""
    text = regex.sub(r"\d+月\d+日|\d+(?:日|週間?)に?(?=\d)|[週月]に?\d+日|\d+年生", " ", plain(text))
    return [found.days for found in quantities(text) if found.days]


def _option(options: dict[str, str], answer: str) -> str:
    said = comparable(answer)
    chosen = [
        key
        for number, (key, name) in enumerate(options.items(), 1)
        if said in (key, str(number)) or any(part in said for part in comparable(name).split("・"))
    ]
    if len(chosen) != 1:
        raise UnreadableError(line("unreadable", "option"))
    return chosen[0]


def _split(answer: str, *separators: str) -> list[str]:
    """Split into lines; a single line, at the first of the separators that divides it."""
    text = _BULLET.sub("\n", answer)
    parts: list[str] = []
    for separator in ("\n", *separators):
        parts = [part for raw in regex.split(separator, text) if (part := regex.sub(r"^[\s、,]+|[\s、,。]+$", "", raw))]
        if len(parts) > 1:
            break
    if not parts:
        raise UnreadableError(line("unreadable", "empty"))
    return list(dict.fromkeys(parts))


def _items(slot: Slot, answer: str) -> list[str]:
    if slot.name in ("values", "skills"):
        words = _split(
            regex.sub(r"[、,，・/／。\s]+|(?<=[\p{Han}\p{Katakana}ーさり])と(?=[\p{Han}\p{Katakana}])", "\n", answer)
        )
        if all(map(str.isdecimal, words)):
            raise UnreadableError(line("unreadable", "words"))
        menu = {japanese: english for english, japanese in line("skills").items()} if slot.name == "skills" else {}
        return list(dict.fromkeys(menu.get(word, word) for word in words))
    # Insights, causes and advice are sentences, in which a comma is only a pause.
    listed = slot.name in ("strengths", "growth_edges")
    return _split(answer, "。", *(["[、,，]", r"\s"] if listed else []))


def _entries(name: str, answer: str, today: date) -> list[Json]:
    if name == "timeline":
        return [event(text) for text in _split(answer)]
    if name == "gaps":
        return [{"gap": text} for text in _split(answer, _NEXT_POINT)]
    texts, clauses = _split(answer, _NEXT_POINT), _split(answer, "[、，]")
    if len(texts) == 1 and all(_deadlines(clause, today) for clause in clauses):
        texts = clauses
    deadlines = {text: _deadlines(text, today) for text in texts}
    return [{"kpi": text, "days": round(days[0]) if len(days) == 1 else None} for text, days in deadlines.items()]
