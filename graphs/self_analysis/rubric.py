"""The rubric, put to a whole `chat`. Its counts, types, lengths and wordings are declared by each step's fields."""

from typing import Any

from graphs.self_analysis.fields.rules import Violation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS


def check_rubric(step: str, chat: Any) -> list[Violation]:
    """Judge a finished `chat`. An empty list means that it passes."""
    return list(STEPS.named(step).chat.check(chat))


def check_draft(step: Step, chat: Any) -> list[Violation]:
    """Judge a card in a form, which saving will tidy, and in which some lists may stay empty."""
    optional = [(name,) for name, field in step.fields.items() if field.may_stay_empty]
    return [violation for violation in step.card.untidied().check(chat) if violation.path not in optional]
