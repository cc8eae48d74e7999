"""A small vocabulary for declaring a step's card. The rubric, the JSON Schema and the questions all read it."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

from graphs.core.contract import closed_object
from graphs.core.scope import Json

Path = tuple[str | int, ...]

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


class Rule(NamedTuple):
    holds: Callable[[Any], bool]
    demand: str
    """What the field must be, as the end of a Japanese sentence that starts with its label."""
    soft: bool = False
    """A dictionary can be wrong about wording, so a soft rule warns and never blocks."""


@dataclass(frozen=True)
class Text:
    label: str
    role: Role = "fact"
    _: KW_ONLY
    limit: int | None = None
    rule: Rule | None = None
    options: dict[str, str] | None = None
    """The allowed values, with their Japanese names."""


@dataclass(frozen=True)
class Number:
    label: str
    role: Role
    low: int
    high: int


@dataclass(frozen=True)
class Group:
    label: str
    fields: dict[str, "Field"]
    key: str | None = None
    """For an entry of a list, the field that names it."""


@dataclass(frozen=True)
class Items:
    item: Text | Group
    least: int
    most: int | None = None
    _: KW_ONLY
    or_none: bool = False
    """Whether an empty list is a finished answer, whatever `least` says."""
    rule: Rule | None = None

    @property
    def label(self) -> str:
        return self.item.label


Field = Text | Number | Group | Items


OPTIONAL_ROLES = ("label", "advice", "computed")
"""What the student need not give, and so never holds up a step."""


def role_of(field: Field) -> Role:
    leaf = field.item if isinstance(field, Items) else field
    return "fact" if isinstance(leaf, Group) else leaf.role


class Slot(NamedTuple):
    """A part of a card that one question can fill."""

    path: Path
    field: Text | Number | Items
    value: Any
    entry: str | None = None
    """The name of the list entry that the slot belongs to."""

    @property
    def name(self) -> str:
        return str(self.path[-1])

    @property
    def role(self) -> Role:
        return role_of(self.field)

    @property
    def holds_entries(self) -> bool:
        return isinstance(self.field, Items) and isinstance(self.field.item, Group)

    @property
    def filled(self) -> bool:
        if isinstance(self.field, Items) and self.value is not None:
            return len(self.value) >= self.field.least or (self.field.or_none and not self.value)
        return self.value is not None


def slots(field: Field, value: Any, path: Path = (), entry: str | None = None) -> Iterator[Slot]:
    """The slots of a well-typed card in the order of asking. A list of entries follows its entries."""
    if isinstance(field, Group):
        value = value or {}
        for name, child in field.fields.items():
            yield from slots(child, value.get(name), (*path, name), value.get(field.key) or entry)
        return
    if isinstance(field, Items) and isinstance(field.item, Group):
        for index, item in enumerate(value or []):
            yield from slots(field.item, item, (*path, index))
    yield Slot(path, field, value, entry)


def leaves(field: Field, value: Any) -> Iterator[tuple[Path, Text | Number, Any]]:
    """Every text and number that a well-typed card holds."""
    for slot in slots(field, value):
        if not isinstance(slot.field, Items):
            if slot.value is not None:
                yield slot.path, slot.field, slot.value
        elif isinstance(slot.field.item, Text):
            for index, item in enumerate(slot.value or []):
                yield (*slot.path, index), slot.field.item, item


def without(field: Field, value: Any, dropped: set[Path], path: Path = ()) -> Any:
    """Copy a card in its declared shape, leaving out the dropped paths and the entries that they leave nameless."""
    if path in dropped or value in (None, ""):
        return None
    if isinstance(field, Group):
        group = {name: without(child, value.get(name), dropped, (*path, name)) for name, child in field.fields.items()}
        return None if field.key and group[field.key] is None else group
    if isinstance(field, Items):
        items = [without(field.item, item, dropped, (*path, index)) for index, item in enumerate(value)]
        kept = [item for item in items if item is not None]
        return None if value and not kept else kept  # An emptied list is "not said yet", not "none".
    return value


def overlay(draft: Any, update: Any) -> Any:
    """Lay an update over a draft. A null or an empty list in the update erases nothing."""
    if isinstance(draft, dict) and isinstance(update, dict):
        return draft | {name: overlay(draft.get(name), value) for name, value in update.items()}
    return draft if update is None or (update == [] and draft) else update


def put(card: Any, path: Path, value: Any) -> Any:
    """Copy a card with one value changed."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        return [*card[:key], put(card[key], rest, value), *card[key + 1 :]]
    return (card or {}) | {key: put((card or {}).get(key), rest, value)}


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def json_schema(field: Field, *, nullable: bool = True) -> Json:
    """The shape alone. Given counts or lengths, a server would pad or cut the student's words to fit them."""
    schema: Json
    match field:
        case Group(fields=fields):
            schema = closed_object({name: json_schema(child) for name, child in fields.items()})
        case Items(item=item):
            schema = {"type": "array", "items": json_schema(item, nullable=False)}
        case Number(role=role):
            schema = {"type": "number" if role == "computed" else "integer"}
        case Text(options=options):
            schema = {"type": "string"} | ({"enum": list(options)} if options else {})
    return {"anyOf": [schema, {"type": "null"}]} if nullable else schema
