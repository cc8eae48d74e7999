"""YAML 1.2 and JSON files, read within limits and with the line of every value.

PyYAML supplies the parser. Its own loader follows YAML 1.1, where `no` is false and a date is not text.
"""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from graphs.core.decoding import read_text
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.json_data import MAX_DEPTH, parse_json

MAX_FILE_BYTES = 2**20
MAX_EXPANDED_SIZE = 2 * MAX_FILE_BYTES
_VALUE_SIZE = 8

Keys = tuple[str | int, ...]

_SCALARS: dict[str, Callable[[str], Any]] = {
    r"~|null|Null|NULL|": lambda _: None,
    r"true|True|TRUE|false|False|FALSE": lambda text: text[0] in "tT",
    r"[-+]?[0-9]{1,300}": int,
    r"0o[0-7]+|0x[0-9a-fA-F]+": lambda text: int(text, 0),
    r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?": float,
    r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)": lambda text: float(text.replace(".", "")),
}


@dataclass(frozen=True)
class Place:
    """A value's place in a file, for messages."""

    file: Path
    lines: Mapping[Keys, int] = field(default_factory=dict)
    keys: Keys = ()

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self.file, self.lines, (*self.keys, option_name(key) if isinstance(key, str) else key))

    def __str__(self) -> str:
        known = (self.lines.get(self.keys[:length]) for length in range(len(self.keys), -1, -1))
        return f"{self.file}:{next(filter(None, known), 1)}"

    def error(self, message: str) -> AyumiError:
        return AyumiError("config", f"{self}: {message}")

    def warn(self, message: str) -> None:
        warnings.warn(f"{self}: {message}", AyumiWarning, stacklevel=1)


def option_name(key: str) -> str:
    """snake_case, from any of the three spellings."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", key).lower()


def read_document(file: Path) -> tuple[Any, Place]:
    text = read_text(file, MAX_FILE_BYTES)
    if file.suffix.lower() == ".json":
        return parse_json(text, str(file), "config"), Place(file)
    # libyaml is ten times faster, but refuses an emoji that is escaped as JSON escapes it.
    fast = yaml.__with_libyaml__ and not re.search(r"\\u[dD][89abAB]", text)
    builder = _Builder(file, _events(text, yaml.CSafeLoader if fast else yaml.SafeLoader))
    try:
        return builder.document(), Place(file, builder.lines)
    except yaml.YAMLError as error:
        mark, problem = (
            getattr(error, "problem_mark", None),
            getattr(error, "problem", None) or "it holds a control character",
        )
        remedy = "Indent with ordinary spaces, and quote any text that holds ': ' or starts with a bracket."
        raise AyumiError(
            "config", f"{file}:{mark.line + 1 if mark else 1}: Not valid YAML: {problem}. {remedy}"
        ) from None


def _events(text: str, parser: Any) -> Iterator[Any]:
    for event in yaml.parse(text, parser):
        if isinstance(event, yaml.ScalarEvent) and event.style == '"':
            event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield event


class _Anchor(NamedTuple):
    value: Any
    size: int
    height: int


class _Builder:
    def __init__(self, file: Path, events: Iterator[Any]) -> None:
        self.file, self.events = file, events
        self.lines: dict[Keys, int] = {}
        self.anchors: dict[str, _Anchor] = {}
        self.size = self.deepest = 0

    def document(self) -> Any:
        starts = (event for event in self.events if isinstance(event, yaml.NodeEvent))
        value = self._value(first, ()) if (first := next(starts, None)) else None
        for event in starts:
            if getattr(event, "value", None) != "":  # A closing `---` opens an empty document.
                raise self._error(event, "A second document starts here. Keep one agent to a file.")
        return value

    def _value(self, event: Any, keys: Keys) -> Any:
        self.lines.setdefault(keys, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if (anchor := self.anchors.get(event.anchor or "")) is None:
                raise self._error(event, f"*{event.anchor} names no finished anchor. Define it first, outside itself.")
            self._count(event, anchor.size, len(keys) + anchor.height)
            return anchor.value
        size, deepest, self.deepest = self.size, self.deepest, 0
        self._count(event, _VALUE_SIZE + len(getattr(event, "value", "")), len(keys))
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*keys, index)) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(keys)
        if event.anchor:
            self.anchors[event.anchor] = _Anchor(value, self.size - size, self.deepest - len(keys))
        self.deepest = max(deepest, self.deepest)
        return value

    def _mapping(self, keys: Keys) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, "A key must be text. Quote a value that starts with {{ or [.")
            if event.value in mapping:
                raise self._error(event, f"{event.value!r} is given twice. Remove one.")
            if event.value.startswith("\u3000"):
                raise self._error(event, "This line is indented with full-width spaces. Use ordinary ones.")
            place = (*keys, option_name(event.value))
            self.lines[place] = getattr(event.start_mark, "line", 0) + 1
            mapping[event.value] = self._value(next(self.events), place)
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping

    def _scalar(self, event: Any) -> Any:
        tag = (event.tag or "").removeprefix("tag:yaml.org,2002:")
        if tag not in ("", "!", "str", "int", "float", "bool", "null"):
            raise self._error(event, f"The tag {tag} is not supported. Write a plain value.")
        if tag in ("!", "str") or (event.style and not tag):
            return event.value
        return next(
            (read(event.value) for form, read in _SCALARS.items() if re.fullmatch(form, event.value)), event.value
        )

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, size: int, depth: int) -> None:
        self.size, self.deepest = self.size + size, max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(event, f"This is nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if self.size > MAX_EXPANDED_SIZE:
            raise self._error(event, "With its aliases expanded, the file is too large. Use fewer of them.")

    def _error(self, event: Any, message: str) -> AyumiError:
        return AyumiError("config", f"{self.file}:{event.start_mark.line + 1}: {message}")
