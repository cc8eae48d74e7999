"""The student's own changes to a card, made in the editor."""

from typing import Any

from graphs.core.errors import AyumiError, UserFacingError
from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card
from graphs.self_analysis.cards.revising import revised
from graphs.self_analysis.fields.group import Group
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.step import Step


def edited(step: Step, card: Card, changes: Json) -> Card:
    """The card with the changes, which are no longer anyone's suggestion."""
    changes = {name: value for name, value in changes.items() if name != "question"}
    chat = step.card.tidied(_changed(step.card, card["chat"], changes))
    refusals = [violation.message for violation in step.card.check(chat) if violation.severity == "hard"]
    if refusals:
        raise UserFacingError("input_schema", "".join(dict.fromkeys(refusals)))
    new = revised(step, card, chat)
    values = _values(step, new)
    origins = _origins(_values(step, card), values)
    typed = [str(value) for path, value in values.items() if path not in origins]
    return new | {
        "sources": {path: card["sources"][old] for path, old in origins.items() if old in card["sources"]},
        "suggestions": [path for path, old in origins.items() if old in card["suggestions"]],
        "edits": [*card.get("edits", []), *typed],
        "progress": {},
    }


def _changed(group: Group, old: Json | None, changes: Json) -> Json:
    unknown = changes.keys() - group.fields.keys()
    if unknown:
        raise AyumiError("input_schema", f"There is no field {min(unknown)!r} among {', '.join(group.fields)}.")
    new = dict(old or {})
    for name, value in changes.items():
        field = group.fields[name]
        if isinstance(field, Group) and isinstance(value, dict):
            new[name] = _changed(field, new.get(name), value)
        else:
            new[name] = value
    return new


def _values(step: Step, card: Card) -> Json:
    leaves = step.card.leaves(card["chat"])
    return {dotted(leaf.path): leaf.value for leaf in leaves if leaf.field.role != "computed"}


def _origins(before: Json, after: Json) -> dict[str, str]:
    """For each value that is not new, the path that it had.

    One that has only moved, as entries do when one is removed, is not new. Nor is one with other punctuation.
    """
    old_paths = {_essence(path, value): path for path, value in before.items()}
    origins = {}
    for path, value in after.items():
        if before.get(path) == value:
            origins[path] = path
        elif _essence(path, value) in old_paths:
            origins[path] = old_paths[_essence(path, value)]
    return origins


def _essence(path: str, value: Any) -> tuple[str, ...]:
    names = [part for part in path.split(".") if not part.isdigit()]
    letters = "".join(filter(str.isalnum, str(value)))
    return (*names, letters)
