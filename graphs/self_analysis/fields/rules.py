"""What the rubric can ask of a value, and what it says when that is not met."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graphs.self_analysis.fields.paths import Path

Role = Literal[
    "anchor",  # the heart of an answer, which needs a sentence of the student's behind it
    "fact",  # the student's, perhaps reworded
    "year",  # stated, or derived from what was stated
    "rating",  # the student's where they gave one, else a suggestion
    "days",  # the same, for a deadline
    "label",  # the coach's suggestion, which never holds a step back
    "advice",  # the same, as a sentence
    "computed",  # set by code
]
"""Whose a value is."""

OPTIONAL_ROLES = ("label", "advice", "computed")
"""What the student need not give, and so never holds up a step."""

Severity = Literal["missing", "hard", "soft"]
"""Something not said yet or too few of it; something wrong; or wording that a dictionary doubts."""


class Demand(NamedTuple):
    wording: str
    """What the value must be, as the end of a Japanese sentence that starts with its field's label."""
    severity: Severity = "hard"


class Rule(NamedTuple):
    """A demand on the wording of a text."""

    holds: Callable[[str], bool]
    demand: str
    soft: bool = False
    """A dictionary can be wrong about wording, so a soft rule warns and never blocks."""
    nearest: Callable[[str], str | None] | None = None
    """Another wording of a text that breaks it, for the student to accept or change."""


@dataclass(frozen=True)
class Violation:
    path: Path
    message: str
    severity: Severity
    role: Role

    @property
    def field(self) -> str:
        """The top-level key of `chat`."""
        return str(self.path[0]) if self.path else "chat"
