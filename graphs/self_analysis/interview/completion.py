"""Whether a turn ends its step."""

from graphs.self_analysis.interview.checking import Checked
from graphs.self_analysis.interview.settling import Settled
from graphs.self_analysis.language.replies import asks_for_change, is_none, says_that_is_all
from graphs.self_analysis.situation import Situation


def asks_for_more(checked: Checked, situation: Situation) -> bool:
    """Whether the model asks for more entries of a list. It may once. The answer would be lost in the next step."""
    may_ask = not (situation.card["progress"].get("asked_for_more") or situation.whole_text)
    return may_ask and situation.step.is_still_asked_about(checked.draft.reply.chat["question"])


def ends_step(checked: Checked, settled: Settled, situation: Situation) -> bool:
    step = situation.step
    chat = settled.card["chat"]
    has_changed = chat != step.content(situation.card["chat"])
    if checked.is_broken:
        return False
    if situation.card["closed"] and checked.corrected.changes and not has_changed:
        return True  # The student came back to correct another step.
    if step.lacks_only_more_entries(chat):
        # The student is asked once. To press for more would be to have them make some up.
        has_no_more = is_none(situation.answer) or says_that_is_all(situation.answer)
        return has_no_more or situation.whole_text or situation.card["progress"].get("asked_for_more", False)
    if step.unsaid(chat):
        return False
    if not situation.card["closed"]:
        return not asks_for_more(checked, situation)
    # A reopened card is complete from the start. It closes when it has changed, or the student lets it stand.
    lets_it_stand = not step.unsaid(settled.accepted) and not asks_for_change(situation.answer)
    return has_changed or lets_it_stand
