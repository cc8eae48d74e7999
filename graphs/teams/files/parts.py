"""The parts of an agent file that may stand in files of their own, and the choice of model."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphs.core.decoding import read_text
from graphs.core.errors import AyumiError
from graphs.core.json_data import MAX_DEPTH
from graphs.core.scope import Json
from graphs.teams.files.document import MAX_FILE_BYTES, read_document
from graphs.teams.files.place import Place
from graphs.teams.files.spec import InstructionSpec, ModelSpec, parse
from graphs.teams.templates import Template

MAX_SCHEMA_FILES = 200
_PROVIDERS = {"google": "google_genai", "gemini": "google_genai", "bedrock": "bedrock_converse"} | {
    name: name for name in ("openai", "anthropic", "deepseek", "ollama", "openrouter", "xai")
}


@dataclass(frozen=True)
class ModelChoice:
    name: str | None = None
    settings: tuple[tuple[str, Any], ...] = ()

    def overridden(self, data: Any, place: Place) -> "ModelChoice":
        """This choice with a file's `model` laid over it."""
        if data is None:
            return self
        spec = parse(ModelSpec, {"model": data} if isinstance(data, str) else data, place)
        name = spec.model or (f"{spec.provider}:{spec.name}" if spec.provider and spec.name else spec.name)
        settings = spec.model_dump(exclude={"model", "provider", "name"}, exclude_none=True)
        if isinstance(effort := settings.pop("thinking_effort", None), str):
            settings["reasoning_effort"] = effort
        elif effort is not None:
            (place / "thinking_effort").warn(
                "A token budget is not supported, and is ignored. Use low, medium or high."
            )
        return ModelChoice(
            _langchain_name(name) if name else self.name, tuple((dict(self.settings) | settings).items())
        )


def _langchain_name(name: str) -> str:
    """`provider:model`, from AIGNE's `provider/model` and its names for providers."""
    name = name.removeprefix("aignehub:").removeprefix("aignehub/")
    provider = name.replace("/", ":").partition(":")[0]
    known = _PROVIDERS.get(provider.lower())
    return f"{known}:{name[len(provider) + 1 :]}" if known and provider != name else name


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
        schema = None if data is None else self._part(data, place, 0)
        if schema is not None and not (isinstance(schema, dict) and schema.get("type") == "object"):
            raise place.error("A schema must have `type: object`, or be the path of a file that does.")
        return schema

    def _part(self, data: Any, place: Place, depth: int) -> Any:
        if depth > MAX_DEPTH or self.opened > MAX_SCHEMA_FILES:
            raise place.error("The schema includes itself, or too many files. Use $ref for a recursive one.")
        if isinstance(data, str):
            self.opened += 1
            return self._part(*read_document(beside(place, data)), depth + 1)
        if not isinstance(data, dict):
            return data
        parts = {"items": self._part(data["items"], place / "items", depth + 1)} if "items" in data else {}
        if isinstance(properties := data.get("properties"), dict):
            parts["properties"] = {n: self._part(p, place / "properties" / n, depth + 1) for n, p in properties.items()}
        return data | parts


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
    try:
        return [("assistant" if spec.role == "agent" else spec.role, Template(source, place.file.parent.resolve()))]
    except AyumiError as error:
        raise place.error(error.message) from None
