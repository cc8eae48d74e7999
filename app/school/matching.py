"""Telling who on a roster is already in the class."""

from collections.abc import Sequence

from app.school.roster import Entry
from graphs.core.text import one_width


def matched(present: Sequence[Entry], entries: Sequence[Entry]) -> list[int | None]:
    """For each entry, its place among those present, if any. A whole roster may have been numbered afresh."""
    found: list[int | None] = [None] * len(entries)
    names = {_name(entry) for entry in entries} - {""}
    is_whole = len(names) > 1 and sum(_name(student) in names for student in present) > len(present) / 2
    for by_name_alone in (False, True) if is_whole else (False,):
        for index, entry in enumerate(entries):
            same = (
                place
                for place, student in enumerate(present)
                if _name(student) == _name(entry) and (student.number == entry.number or (by_name_alone and entry.name))
            )
            if found[index] is None:
                found[index] = next((place for place in same if place not in found), None)
    return found


def _name(entry: Entry) -> str:
    return one_width(entry.name).replace(" ", "")
