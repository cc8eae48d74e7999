"""Bytes as text."""

import codecs
from pathlib import Path

from graphs.core.errors import AyumiError
from graphs.core.text import with_newlines

MAX_FILE_BYTES = 16 * 2**20


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(limit + 1), str(path), limit)
    except OSError as error:
        raise AyumiError("not_found", f"{path} cannot be read: {error.strerror}.") from None


def decode(data: bytes, name: str, limit: int = MAX_FILE_BYTES) -> str:
    """Read a file saved as UTF-8, Shift_JIS, or UTF-16 with its byte-order mark."""
    return with_newlines(decode_exactly(data, name, limit)[0].removeprefix("\ufeff"))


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
