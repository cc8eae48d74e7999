"""Holding a model's draft to the rubric."""

from dataclasses import replace

from graphs.core.deps import Deps
from graphs.self_analysis.interview.asking import Draft, repair
from graphs.self_analysis.situation import Situation


async def checked(draft: Draft, situation: Situation, deps: Deps) -> Draft:
    """The draft, repaired once if it has faults, with those that remain."""
    draft = _with_faults(draft, situation)
    if draft.faults and draft.may_be_repaired:
        return _with_faults(await repair(draft, situation, deps), situation)
    return draft


def _with_faults(draft: Draft, situation: Situation) -> Draft:
    """What is only missing is no fault: the model would make it up, so the student is asked."""
    step = situation.step
    # Wording that has passed with a warning is not sent for repair on every later turn.
    settled = {leaf.path for leaf in step.card.leaves(situation.card["chat"]) if str(leaf.value) in draft.text}
    faults = []
    for violation in step.chat.check(draft.reply.chat):
        is_new_doubt = violation.severity == "soft" and violation.path not in settled
        if violation.severity == "hard" or is_new_doubt:
            faults.append(violation)
    return replace(draft, faults=faults)
