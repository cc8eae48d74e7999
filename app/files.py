"""The files that users hand to a command."""

import re
import sys
from pathlib import Path
from typing import Any

from graphs.core.errors import AyumiError
from graphs.core.scope import Json
from graphs.core.text import MAX_FILE_BYTES, decode, parse_json, read_text


def read_transcript(path: Path) -> Any:
    """A file's messages: a JSON list of them, alone or under `messages`, or else its text as the student's."""
    text = read_text(path)
    if path.suffix.lower() != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"', text):
        return [{"role": "user", "content": text}]
    data = parse_json(text, str(path))
    return data.get("messages") if isinstance(data, dict) else data


def read_input(given: str) -> Json:
    """An agent's input from JSON, `@file` or `-`. A `.txt` or `.md` file is the input's `message`."""
    if given == "-":
        name, text = "standard input", decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input")
    elif given.startswith("@"):
        name, text = given[1:], read_text(Path(given[1:]).expanduser())
    else:
        name, text = "--input", given
    if name.lower().endswith((".txt", ".md")) and not re.match(r'\s*\{\s*"', text):
        return {"message": text}
    if not isinstance(data := parse_json(text, name), dict):
        raise AyumiError("input_schema", f"""{name} must be a JSON object, such as {{"message": "..."}}.""")
    return data
