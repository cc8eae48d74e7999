"""The files that users hand to a command, and get from one."""

import re
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from graphs.core.artifacts import write_files
from graphs.core.decoding import MAX_FILE_BYTES, decode, read_text
from graphs.core.errors import AyumiError
from graphs.core.json_data import parse_json
from graphs.core.scope import Json
from graphs.core.text import clean

_JSON_OBJECT = re.compile(r'\s*\{\s*"')


def read_transcript(path: Path) -> Any:
    """A file's messages: a JSON list of them, alone or under `messages`, or else its text as the student's."""
    text = read_text(path)
    if path.suffix.lower() != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"', text):
        return [{"role": "user", "content": text}]
    data = parse_json(text, str(path))
    return data.get("messages") if isinstance(data, dict) else data


def read_input(given: str) -> Json:
    """An agent's input from JSON, `@file` or `-`. A `.txt` or `.md` file is the input's `message`."""
    name, text = _named_text(given)
    is_prose = name.lower().endswith((".txt", ".md")) and not _JSON_OBJECT.match(text)
    if is_prose:
        return {"message": text}
    data = parse_json(text, name)
    if not isinstance(data, dict):
        raise AyumiError("input_schema", f"""{name} must be a JSON object, such as {{"message": "..."}}.""")
    return data


def read_request(given: str) -> str:
    return read_standard_input() if given == "-" else given


def read_standard_input() -> str:
    return decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input")


def read_rows(path: Path) -> Iterator[tuple[int, Json]]:
    """The lines of a file with their numbers: each is a JSON object with `text`, or else plain text."""
    text = read_standard_input() if str(path) == "-" else read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or _JSON_OBJECT.match(text)
    for number, line in enumerate(text.split("\n"), 1):
        if not clean(line):
            continue
        row = parse_json(line, str(path), line=number) if is_json else {"text": line}
        has_text = isinstance(row, dict) and isinstance(row.get("text"), str)
        if not has_text:
            raise AyumiError("input_schema", f"""{path}:{number}: a line must be like {{"text": "..."}}.""")
        yield number, row


def save_artifacts(files: dict[str, bytes], folder: Path) -> list[Path]:
    """Write a run's files, in a numbered folder inside `folder` if they would replace others."""
    free = folder
    numbers = count(2)
    while any((free / name).exists() for name in files):
        free = folder / str(next(numbers))
    try:
        if files:
            write_files(files, free)
    except OSError as error:
        raise AyumiError("config", f"{error.filename}: {error.strerror}. Choose another --artifacts.") from None
    return [free / name for name in files]


def _named_text(given: str) -> tuple[str, str]:
    if given == "-":
        return "standard input", read_standard_input()
    if given.startswith("@"):
        return given[1:], read_text(Path(given[1:]).expanduser())
    return "--input", given
