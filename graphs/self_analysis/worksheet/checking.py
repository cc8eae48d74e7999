"""Holding a worksheet answer to the rubric. Nothing is cut or mended: the student is told, and asked again."""

from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.paths import put, value_at
from graphs.self_analysis.fields.rules import Violation
from graphs.self_analysis.worksheet.reading import Proposal, Reading, refused


def vetted(reading: Reading) -> Reading:
    """The reading with its proposal written on the page, or else refused."""
    if reading.proposal is None:
        return reading
    page = reading.page
    slot, value, answer = reading.proposal
    violations = list(slot.field.untidied().check(value))
    for violation in violations:
        if violation.severity == "hard":
            return refused(page, slot.field.refusal(violation.message))
    doubt = _doubt(reading.proposal, violations)
    insists = page.progress.get("warned") == answer
    if doubt and not insists:
        return refused(page.noting({"warned": answer}), doubt + line("insist"))
    return Reading(page.settled(put(page.chat, slot.path, value), page.passed_except(slot)))


def _doubt(proposal: Proposal, violations: list[Violation]) -> str | None:
    """What the dictionary says against the new wording. What is already in a list has been queried, and kept."""
    if proposal.slot.field.holds_entries:
        return None
    for violation in violations:
        if violation.severity != "soft":
            continue
        if not violation.path:
            return violation.message
        item = value_at(proposal.value, violation.path)
        if item not in (proposal.slot.value or ()):
            return f"{line('doubted').format(item=item)}{violation.message}"
    return None
