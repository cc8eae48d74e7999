"""The changes that a student asks for to any card by just saying so, as the model reports them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from graphs.core.json_data import as_text
from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.cards.revising import revised
from graphs.self_analysis.cards.standing import withdrawing, wording
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.entries import Entries
from graphs.self_analysis.fields.field import Field
from graphs.self_analysis.fields.paths import Path, put
from graphs.self_analysis.interview.asking import Objection
from graphs.self_analysis.interview.attributing import attributed
from graphs.self_analysis.interview.evidence import Hearing
from graphs.self_analysis.interview.reply import MAX_CORRECTIONS, Correction
from graphs.self_analysis.language.replies import asks_for_change
from graphs.self_analysis.language.retractions import may_bear_on
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS


@dataclass(frozen=True)
class Corrected:
    cards: Cards = field(default_factory=dict)
    changes: Sequence[str] = ()
    """What the student is told of each."""
    objections: Sequence[Objection] = ()
    refused: Sequence[Step] = ()
    """The steps whose correction did not stand."""


class _Place(NamedTuple):
    path: Path
    field: Field
    value: Any


class _RefusedError(Exception):
    """The argument tells the model why."""


def corrected(corrections: Sequence[Correction], situation: Situation) -> Corrected:
    """A step that has not been started has no card to correct: what was said for it is used when it comes."""
    cards: dict[str, Card] = {}
    changes = []
    objections = []
    refused = []
    for step in (step for step in STEPS if step.name in situation.cards):
        wanted = [each for each in corrections[:MAX_CORRECTIONS] if each.step.upper() in (step.name, step.title)]
        for correction in _in_order(wanted, step):
            card = cards.get(step.name, situation.cards[step.name])
            try:
                place = _place(step, card["chat"], correction.path)
                if place.value != correction.value and not _is_an_unasked_removal(correction, place, situation):
                    cards[step.name] = _applied(correction, place, step, card, situation)
                    changes.append(_told(step, place, correction.value))
            except _RefusedError as error:
                objections.append(Objection(f"corrections {step.name} {correction.path}", correction.value, str(error)))
                refused.append(step)
    return Corrected(cards, changes, objections, refused)


def _in_order(corrections: Sequence[Correction], step: Step) -> list[Correction]:
    """A new entry starts with its name. A year or a removal can move entries, so these come last, and from the end."""
    names = tuple(f".{field.key}" for field in step.fields.values() if isinstance(field, Entries))
    removals = [each for each in corrections if each.value is None]
    changes = [each for each in corrections if each.value is not None]
    changes.sort(key=lambda each: (not each.path.endswith(names), isinstance(each.value, int), each.path))
    return changes + sorted(removals, key=lambda each: each.path, reverse=True)


def _place(step: Step, chat: Json, path: str) -> _Place:
    place = _Place((), step.card, chat)
    for key in path.split("."):
        part = place.field.part(place.value, key)
        if part is None or part.field.role == "computed":
            raise _RefusedError(line("rejected", "no_such_path"))
        place = _Place((*place.path, part.key), part.field, part.value)
    return place


def _is_an_unasked_removal(correction: Correction, place: _Place, situation: Situation) -> bool:
    """A wrong change is read back, and can be seen to be wrong. What has been removed is gone."""
    answer = situation.answer
    is_asked_for = asks_for_change(answer) or may_bear_on(answer, as_text(place.value))
    return correction.value is None and not is_asked_for


def _applied(correction: Correction, place: _Place, step: Step, card: Card, situation: Situation) -> Card:
    testimony = situation.testimony
    is_asked_for = testimony.has_words(correction.quote) if correction.quote else correction.value is not None
    if not is_asked_for:
        raise _RefusedError(line("rejected", "unsaid"))
    if correction.value is None:
        chat = step.card.without(card["chat"], {place.path})
    else:
        chat = step.card.tidied(put(card["chat"], place.path, correction.value))
    if broken := [violation for violation in step.card.check(chat) if violation.severity == "hard"]:
        raise _RefusedError(broken[0].message)

    leaves = [*place.field.leaves(correction.value, place.path)]
    hearing = Hearing(step, testimony, dict.fromkeys(map(wording, leaves), correction.quote or ""))
    new = revised(step, card, chat)
    for rejection in hearing.rejections(new["chat"], card["chat"]):
        if wording(rejection.leaf) in hearing.quotes:
            raise _RefusedError(rejection.objection.reason)
    return withdrawing(step, card, attributed(card, new, hearing, situation))


def _told(step: Step, place: _Place, value: Any) -> str:
    def spelled(value: Any) -> str:
        """An entry is known by its name, which comes first."""
        texts = [leaf.field.spell(leaf.value) for leaf in place.field.leaves(value)]
        return "、".join(texts[:1] if isinstance(value, dict) else texts)

    kind = "removed" if value is None else "changed" if place.value else "added"
    text: str = line("corrected", kind)
    return text.format(title=step.title, label=place.field.label, old=spelled(place.value), new=spelled(value))
