"""The parts of an agent file that may stand in files of their own: schemas and instructions."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from graphs.core.decoding import read_text
from graphs.core.json_data import MAX_DEPTH
from graphs.core.scope import Json
from graphs.teams.files.document import MAX_FILE_BYTES, read_document
from graphs.teams.files.place import Place
from graphs.teams.files.spec import InstructionSpec, parse
from graphs.teams.templates import Template

MAX_SCHEMA_FILES = 200


def beside(place: Place, name: str) -> Path:
    """The file that a value names, relative to the file that holds it."""
    file = place.file.parent / name
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        raise place.error(f"{name} does not exist. A path is relative to the file that names it.")
    return file


@dataclass
class SchemaReader:
    """Reads one schema, in which any part may be the path of a file."""

    opened: int = field(default=0, init=False)

    def read(self, data: Any, place: Place) -> Json | None:
        schema = self._part(data, place, 0)
        is_object = isinstance(schema, dict) and schema.get("type") == "object"
        if schema is not None and not is_object:
            raise place.error("A schema must have `type: object`, or be the path of a file that does.")
        return cast("Json | None", schema)

    def _part(self, data: Any, place: Place, depth: int) -> Any:
        if depth > MAX_DEPTH or self.opened > MAX_SCHEMA_FILES:
            raise place.error("The schema includes itself, or too many files. Use $ref for a recursive one.")
        if isinstance(data, str):
            self.opened += 1
            return self._part(*read_document(beside(place, data)), depth + 1)
        if not isinstance(data, dict):
            return data
        schema = dict(data)
        if "items" in data:
            schema["items"] = self._part(data["items"], place / "items", depth + 1)
        if isinstance(data.get("properties"), dict):
            schema["properties"] = {
                name: self._part(part, place / "properties" / name, depth + 1)
                for name, part in data["properties"].items()
            }
        return schema


def instructions(data: Any, place: Place) -> list[tuple[str, Template]]:
    if isinstance(data, list):
        return [part for index, item in enumerate(data) for part in instructions(item, place / index)]
    if data is None:
        return []
    spec = parse(InstructionSpec, {"content": data} if isinstance(data, str) else data, place)
    if spec.content is not None:
        source = spec.content
    elif spec.url is not None:
        place = Place(beside(place / "url", spec.url))
        source = read_text(place.file, MAX_FILE_BYTES)
    else:
        raise place.error("Instructions need `content`, or a file as `url`.")
    role = "assistant" if spec.role == "agent" else spec.role
    with place.blamed():
        return [(role, Template(source, place.file.parent.resolve()))]
