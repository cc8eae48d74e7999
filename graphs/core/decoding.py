"""Bytes as text: UTF-8, Shift_JIS, EUC-JP, or UTF-16 with its byte-order mark."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from graphs.core.errors import AyumiError
from graphs.core.text import with_newlines

MAX_FILE_BYTES = 16 * 2**20
BYTE_ORDER_MARK = "\ufeff"

# How odd a reading may look to charset-normalizer. Its default refuses a heading full of brackets.
_TO_READ = 1.0
_TO_EDIT = 0.2

_UTF_16_BY_MARK = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_ASCII_AND_HALF_WIDTH_KANA = re.compile(rb"[\x00-\x7f\xa1-\xdf]*")
_TWO_KANA_OF_EUC_JP = re.compile(rb"[\xa4\xa5].[\xa4\xa5]")
_OTHER_FORMATS = ("PK\x03\x04", "%PDF-")
_ISO_2022_JP_ESCAPE = "\x1b$B"


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(limit + 1), str(path), limit)
    except OSError as error:
        raise AyumiError("not_found", f"{path} cannot be read: {error.strerror}.") from None


def decode(data: bytes, name: str, limit: int = MAX_FILE_BYTES) -> str:
    """The text with plain newlines, and no byte-order mark."""
    if len(data) > limit:
        raise AyumiError("too_large", f"{name} is larger than {limit // 2**20} MB.")
    encoding = _encoding_of(data, _TO_READ)
    text = data.decode(encoding) if encoding else None
    if text is None or not _is_plain_text(text):
        problem = "is not UTF-8 or Shift_JIS text, nor EUC-JP or UTF-16, or its encoding is in doubt"
        raise AyumiError("input_schema", f"{name} {problem}. Save it as plain text in UTF-8.")
    return with_newlines(text.removeprefix(BYTE_ORDER_MARK))


def encoding_to_edit_in(data: bytes, name: str) -> str:
    """Stricter than `decode`, since what is written in the wrong encoding damages the file."""
    encoding = _encoding_of(data, _TO_EDIT)
    if encoding is None or encoding != _encoding_of(data, _TO_READ):
        raise AyumiError("input_schema", f"The encoding of {name} is in doubt, so it is left alone. Save it in UTF-8.")
    return encoding


def _encoding_of(data: bytes, threshold: float) -> str | None:
    # Unicode leaves nothing to guess, and the library takes some of it for Shift_JIS: 斎藤 結菜 in UTF-8, for one.
    unicode = _UTF_16_BY_MARK.get(data[:2], "utf_8")
    with suppress(UnicodeDecodeError):
        data.decode(unicode)
        return unicode

    from charset_normalizer import from_bytes  # Slow to import, and most files are UTF-8.

    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp932", "euc_jp"], threshold=threshold)
    ranking = [reading.encoding for reading in readings]
    if not ranking or _is_in_doubt(data, ranking):
        return None
    return ranking[0]


def _is_in_doubt(data: bytes, ranking: list[str]) -> bool:
    """EUC-JP's kanji share their bytes with Shift_JIS's half-width kana: 山田 is also ｻｳﾅﾄ.

    With only a few words to go by, the library often picks the wrong one.
    """
    if ranking[0] == "euc_jp":
        return bool(_ASCII_AND_HALF_WIDTH_KANA.fullmatch(data)) and not _TWO_KANA_OF_EUC_JP.search(data)
    return "euc_jp" in ranking


def _is_plain_text(text: str) -> bool:
    """Much that is no text decodes all the same, and so do ISO-2022-JP and some UTF-16 that lacks its mark."""
    has_many_nuls = text.count("\0") > 1 + len(text) // 20
    return not (has_many_nuls or text.startswith(_OTHER_FORMATS) or _ISO_2022_JP_ESCAPE in text)
