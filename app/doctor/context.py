"""Measuring a server's real context, which is often far smaller than its model's."""

import math
from dataclasses import dataclass

from langchain_core.language_models import BaseChatModel

from graphs.core.model.faults import RequestRejectedError
from graphs.core.model.sorting import explained

AMPLE = 32_768
SMALLEST = 1_024

_TURN = " ".join(["one two three four five six seven eight nine ten"] * 10)
_TOKENS_IN_A_TURN = 110
"""For a server that counts none."""
_MARGIN = 64


@dataclass(frozen=True)
class Context:
    tokens: int
    is_limit: bool
    """False if the server took all that it was offered."""
    drops_silently: bool = False
    counts_tokens: bool = True


class _TooLongError(Exception):
    def __init__(self, stated: int | None) -> None:
        self.stated = stated


async def measure_context(model: BaseChatModel, most: int) -> Context:
    """From the top down, since a server refuses at once what it would take minutes to read."""
    base = await _tokens_read(model, turns=0)
    more = await _tokens_read(model, turns=2)
    counts = more > base
    each = (more - base) / 2 if counts else _TOKENS_IN_A_TURN
    size = most
    while size >= SMALLEST:
        turns = int((size - base - _MARGIN) / each)
        try:
            read = await _tokens_read(model, turns)
        except _TooLongError as refusal:
            if refusal.stated:
                return Context(refusal.stated, is_limit=True)
            size //= 2
            continue
        if counts and read < 0.9 * (base + turns * each):
            return Context(math.ceil(read / 256) * 256, is_limit=True, drops_silently=True)
        return Context(size, is_limit=size < most, counts_tokens=counts)
    return Context(size, is_limit=True)


async def _tokens_read(model: BaseChatModel, turns: int) -> int:
    """Many short turns, so that a server which drops the oldest keeps very nearly all that it can."""
    messages = [*[("user", _TURN), ("assistant", "OK")] * turns, ("user", "Say OK.")]
    try:
        reply = await model.ainvoke(messages)
    except Exception as error:  # noqa: BLE001 - a provider may raise anything
        found = explained(error, with_tools=False)
        is_refused = found.fault == "overflow" or isinstance(found, RequestRejectedError)
        if is_refused and turns > 2:
            body = getattr(error, "body", None)
            raise _TooLongError(body.get("n_ctx") if isinstance(body, dict) else None) from None  # llama.cpp's.
        raise found from None
    return reply.usage_metadata["input_tokens"] if reply.usage_metadata else 0
