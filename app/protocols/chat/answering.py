"""An answer while it is being written, and then as one completion or as a stream of chunks."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, NamedTuple

from pydantic import BaseModel

from app.platform.http.errors import logged_failure
from app.protocols.chat.schemas import AssistantMessage, Choice, Chunk, ChunkChoice, Completion, Delta, Heading, Usage

OnText = Callable[[str], None]


class Answer(NamedTuple):
    text: str
    usage: Usage


class Answering:
    def __init__(self, model: str, write: Callable[[OnText], Coroutine[Any, Any, Answer]]) -> None:
        self._heading = Heading.new(model)
        self._pieces: asyncio.Queue[str | None] = asyncio.Queue()
        """None comes last."""
        self.task = asyncio.create_task(write(self._pieces.put_nowait))
        self.task.add_done_callback(lambda _: self._pieces.put_nowait(None))

    async def next_piece(self) -> str | None:
        return await self._pieces.get()

    def completion(self) -> Completion:
        answer = self.task.result()
        choice = Choice(message=AssistantMessage(content=answer.text))
        return Completion(**dict(self._heading), choices=[choice], usage=answer.usage)

    async def events(self, first_piece: str | None, *, with_usage: bool) -> AsyncIterator[str]:
        sent = ""
        piece = first_piece
        try:
            yield self._chunk(ChunkChoice(delta=Delta(role="assistant", content="")))
            while piece is not None:
                yield self._chunk(ChunkChoice(delta=Delta(content=piece)))
                sent += piece
                piece = await self.next_piece()
            if self.task.cancelled():
                return
            error = self.task.exception()
            if isinstance(error, Exception):
                yield _event(logged_failure(error).body)
                return
            answer = self.task.result()
            yield self._chunk(ChunkChoice(delta=Delta(content=_rest_of(answer.text, sent))))
            yield self._chunk(ChunkChoice(delta=Delta(), finish_reason="stop"))
            if with_usage:
                yield self._chunk(usage=answer.usage)
            yield "data: [DONE]\n\n"
        finally:
            self.task.cancel()

    def _chunk(self, *choices: ChunkChoice, usage: Usage | None = None) -> str:
        return _event(Chunk(**dict(self._heading), choices=list(choices), usage=usage))


def _event(data: BaseModel) -> str:
    """In ASCII, since some clients end a line at U+2028 too, and a piece may hold half of a surrogate pair."""
    return f"data: {json.dumps(data.model_dump())}\n\n"


def _rest_of(text: str, sent: str) -> str:
    """A chunk cannot be taken back. If the agent has replaced what it wrote, the final text follows it."""
    if text.startswith(sent):
        return text.removeprefix(sent)
    return "" if sent.endswith(text) else f"\n\n{text}"
