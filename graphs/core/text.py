"""Text as people type, count and save it."""

import codecs
import json
import unicodedata
from pathlib import Path
from typing import Any

import regex

from graphs.core.errors import AyumiError, Kind

MAX_DEPTH = 32
MAX_OUTPUT = 20_000
MAX_TEXT_LENGTH = 100_000
MAX_FILE_BYTES = 16 * 2**20

# Controls, lone surrogates, and marks that are invisible or reorder the display. Joiners stay: emoji need them.
_UNSAFE = regex.compile(r"[[\p{Cc}\p{Cs}\ufeff\u200b\u202a-\u202e\u2066-\u2069\ufffe\uffff]--[\n\t]]", regex.V1)
_LINE_BREAK = regex.compile(r"\r\n|[\r\x85\u2028\u2029]")
_OUTSIDE_STRINGS = regex.compile(r'"(?:[^"\\]++|\\.)*+"?(*SKIP)(*FAIL)|[\u3000\uff01-\uff5e]+', regex.DOTALL)
_PILED_MARKS = regex.compile(
    r"(?<=[\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+"
)  # Normalising them takes quadratic time.
_GRAPHEME = regex.compile(r"\X")


def clean(text: str) -> str:
    """Make text safe for every database and model client, leaving what the writer sees as it was."""
    return unicodedata.normalize("NFC", _PILED_MARKS.sub("", _UNSAFE.sub("", _LINE_BREAK.sub("\n", text)))).strip()


def visible(text: str) -> str:
    """Spell out what `clean` would remove, for a reader who has to see everything."""
    return _UNSAFE.sub(lambda hidden: ascii(hidden[0])[1:-1], text)


def clean_all(data: Any, depth: int = MAX_DEPTH) -> Any:
    """`clean` every string in JSON data."""
    if depth < 0:
        raise AyumiError("too_large", f"The JSON is nested more than {MAX_DEPTH} levels deep.")
    match data:
        case str():
            return clean(data)
        case list():
            return [clean_all(item, depth - 1) for item in data]
        case dict():
            return {clean_all(key): clean_all(value, depth - 1) for key, value in data.items()}
    return data


def one_width(text: str) -> str:
    """A form for comparing, in which full-width and half-width characters are the same."""
    return unicodedata.normalize("NFKC", text)


def length(text: str) -> int:
    """Count characters as a person does: a family emoji or a decomposed が is one."""
    return len(_GRAPHEME.findall(text))


def bounded(text: str, limit: int = MAX_OUTPUT) -> str:
    """Keep the start and the end: a test run says what failed last."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[{len(text) - limit:,} characters left out.]\n{text[-limit // 2 :]}"


def storable(data: Any) -> Any:
    """Plain JSON that any database and client takes. Other objects become text, and NaN becomes null."""
    try:
        return json.loads(as_text([data]).encode(errors="replace"), parse_constant=lambda _: None)[0]
    except (RecursionError, TypeError, ValueError):
        raise AyumiError("too_large", "The data is nested too deeply, or cannot be written as JSON.") from None


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(limit + 1), str(path), limit)
    except OSError as error:
        raise AyumiError("not_found", f"{path} cannot be read: {error.strerror}.") from None


def decode(data: bytes, name: str, limit: int = MAX_FILE_BYTES) -> str:
    """Read a file saved as UTF-8, Shift_JIS, or UTF-16 with its byte-order mark."""
    return _LINE_BREAK.sub("\n", decode_exactly(data, name, limit)[0].removeprefix("\ufeff"))


def decode_exactly(data: bytes, name: str, limit: int) -> tuple[str, str]:
    """The text with its own line ends and byte-order mark, and its encoding."""
    if len(data) > limit:
        raise AyumiError("too_large", f"{name} is larger than {limit // 2**20} MB.")
    marked = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2])
    for encoding in (marked,) if marked else ("utf-8", "cp932"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        # Shift_JIS accepts almost any bytes, but text holds few NULs and no ZIP or PDF signature.
        if text.count("\0") <= 1 + len(text) // 20 and not text.startswith(("PK\x03\x04", "%PDF-")):
            return text, encoding
    raise AyumiError("input_schema", f"{name} is not UTF-8 or Shift_JIS text. Save it as plain text in UTF-8.")


def parse_json(text: str, name: str, kind: Kind = "input_schema", line: int = 1) -> Any:
    """Parse JSON in which digits, spaces and punctuation outside the strings may be full-width."""
    if not text.isascii():
        text = _OUTSIDE_STRINGS.sub(lambda part: one_width(part[0]), text)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"{name}:{line - 1 + error.lineno}"
        raise AyumiError(kind, f"{place}: not valid JSON: {error.msg} at column {error.colno}.") from None
    except (RecursionError, ValueError):
        raise AyumiError(kind, f"{name} is nested too deeply, or holds too long a number.") from None
