"""Passing an answer on while it is written, and none of the thinking before it."""

import asyncio
import math
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from langchain_core.callbacks import AsyncCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from graphs.core.model.abilities import abilities_of, name_of
from graphs.core.model.exchange import log
from graphs.core.model.reading import ANSWER_TAGS, THINKING_TAGS, answer_in, without_thinking
from graphs.core.model.wire import THINKS_APART
from graphs.core.model.written_calls import calls_in, has_call, may_become_call

T = TypeVar("T")
UNDECLARED_WAIT_SECONDS = 0.5

# Families whose chat templates open the thinking themselves, so that it looks like an answer until it is closed.
_OPENS_THINKING = re.compile(r"qwen-?3|qwq|\br1\b|think|glm|minimax|nemotron", re.IGNORECASE)
_TAGS = [tag for pair in (*THINKING_TAGS.items(), *ANSWER_TAGS.items()) for tag in pair]
_TAG_STARTS = {tag[:length] for tag in _TAGS for length in range(1, len(tag))}
_LONGEST_TAG = max(map(len, _TAGS))


class LiveAnswer(AsyncCallbackHandler):
    """What has been passed on cannot be taken back, so text that may yet prove to be thinking is held."""

    run_inline = True

    def __init__(self, model: BaseChatModel, tools: Sequence[str], on_text: Callable[[str], None]) -> None:
        self._tools = tools
        self._on_text = on_text
        self._wait = _seconds_to_wait(model)
        self._timer: asyncio.TimerHandle | None = None
        self._text = ""
        self._sent = ""
        self._held: list[str] = []
        self._has_tags = False

    async def on_llm_new_token(self, token: Any, *, chunk: Any = None, **_: Any) -> None:
        piece = str(chunk.text if chunk else token)
        if chunk and chunk.message.response_metadata.get(THINKS_APART):
            self._wait = 0
        if not piece:
            return
        self._text += piece
        self._held.append(piece)
        self._has_tags = self._has_tags or any(tag in self._text[-len(piece) - _LONGEST_TAG :] for tag in _TAGS)
        if self._has_tags or not self._wait:
            self._pass_on()
        elif self._timer is None and self._wait < math.inf:
            self._timer = asyncio.get_running_loop().call_later(self._wait, self._stop_waiting)

    def tap_output_aiter(self, run_id: object, output: T) -> T:
        """LangChain knows a handler that wants a stream by this method and the next."""
        return output

    def tap_output_iter(self, run_id: object, output: T) -> T:
        return output

    def finish(self, reply: AIMessage) -> None:
        """Pass on what is still held, unless the reply has turned out to be no answer."""
        answer = answer_in(reply)
        if reply.tool_calls or has_call(answer, self._tools) or calls_in(answer, self._tools):
            return
        if not answer.startswith(self._sent.rstrip()):
            log.warning("A model's thinking was streamed before it could be known. Set AYUMI_MODEL_THINKING=inline.")
        self._send(answer)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _stop_waiting(self) -> None:
        self._wait = 0
        self._pass_on()

    def _pass_on(self) -> None:
        tail = self._text[-_LONGEST_TAG:]
        ends_in_half_a_tag = any(tail[start:] in _TAG_STARTS for start in range(len(tail)))
        answer = without_thinking(self._text, finished=False) if self._has_tags else self._text
        if not ends_in_half_a_tag and not (self._tools and may_become_call(answer, len(self._sent))):
            self._send(answer)
            if self._has_tags:
                self._drop_finished_thinking(answer)

    def _drop_finished_thinking(self, answer: str) -> None:
        """So that the whole text is not read again for every piece."""
        is_plain = answer and self._text.endswith(answer) and not any(tag in answer for tag in _TAGS)
        if is_plain and not any(tag in self._text for tag in ANSWER_TAGS):
            self._text = answer
            self._has_tags = False
            self._wait = 0

    def _send(self, answer: str) -> None:
        if len(answer) > len(self._sent) and answer.startswith(self._sent):
            news = answer.removeprefix(self._sent)
            for piece in self._held if "".join(self._held) == news else [news]:
                self._on_text(piece)
            self._sent = answer
            self._held.clear()


def _seconds_to_wait(model: BaseChatModel) -> float:
    """For a closing tag, before the first piece is passed on."""
    thinking = abilities_of(model).thinking
    if thinking == "separate":
        return 0
    if thinking == "inline" or _OPENS_THINKING.search(name_of(model)):
        return math.inf
    return UNDECLARED_WAIT_SECONDS
