"""A step's card as it is saved, and the order in which the steps come."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NotRequired, TypedDict

import prompts
from graphs.core.errors import AyumiError, UserFacingError
from graphs.core.scope import Json
from graphs.self_analysis.fields import OPTIONAL_ROLES, Group, Slot, dotted, leaves, slots, without
from graphs.self_analysis.japanese import comparable
from graphs.self_analysis.rubric import check
from graphs.self_analysis.schemas import CARDS, Step


class Card(TypedDict):
    chat: Json
    complete: bool
    closed: bool
    """The session has moved past the step, whether or not it is complete."""
    skipped: bool
    stale: bool
    """An earlier step has changed since this one was written."""
    warnings: list[str]
    sources: dict[str, str]
    """For each dotted path of `chat`, the student's sentence that supports it."""
    suggestions: list[str]
    """The paths whose values the coach supplied."""
    edits: NotRequired[list[str]]
    """What the student typed into the card directly. It counts among their words."""
    moods: NotRequired[dict[str, int]]
    """In HISTORY, the student's own rating of each event, by its year, a space and its name."""
    since: NotRequired[dict[str, str]]
    """In REFLECT, the day from which each milestone's `days` count."""
    progress: Json
    """Where the dialogue stands within the step. It is emptied when the step closes."""


Cards = Mapping[str, Card]

MOODS = {2: "とても高い", 1: "高い", 0: "ふつう", -1: "低い", -2: "とても低い"}


def card_of(cards: Cards, step: Step) -> Card:
    return cards.get(step) or Card(
        chat=without(CARDS[step], {}, set()),
        complete=False,
        closed=False,
        skipped=False,
        stale=False,
        warnings=[],
        sources={},
        suggestions=[],
        progress={},
    )


def content(step: Step, chat: Json) -> Json:
    """A well-typed chat in its declared shape, without its question, and with what code derives."""
    shaped: Json = without(CARDS[step], chat, set())
    if step is Step.VISION:
        shaped["uniq_score"] = uniq_score(shaped["vision"]) if shaped["vision"] else None
    return shaped


def unsaid(step: Step, chat: Json) -> list[Slot]:
    """The slots that the student has yet to fill. Labels and advice are not theirs to give."""
    return [slot for slot in slots(CARDS[step], chat) if not slot.filled and slot.role not in OPTIONAL_ROLES]


def revised(step: Step, card: Card, chat: Json) -> Card:
    """The card with a new chat, judged afresh."""
    chat = content(step, chat)
    if complete := not unsaid(step, chat):
        chat |= {name: [] for name in ("tips", "alt_taglines") if chat.get(name, []) is None}
    warnings = [violation.message for violation in check(CARDS[step], chat) if violation.severity == "soft"]
    return card | {"chat": chat, "complete": complete, "warnings": list(dict.fromkeys(warnings))}


def edited(step: Step, card: Card, changes: Json) -> Card:
    """The card with the student's own changes, which are no longer anyone's suggestion."""
    changes = {name: value for name, value in changes.items() if name != "question"}
    chat = in_year_order(_changed(CARDS[step], card["chat"], changes)) | {"uniq_score": None}
    if hard := [violation.message for violation in check(CARDS[step], chat) if violation.severity == "hard"]:
        raise UserFacingError("input_schema", "".join(dict.fromkeys(hard)))
    new = revised(step, card, chat)
    before = {dotted(path): value for path, _, value in leaves(CARDS[step], card["chat"])}
    after = {dotted(path): value for path, field, value in leaves(CARDS[step], new["chat"]) if field.role != "computed"}
    # A value that has only moved, as entries do when one is removed, keeps its source or its mark.
    # So does one whose punctuation alone has changed.
    origins = {_essence(path, value): path for path, value in before.items()}
    was = {path: path if before.get(path) == v else origins.get(_essence(path, v)) for path, v in after.items()}
    return new | {
        "sources": {path: card["sources"][old] for path, old in was.items() if old in card["sources"]},
        "suggestions": [path for path, old in was.items() if old in card["suggestions"]],
        "edits": [*card.get("edits", []), *(str(after[path]) for path, old in was.items() if old is None)],
        "progress": {},
    }


def _changed(group: Group, old: Json | None, changes: Json) -> Json:
    if unknown := changes.keys() - group.fields.keys():
        raise AyumiError("input_schema", f"There is no field {min(unknown)!r} among {', '.join(group.fields)}.")
    new = dict(old or {})
    for name, value in changes.items():
        field = group.fields[name]
        new[name] = (
            _changed(field, new.get(name), value) if isinstance(field, Group) and isinstance(value, dict) else value
        )
    return new


def _essence(path: str, value: Any) -> tuple[str, ...]:
    return *(part for part in path.split(".") if not part.isdigit()), "".join(filter(str.isalnum, str(value)))


def rated(card: Card, moods: Mapping[str, int]) -> Card:
    if not set(moods.values()) <= MOODS.keys():
        raise AyumiError("input_schema", f"A mood is a whole number from {min(MOODS)} to {max(MOODS)}.")
    events = {_event_key(event) for event in card["chat"].get("timeline") or ()}
    return card | {"moods": {name: mood for name, mood in moods.items() if name in events}} if events else card


def mood_of(card: Card, event: Json) -> int | None:
    return card.get("moods", {}).get(_event_key(event))


def _event_key(event: Json) -> str:
    return f"{event['year'] or ''} {event['event']}".strip()


def dated(card: Card, today: date) -> Card:
    """A new or changed milestone counts from today, and the others keep their dates."""
    keys, since = map(milestone_key, card["chat"]["milestones"] or ()), card.get("since", {})
    return card | {"since": {key: since.get(key, today.isoformat()) for key in keys}}


def milestone_key(milestone: Json) -> str:
    return f"{milestone['days']} {milestone['kpi']}"


def closed(card: Card, *, skipped: bool = False) -> Card:
    return card | {"closed": True, "skipped": skipped and not card["complete"], "stale": False, "progress": {}}


def in_year_order(chat: Json) -> Json:
    timeline = chat.get("timeline")
    if isinstance(timeline, list) and all(isinstance(event, dict) for event in timeline):
        return chat | {
            "timeline": sorted(timeline, key=lambda e: e["year"] if isinstance(e.get("year"), int) else 9999)
        }
    return chat


def saving(cards: Cards, step: Step, card: Card) -> dict[str, Card]:
    """The cards to write when `step` gets `card`: it, and the later ones that a change makes stale."""
    changed = content(step, card["chat"]) != content(step, card_of(cards, step)["chat"])
    stale = [later for later in step.later if changed and later in cards and not cards[later]["skipped"]]
    return {step.value: card} | {later.value: cards[later] | {"stale": True} for later in stale}


def no_gaps(cards: Cards) -> bool:
    return bool(card_of(cards, Step.GAP)["chat"]["gaps"] == [])


def first_open(cards: Cards) -> Step | None:
    """The step to work on next. With no gaps there is no VISION."""
    steps = (step for step in Step if not (step is Step.VISION and no_gaps(cards)))
    return next((step for step in steps if not card_of(cards, step)["closed"]), None)


def uniq_score(vision: str) -> float:
    """One minus the highest trigram similarity (Jaccard) to a stock phrase: higher is less like one."""
    own = _trigrams(vision)
    stock = map(_trigrams, prompts.read("self_analysis/stock_phrases.txt").splitlines())
    return round(1 - max(len(own & other) / len(own | other) for other in stock), 2)


def _trigrams(text: str) -> set[Any]:
    letters = [letter for letter in comparable(text) if letter.isalnum()]
    return set(zip(letters, letters[1:], letters[2:], strict=False))
