"""The codes that let a student in: short enough to copy from paper, and too long to guess."""

import re
import secrets

from graphs.core.text import one_width

# No 0, 1, I, L or O. Twelve of these make 59 bits, which cannot be guessed at any rate that a server can answer,
# so wrong attempts need no lock-out that one student could bring on the whole school.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_LENGTH = 12


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


def is_code(text: str) -> bool:
    return len(text) == _LENGTH and set(text) <= set(_LETTERS)


def as_printed(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, _LENGTH, 4))


def from_typed(text: str) -> str:
    return re.sub(r"[^0-9A-Z]", "", one_width(text[:100]).upper())
