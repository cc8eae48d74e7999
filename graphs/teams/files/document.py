"""A YAML or JSON file as data."""

from pathlib import Path
from typing import Any

from graphs.core.decoding import read_text
from graphs.core.json_data import parse_json
from graphs.teams.files.place import Place

MAX_FILE_BYTES = 2**20


def read_document(file: Path) -> tuple[Any, Place]:
    text = read_text(file, MAX_FILE_BYTES)
    if file.suffix.lower() == ".json":
        return parse_json(text, str(file), "config"), Place(file)

    from graphs.teams.files.yaml_reading import parse_yaml  # Slow to import, and routing needs none.

    return parse_yaml(text, file)
