"""A field made of named fields: a whole card, a part of one, or an entry of a list."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from graphs.core.contract import closed_object
from graphs.core.scope import Json
from graphs.self_analysis.fields.asked import Slot
from graphs.self_analysis.fields.field import Field, Part
from graphs.self_analysis.fields.paths import Path
from graphs.self_analysis.fields.rules import Demand


@dataclass(frozen=True, kw_only=True)
class Group(Field):
    fields: Mapping[str, Field]
    key: str | None = None
    """For an entry of a list, the field that names it."""

    shape = "Group"

    def schema(self) -> Json:
        """Every member may be null, for what has not been said yet."""
        return closed_object(
            {name: {"anyOf": [field.schema(), {"type": "null"}]} for name, field in self.fields.items()}
        )

    def demands(self, value: Any) -> Iterator[Demand]:
        if not isinstance(value, dict):
            yield Demand("項目ごとの形で書いてください")

    def parts(self, value: Any) -> list[Part]:
        if not isinstance(value, dict):
            return []
        present = {name: field for name, field in self.fields.items() if value.get(name) or not field.optional}
        return [Part(name, field, value.get(name)) for name, field in present.items()]

    def part(self, value: Any, key: str) -> Part | None:
        return Part(key, self.fields[key], (value or {}).get(key)) if key in self.fields else None

    def slots(self, value: Any, path: Path = (), entry: str | None = None) -> Iterator[Slot]:
        members = value or {}
        for part in self.parts(members):
            yield from part.field.slots(part.value, (*path, part.key), members.get(self.key) or entry)

    def questions(self) -> Iterator[str]:
        for field in self.fields.values():
            yield from field.questions()

    def tidied(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return value | {name: field.tidied(value[name]) for name, field in self.fields.items() if name in value}

    def untidied(self) -> "Group":
        typed = {name: field.untidied() for name, field in self.fields.items() if field.role != "computed"}
        return replace(self, fields=typed)

    def _rebuilt(self, value: Any, parts: dict[str | int, Any]) -> Any:
        is_nameless = self.key is not None and parts[self.key] is None
        if is_nameless:
            return None
        return {name: part for name, part in parts.items() if part is not None or not self.fields[str(name)].optional}
