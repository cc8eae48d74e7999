"""ruamel.yaml, set to read YAML 1.2's core schema and the white space that the standard allows."""

import re
from functools import cached_property
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import Node
from ruamel.yaml.reader import Reader
from ruamel.yaml.resolver import VersionedResolver

from graphs.core.json_data import MAX_DEPTH

TAG_PREFIX = "tag:yaml.org,2002:"

_PLAIN_FORMS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]{1,300}|0o[0-7]+|0x[0-9a-fA-F]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
}
_RESOLVERS = [(TAG_PREFIX + name, re.compile(rf"(?:{form})\Z")) for name, form in _PLAIN_FORMS.items()]
SCALAR_TAGS = {TAG_PREFIX + name for name in ("str", *_PLAIN_FORMS)}

_AFTER_THE_INDENT = re.compile(r"[^ \t\n].*")
_SPACES_UNDER_A_BLOCK_HEADER = re.compile(r"([:-][ \t]+[|>][-+]?\n+) +$", re.MULTILINE)


class _CoreSchema(VersionedResolver):
    """The library's own schema makes objects of dates, and numbers of texts such as 2024_04."""

    @property
    def versioned_resolver(self) -> Any:
        return {None: _RESOLVERS}  # Keyed by a value's first character, with None for any.

    @property
    def processing_version(self) -> tuple[int, int]:
        return (1, 2)


class _TabReader(Reader):
    """The library refuses a tab between words or before a comment, so this shows it a space there.

    Its scanner decides by `peek` and copies by `prefix`, so a value keeps its tabs.
    """

    @cached_property
    def _with_spaces(self) -> str:
        return _AFTER_THE_INDENT.sub(lambda rest: rest[0].replace("\t", " "), self.buffer)

    def peek(self, index: int = 0) -> str:
        return self._with_spaces[self.pointer + index]


def compose(text: str) -> list[Node]:
    """Each document as a tree of nodes, in which an alias is the very node that it names."""
    text = _SPACES_UNDER_A_BLOCK_HEADER.sub(r"\1", text)  # The library takes them for the block's indent.
    return list(_new_yaml().compose_all(text))


def construct(document: Node) -> Any:
    return _new_yaml().constructor.construct_document(document)


def _new_yaml() -> YAML:
    """One for each use, since it keeps state."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Resolver = _CoreSchema
    yaml.Reader = _TabReader
    yaml.max_depth = MAX_DEPTH + 1
    yaml.composer.warn_double_anchors = False
    return yaml
