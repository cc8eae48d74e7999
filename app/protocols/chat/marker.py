"""The last line of a coach's reply, which says what session and what question it is.

A client resends its whole history and gives no id. The line is a link definition, which Markdown does not show.
"""

import re
from hashlib import sha256
from typing import NamedTuple

_NAMES = r"ayumi:([0-9a-f]{32}):([0-9a-f]{8})"
# Chats begun with release 0.1 hold the second form, whose nonce is random.
_MARKER = re.compile(rf"\[//\]: # \({_NAMES}\)|<!-- {_NAMES} -->")


class Marker(NamedTuple):
    session_id: str
    nonce: str

    def __str__(self) -> str:
        return f"[//]: # (ayumi:{self.session_id}:{self.nonce})"


def marker_at(session_id: str, place: int) -> Marker:
    """The marker of the session's message at `place`. It is the same each time that message is shown."""
    return Marker(session_id, sha256(f"{session_id}:{place}".encode()).hexdigest()[:8])


def markers_in(text: str) -> list[Marker]:
    return [Marker(*filter(None, groups)) for groups in _MARKER.findall(text)]


def unmarked(text: str) -> str:
    rest, removed = _MARKER.subn("", text)
    return rest.rstrip() if removed else text
