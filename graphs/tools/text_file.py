"""A file as a model sees it, and its bytes after a change: in its own encoding, with its own line ends."""

import io
import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self

from graphs.core.decoding import BYTE_ORDER_MARK, encoding_to_edit_in
from graphs.core.errors import AyumiError
from graphs.tools.workspace import Workspace

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_DECLARATION = re.compile(
    rb"""(?i)(?:coding|charset)\s*[:=]\s*["']?(?!utf-?8)((?:shift|s|cp|ms|windows|euc|iso)[\w-]+)"""
)
_OPENING = 1024


class Replacement(NamedTuple):
    """Puts `new` in place of `text[start:end]`."""

    start: int
    end: int
    new: str


@dataclass(frozen=True)
class TextFile:
    path: Path
    data: bytes = b""
    encoding: str = "utf_8"
    exists: bool = True

    @classmethod
    def of(cls, workspace: Workspace, path: Path) -> Self:
        if not path.exists():
            return cls(path, exists=False)
        workspace.read(path)  # Refuses what is too large, or no text.
        data = path.read_bytes()
        return cls(path, data, encoding_to_edit_in(data, workspace.name(path)))

    @cached_property
    def text(self) -> str:
        """With plain newlines, and no byte-order mark."""
        return self._exact_text.replace("\r" if self._line_end == "\r" else "\r\n", "\n")

    def text_after(self, replacements: Sequence[Replacement]) -> str:
        characters = list(self.text)
        for start, end, new in sorted(replacements, reverse=True):
            characters[start:end] = new
        return "".join(characters)

    def data_after(self, replacements: Sequence[Replacement]) -> bytes:
        """What stays keeps its bytes. Encoding it again would not: line ends may be mixed, and 髙 has two codes."""
        codes = self._codes()
        for start, end, new in sorted(replacements, reverse=True):
            codes[start:end] = self._encode_passage(new.replace("\r\n", "\n"), self.text[start:end], codes[start:end])
        data = self._mark + b"".join(codes)
        declared = _DECLARATION.search(self.data[:_OPENING])
        if declared and self.data.isascii() and not data.isascii():  # Its bytes cannot show what it is in.
            problem = f"{self.path.name} declares {declared[1].decode()}, and this would be written in UTF-8."
            raise AyumiError("input_schema", f"{problem} Keep to ASCII, or change the declaration first.")
        return data

    @cached_property
    def _mark(self) -> bytes:
        mark = BYTE_ORDER_MARK.encode(self.encoding, errors="ignore")
        return mark if self.data.startswith(mark) else b""

    @cached_property
    def _exact_text(self) -> str:
        return self.data.removeprefix(self._mark).decode(self.encoding)

    @cached_property
    def _line_end(self) -> str:
        """The usual one. A lone carriage return counts only in a file that has no other."""
        ends: list[str] = re.findall(r"\r?\n", self._exact_text) or re.findall(r"\r", self._exact_text) or ["\n"]
        return Counter(ends).most_common(1)[0][0]

    def _codes(self) -> list[bytes]:
        """The file's own bytes for each character of `text`."""
        stream = io.BytesIO(self.data.removeprefix(self._mark))
        codes = [stream.read(len(self._encode(character))) for character in _CHARACTER.findall(self._exact_text)]
        if stream.read():  # EUC-JP has a second, longer code for the tilde.
            raise AyumiError("input_schema", f"{self.path.name} has codes that an edit would change. Save it in UTF-8.")
        return codes

    def _encode_passage(self, new: str, old: str, old_codes: list[bytes]) -> list[bytes]:
        """Line by line, a character that was there before takes the code that it had."""
        old_lines = old.splitlines(keepends=True)
        new_lines = new.splitlines(keepends=True)
        starts = [0, *accumulate(map(len, old_lines))]
        codes = []
        for _, old_from, old_to, new_from, new_to in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
            unused: defaultdict[str, deque[bytes]] = defaultdict(deque)
            for place in range(starts[old_from], starts[old_to]):
                unused[old[place]].append(old_codes[place])
            for character in "".join(new_lines[new_from:new_to]):
                if unused[character]:
                    codes.append(unused[character].popleft())
                else:
                    codes.append(self._encode(self._line_end if character == "\n" else character))
        return codes

    def _encode(self, character: str) -> bytes:
        code = character.encode(self.encoding, errors="ignore")
        turns_into_ascii = len(code) == 1 and code.isascii() and not character.isascii()  # In EUC-JP, ¥ would be \.
        if not code or turns_into_ascii:
            problem = f"{self.path.name} is in {self.encoding}, which cannot hold {character!r}."
            raise AyumiError("input_schema", f"{problem} Write it in another way.")
        return code
