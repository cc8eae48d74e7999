"""Laying what stands of a checked draft over the saved card."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.revising import revised
from graphs.self_analysis.cards.standing import withdrawing, wording
from graphs.self_analysis.fields.asked import Leaf
from graphs.self_analysis.fields.paths import Path, dotted, is_in_a_list, overlay, put
from graphs.self_analysis.interview.attributing import attributed
from graphs.self_analysis.interview.checking import Checked
from graphs.self_analysis.interview.choices import with_choice
from graphs.self_analysis.interview.evidence import Rejection
from graphs.self_analysis.language.likeness import mentions
from graphs.self_analysis.language.quoting import excerpt
from graphs.self_analysis.language.replies import denies_any_lack, is_none, says_nothing_lacks
from graphs.self_analysis.language.retractions import is_second_thought, may_bear_on
from graphs.self_analysis.situation import Situation


@dataclass(frozen=True, kw_only=True)
class Settled:
    card: Card
    accepted: Json
    """What stood of the draft, by itself."""
    emptied: Mapping[Path, str]
    """Where a rejected value has left nothing, what the student had said about it."""
    doubts_none: bool
    """Whether the model found a list to be empty, and the student has not plainly said so."""


def settled(checked: Checked, situation: Situation) -> Settled:
    step = situation.step
    hearing = checked.hearing
    accepted = checked.offered
    dropped: set[Path] = set()
    superseded: set[Path] = set()
    emptied = {}
    for rejection in checked.rejections:
        leaf = rejection.leaf
        older = _predecessor(leaf, checked, situation)
        stand_in = _stand_in(rejection, older, checked, situation)
        if older:
            superseded.add(older.path)
        if stand_in is not None:
            accepted = put(accepted, leaf.path, stand_in)
            continue
        dropped.add(leaf.path)
        if rejection.kind == "unsaid":
            dropped.update(each.path for each in step.card.leaves(accepted) if hearing.falls_with(each, leaf))
        if rejection.kind == "invented" and (quote := hearing.cited(leaf) or hearing.testimony.source(str(leaf.value))):
            emptied[leaf.path] = quote
    accepted = step.card.without(accepted, dropped)

    denied = [name for name in step.deniable if accepted[name] == []]
    doubts_none = bool(denied) and not _says_none(situation)
    if doubts_none:
        accepted |= dict.fromkeys(denied)

    old, chosen = with_choice(checked.card, situation)
    taken_back = {leaf.path for leaf in step.card.leaves(old["chat"]) if hearing.taken_back(leaf)}
    saved = step.card.without(old["chat"], superseded | taken_back)
    if old["closed"] and not doubts_none:  # A student who comes back to say that there are none withdraws them.
        saved |= dict.fromkeys(denied)
    if chosen:
        accepted = put(accepted, chosen.path, chosen.value)
    card = attributed(old, revised(step, old, overlay(saved, accepted)), hearing, situation)
    if is_second_thought(situation.answer):
        card = withdrawing(step, old, card)
    return Settled(card=card, accepted=accepted, emptied=emptied, doubts_none=doubts_none)


def fits(leaf: Leaf, text: str, situation: Situation) -> bool:
    """Whether the student's words can stand in a value's place just as they are."""
    return leaf.field.is_told and not any(leaf.field.demands(text)) and not situation.testimony.inventions(text)


def _predecessor(leaf: Leaf, checked: Checked, situation: Situation) -> Leaf | None:
    """The saved value that a rejected one was to replace. In a list, the same place is not enough to go by."""
    older = next((old for old in situation.step.card.leaves(checked.card["chat"]) if old.path == leaf.path), None)
    if older and is_in_a_list(leaf.path) and not mentions(str(leaf.value), str(older.value)):
        return None
    return older


def _stand_in(rejection: Rejection, older: Leaf | None, checked: Checked, situation: Situation) -> Any:
    """The student's quote, in place of a value that has something invented in it.

    The older value is not restored, since the student may just have corrected it. But a model's slip, on a turn that
    was about something else, does not cost them a value that they had made their own.
    """
    if rejection.kind == "taken_back":
        return None
    leaf = rejection.leaf
    card = checked.card
    may_be_corrected = older is not None and may_bear_on(situation.answer, str(older.value))
    if older and not may_be_corrected and dotted(older.path) not in (*card["unconfirmed"], *card["suggestions"]):
        return older.value
    if rejection.kind == "unsaid":
        return None

    testimony = situation.testimony
    cited = checked.hearing.cited(leaf)
    found = cited or testimony.source(str(leaf.value))
    if not found:
        return None
    is_outdated = may_be_corrected and not cited and not any(found in passage for passage in testimony.latest)
    exact = checked.draft.quotes.get(wording(leaf), found)
    candidates = [] if is_outdated else [exact if exact in found else found, excerpt(found, str(leaf.value))]
    quotes = (candidate.rstrip("。！!") for candidate in candidates)
    return next((quote for quote in quotes if quote and fits(leaf, quote, situation)), None)


def _says_none(situation: Situation) -> bool:
    if not situation.whole_text:
        return says_nothing_lacks(situation.answer)
    said = "\n".join(message["content"] for message in situation.unread if message["role"] == "user")
    return denies_any_lack(said) or any(map(is_none, said.splitlines()))  # A transcript has an answer on each line.
