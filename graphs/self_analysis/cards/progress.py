"""Where the dialogue stands within a step.

The card itself says what to ask next: its first empty slot. A worksheet leaves that order only for a correction, which
goes from `picking` to a `target`, and back to the order once that is answered.
"""

from typing import TypedDict


class Progress(TypedDict, total=False):
    """Stored with the card, and emptied when the step closes."""

    picking: bool
    """The student is choosing which slot to correct."""
    target: str
    """The dotted path of the slot that they chose."""
    passed: list[str]
    """The paths of the slots to leave as they are."""
    warned: str
    """The answer whose wording was queried. Sent again, it is kept."""
    held: str
    """The reply that seemed to be no answer. It is kept if the student says that they meant it."""
    reworded: dict[str, str]
    """The wording that is on offer, with what the student wrote."""
    grade: int | None
    """The student's school year, once they have been asked. None if they are in none."""
    asked_again: bool
    """An interview has asked again for an entry that the model miswrote."""
    asked_for_more: bool
    """An interview has asked for more entries of a list that is too short."""
    struck: int
    """How many audits of the card have rejected something."""
    asked_anew: str
    """The path of the slot that an interview's last question asked for again, after its value was rejected."""
    offered: str
    """The path of the slot that the choices of an interview's last question were for."""


def for_next_question(progress: Progress, remembered: Progress) -> Progress:
    """What held only for the last question is forgotten."""
    progress = progress.copy()
    progress.pop("asked_anew", None)
    progress.pop("offered", None)
    return progress | remembered


def start_picking(progress: Progress) -> Progress:
    return _without_target(progress) | {"picking": True}


def stop_picking(progress: Progress) -> Progress:
    progress = progress.copy()
    progress.pop("picking", None)
    return progress


def answered(progress: Progress, passed: list[str]) -> Progress:
    """The slot in question is dealt with, and so is any correction of it."""
    progress = _without_target(progress)
    progress.pop("held", None)
    progress.pop("reworded", None)
    return progress | {"passed": passed}


def _without_target(progress: Progress) -> Progress:
    progress = progress.copy()
    progress.pop("target", None)
    return progress
