"""The sheet's two charts, as numbered points on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graphs.self_analysis.cards import MOODS, Card, mood_of


class Point(NamedTuple):
    number: int
    column: int
    row: int
    """From the top."""
    suggested: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[str]
    points: Sequence[Point]
    is_line: bool = False

    def at(self, column: int, row: int) -> list[Point]:
        return [point for point in self.points if (point.column, point.row) == (column, row)]


def motivation_chart(card: Card) -> Chart:
    """Only the student's own ratings are drawn. Without any, the grid is left for a pencil."""
    events, levels = card["chat"]["timeline"] or [], sorted(MOODS, reverse=True)
    rated = [(place, mood) for place, event in enumerate(events) if (mood := mood_of(card, event)) is not None]
    return Chart(
        "モチベーショングラフ",
        "本人がつけた、そのときのやる気" if rated else "そのときのやる気の高さを書き込みましょう",
        [str(event["year"] or "？") for event in events],
        [MOODS[level] for level in levels],
        [Point(place + 1, place, levels.index(mood)) for place, mood in rated],
        is_line=True,
    )


def gap_chart(card: Card) -> Chart:
    def is_suggested(place: int) -> bool:
        return any(f"gaps.{place}.{name}" in card["suggestions"] for name in ("severity", "urgency"))

    gaps = [(place, gap) for place, gap in enumerate(card["chat"]["gaps"]) if gap["severity"] and gap["urgency"]]
    return Chart(
        "課題の優先度",
        "右上にあるものほど、先に取り組みたい課題",
        ["急ぎ度 1", "2", "3", "4", "5"],
        ["影響 5", "4", "3", "2", "1"],
        [Point(place + 1, gap["urgency"] - 1, 5 - gap["severity"], is_suggested(place)) for place, gap in gaps],
    )
