"""A session's cards as labelled rows of Japanese text, for any template to lay out."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from graphs.core.sessions import Session
from graphs.self_analysis.cards import Card, card_of, no_gaps
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields import Items, Number, Slot, Text, dotted, slots
from graphs.self_analysis.schemas import CARDS, Step

MODES = {"interview": "AIインタビュー", "worksheet": "ワークシート（AIなし）"}
_STATUSES = {
    "complete": "完了",
    "skipped": "スキップ（未完了）",
    "incomplete": "未完了",
    "current": "記入中",
    "waiting": "未着手",
    "unneeded": "課題がないため省略",
}


@dataclass(frozen=True)
class Value:
    text: str
    mark: str | None
    """Says that the value is not the student's own: 提案, or 推定 for a year."""

    @property
    def marked(self) -> str:
        return f"{self.text}〔{self.mark}〕" if self.mark else self.text


@dataclass(frozen=True)
class Row:
    label: str
    values: list[Value]
    entry: str | None = None
    """The list entry that it belongs to."""


@dataclass(frozen=True)
class Section:
    step: Step
    title: str
    status: str
    groups: list[list[Row]]
    """The card's rows, with each entry of a list in a group of its own."""
    card: Card

    @property
    def status_text(self) -> str:
        return _STATUSES[self.status]


def outline(session: Session) -> list[Section]:
    return [section(session, step) for step in Step]


def section(session: Session, step: Step) -> Section:
    card = card_of(session.steps, step)
    shown = [slot for slot in slots(CARDS[step], card["chat"]) if not (slot.holds_entries and slot.value)]
    entries = groupby(shown, key=lambda slot: slot.entry and slot.path[1])
    groups = [[Row(slot.field.label, _values(slot, card), slot.entry) for slot in group] for _, group in entries]
    return Section(step, CARDS[step].label, _status(session, step, card), groups, card)


def _status(session: Session, step: Step, card: Card) -> str:
    if step == session.current_step:
        return "current"
    if card["closed"]:
        return "complete" if card["complete"] else "skipped" if card["skipped"] else "incomplete"
    if step is Step.VISION and no_gaps(session.steps):
        return "unneeded"
    return "incomplete" if step in session.steps else "waiting"


def _values(slot: Slot, card: Card) -> list[Value]:
    def value(path: tuple[Any, ...], field: Any, raw: Any) -> Value:
        mark = "推定" if slot.role == "year" else "提案"
        return Value(_spell(slot, field, raw), mark if dotted(path) in card["suggestions"] else None)

    if slot.value is None:
        return []
    if isinstance(slot.field, Items):
        items = [value((*slot.path, index), slot.field.item, item) for index, item in enumerate(slot.value)]
        return items or [Value("なし", None)]
    return [value(slot.path, slot.field, slot.value)]


def _spell(slot: Slot, field: Text | Number, value: Any) -> str:
    if isinstance(field, Text):
        names = line("skills") if slot.name == "skills" else field.options or {}
        return str(names.get(value, value))
    forms = {"year": "{}年", "days": "{}日", "rating": "{} / {}", "computed": "{}（1に近いほど、よくある表現と違う）"}
    return forms[field.role].format(value, field.high)
