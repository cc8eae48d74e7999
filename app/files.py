"""Reading the files that users name."""

import json
import re
from pathlib import Path
from typing import Any

from graphs.core.errors import AyumiError
from graphs.core.text import decode

MAX_FILE_BYTES = 16 * 2**20


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise AyumiError("not_found", f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise AyumiError("too_large", f"{path} is larger than {MAX_FILE_BYTES // 2**20} MB.")
    return decode(data, str(path))


def read_transcript(path: Path) -> Any:
    """A file's messages: a JSON list of them, alone or under `messages`, or else its text as the student's."""
    text = read_text(path)
    if path.suffix.lower() != ".json" and not re.match(r'\s*(\[\s*)?\{\s*"', text):
        return [{"role": "user", "content": text}]
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise AyumiError("input_schema", f"{path}:{error.lineno}: not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise AyumiError("input_schema", f"{path} is nested too deeply, or holds too long a number.") from None
    return data.get("messages") if isinstance(data, dict) else data
