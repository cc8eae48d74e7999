"""A line of the table."""

from typing import NamedTuple

HEAD = "| Measure | Figures | Ratio | Target |\n|---|---|---|---|"


class Row(NamedTuple):
    what: str
    figures: str
    ratio: float
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self):
        target = ""
        missed = False
        if self.at_most is not None:
            target = f"≤ {self.at_most:g}"
            missed = self.ratio > self.at_most
        elif self.at_least is not None:
            target = f"≥ {self.at_least:g}"
            missed = self.ratio < self.at_least
        return f"| {self.what} | {self.figures} | {self.ratio:.2f} | {target}{' (missed)' * missed} |"
