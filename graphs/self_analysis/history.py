"""Messages from a caller: cleaned, limited, and told apart from the ones already stored."""

from collections.abc import Sequence
from typing import Any

from graphs.core.errors import AyumiError, UserFacingError
from graphs.core.sessions import Message
from graphs.core.text import clean, length
from graphs.self_analysis.safety import in_distress

MAX_MESSAGE_LENGTH = 8_000
_CODE_POINTS_A_CHARACTER = 12  # The longest emoji; it keeps a pile of combining marks from counting as one.


def read_messages(raw: Any, limit: int = MAX_MESSAGE_LENGTH) -> list[Message]:
    """The student's and the coach's messages in a caller's list. Others, such as system messages, are left out."""
    if not isinstance(raw, list | tuple) or not all(
        isinstance(m, dict) and isinstance(m.get("role"), str) for m in raw
    ):
        raise AyumiError("input_schema", 'Messages must be a list like [{"role": "user", "content": "..."}].')
    messages = []
    for number, message in enumerate(raw, 1):
        if message["role"] in ("user", "assistant"):
            if not isinstance(message.get("content"), str):
                raise AyumiError("input_schema", f'Message {number} needs text as its "content".')
            messages.append(Message(role=message["role"], content=limited(message["content"], limit)))
    answers = [message for message in messages if message["role"] == "user"]
    if not answers or not answers[-1]["content"]:
        raise UserFacingError("input_schema", "メッセージが空です。何か書いてから送ってください。")
    return [message for message in messages if message["content"]]


def limited(text: str, limit: int) -> str:
    if len(text) > limit * _CODE_POINTS_A_CHARACTER or (len(text := clean(text)) > limit and length(text) > limit):
        raise UserFacingError("too_large", f"文章が長すぎます。{limit:,}字以内にしてください。")
    return text


def unseen(stored: Sequence[Message], sent: Sequence[Message]) -> list[Message]:
    """What `sent` adds to `stored`, from its first new answer to its last.

    A history whose answers start like the stored ones is being sent again. A lone answer is always new: the same
    words twice are two answers. Any other list is a window on the conversation, of which only the end is new.
    """
    kept = [message for message in stored if message["role"] == "user"]
    places = [place for place, message in enumerate(sent) if message["role"] == "user"]
    is_history = len(places) > 1 or sent[-1]["role"] == "assistant" or (len(sent) > 1 and _opens_alike(stored, sent))
    if not kept or (is_history and all(_same(old, sent[place]) for old, place in zip(kept, places, strict=False))):
        new = places[len(kept) :]
        return list(sent[new[0] : new[-1] + 1]) if new else []
    start = places[-1]
    while start - 1 in places:
        start -= 1
    return list(sent[start : places[-1] + 1])


def _opens_alike(stored: Sequence[Message], sent: Sequence[Message]) -> bool:
    """Whether the question before the only answer is the session's first, rather than its latest."""
    return bool(stored) and stored[0]["content"] == sent[0]["content"] != stored[-1]["content"]


def _same(stored: Message, sent: Message) -> bool:
    return stored["content"] == sent["content"] or (stored.get("paused", False) and in_distress(sent["content"]))
