"""A list whose items are groups, such as the events of a timeline."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import regex

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.dialogue import NONE, line
from graphs.self_analysis.fields.asked import Known, Slot, UnreadableError
from graphs.self_analysis.fields.field import Field
from graphs.self_analysis.fields.group import Group
from graphs.self_analysis.fields.lists import Items
from graphs.self_analysis.fields.paths import Path
from graphs.self_analysis.fields.rules import Demand
from graphs.self_analysis.language.splitting import into_points

MOODS = {2: "とても高い", 1: "高い", 0: "ふつう", -1: "低い", -2: "とても低い"}


class Mood(NamedTuple):
    """A rating of each entry that only the student gives, in the editor. It is kept beside `chat`, and no model's."""

    label: str
    note: str
    named_by: Sequence[str]
    """The fields whose values, joined by spaces, say which entry a rating belongs to."""

    def key(self, entry: Json) -> str:
        return " ".join(str(entry.get(name) or "") for name in self.named_by).strip()

    def of(self, card: Card, entry: Json) -> int | None:
        return card.get("moods", {}).get(self.key(entry))


class Claim(NamedTuple):
    """What the student must have said for an entry of a model's to stand."""

    texts: Sequence[str | None]
    """Any one of these."""
    beside: str = ""
    """Words that are spoken for, and so are no support."""


@dataclass(frozen=True, kw_only=True)
class Entries(Items):
    fields: Mapping[str, Field]
    key: str
    """The field that names an entry. The answer to the list's own question fills it."""
    noun: str = ""
    """What one entry is called, if not by the list's label."""
    or_none: bool = False
    """Whether the student may say that there are none, whatever `least` is."""
    oldest_first: str | None = None
    """The number by which the entries are kept in order."""
    mood: Mood | None = None
    reader: Callable[[str, date], list[Json]] | None = None
    """The entries in an answer, given today's date. Without it, each point that the student makes names one."""
    claim: Callable[[list[Json], int], Claim] | None = None
    """The claim of the entry at an index. Without it, that is the entry's name."""
    asked_as: str | None = None
    """A pattern for a model's question that asks for more entries. The list is then not over, though it has enough."""

    holds_entries = True

    @cached_property
    def item(self) -> Group:
        return Group(self.label, fields=self.fields, key=self.key)

    def demands(self, value: Any) -> Iterator[Demand]:
        yield from super().demands(value)
        if isinstance(value, list):
            places = [place for place in map(self._place, value) if place != math.inf]
            if places != sorted(places):
                yield Demand("古い順に並べてください")

    def slots(self, value: Any, path: Path = (), entry: str | None = None) -> Iterator[Slot]:
        """The list's own slot, which adds an entry, comes after those of its entries."""
        for part in self.parts(value):
            yield from self.item.slots(part.value, (*path, part.key))
        yield Slot(path, self, value, entry)

    def questions(self) -> Iterator[str]:
        yield from super().questions()
        yield from self.item.questions()

    def is_filled(self, value: Any) -> bool:
        return super().is_filled(value) or (self.or_none and value == [])

    def is_open(self, value: Any) -> bool:
        """Once begun, it stays open for more until it is full or the student says that is all."""
        return len(value) != self.most if value else super().is_open(value)

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        return [NONE] if self.or_none or slot.value else super().offered(slot, known)

    def read(self, answer: str, slot: Slot, known: Known) -> list[Json]:
        if self.reader:
            entries = self.reader(answer, known.today)
        else:
            entries = [{self.key: point} for point in into_points(answer)]
        if not entries:
            raise UnreadableError(line("unreadable", "empty"))
        return [*(slot.value or []), *entries]

    def is_asked_for_by(self, question: str) -> bool:
        return bool(self.asked_as and regex.search(self.asked_as, question))

    def claim_of(self, entries: list[Json], index: int) -> Claim:
        return self.claim(entries, index) if self.claim else Claim([entries[index][self.key]])

    def tidied(self, value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
            return sorted(value, key=self._place)
        return value

    def untidied(self) -> "Entries":
        return replace(self, oldest_first=None)

    def _place(self, entry: Any) -> float:
        """An entry that has no number to go by comes last."""
        number = entry.get(self.oldest_first) if isinstance(entry, dict) else None
        return number if isinstance(number, int) else math.inf
