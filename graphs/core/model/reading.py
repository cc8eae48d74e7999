"""Reading the answer out of a reply: without the model's thinking, and as JSON where it is that."""

import json
from contextlib import suppress
from typing import Any

import regex
from langchain_core.messages import BaseMessage

from graphs.core.model.faults import UnusableReplyError
from graphs.core.model.wire import THINKS_APART
from graphs.core.scope import Json

THINKING_TAGS = {
    **{
        f"<{name}>": f"</{name}>"
        for name in ("think", "thinking", "thought", "reasoning", "seed:think", "mm:think", "longcat_think")
    },
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|open|>think<|sep|>": "<|close|>think<|sep|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
ANSWER_TAGS = {
    "<response>": "</response>",
    "<answer>": "</answer>",
    "<|START_RESPONSE|>": "<|END_RESPONSE|>",
    "<|begin_of_solution|>": "<|end_of_solution|>",
}

_ALSO_MARKUP = ("thinking", "thought", "reasoning")
"""An agent may ask for sections of these names, so they count as thinking only at the start of a reply."""

_OPENS = [tag for tag in THINKING_TAGS if tag.strip("</>") not in _ALSO_MARKUP]
_CLOSES = [THINKING_TAGS[tag] for tag in _OPENS]

_TAG = regex.compile(
    r"""
    (?: ```.*?``` | `[^`\n]+`             # A tag is being talked about in code,
      | ":\s*"(?:[^"\\\n]|\\.)*+"          # in a JSON value,
      | ["'「](?:\L<opens>|\L<closes>)["'」]  # and in quotation marks.
    ) (*SKIP)(*FAIL)
    | (?P<opens>\L<opens>) | \L<closes>
    """,
    regex.DOTALL | regex.VERBOSE,
    opens=_OPENS,
    closes=_CLOSES,
)
_CLOSING_LINE = regex.compile(r"^\L<closes>$", regex.MULTILINE, closes=_CLOSES)
_OBJECT_START = regex.compile(r'\{\s*["}]')
_UNSTORABLE = regex.compile(r"[\0\p{Cs}]")
_DECODER = json.JSONDecoder(strict=False)


def answer_in(reply: BaseMessage) -> str:
    """The reply itself keeps its thinking, which some servers need back."""
    text = str(reply.text)
    if reply.response_metadata.get(THINKS_APART) and not text.lstrip().startswith("<think>"):
        return text
    return without_thinking(text)


def without_thinking(text: str, *, finished: bool = True) -> str:
    answer = ""
    rest = _past_first_thinking(text)
    while not _is_json(rest) and (tag := _TAG.search(rest)):
        before = rest[: tag.start()]
        after = rest[tag.end() :]
        if not tag["opens"]:  # The chat template had opened it.
            answer = ""
            rest = after
        elif finished and THINKING_TAGS[tag[0]] not in after:  # It was only mentioned.
            break
        else:
            answer = answer + before
            rest = after.partition(THINKING_TAGS[tag[0]])[2]
    return text if rest == text else _unwrapped((answer + rest).lstrip())


def parse_object(text: str) -> Json:
    """The one JSON object in an answer, whatever fence or chatter surrounds it. Its strings keep their white space."""
    found, end = _next_object(text, 0)
    another, _ = _next_object(text, end)
    if found is None or (another and another != found):  # Either may be a draft, or an example of the form.
        raise UnusableReplyError("not_json")
    return found


def _past_first_thinking(text: str) -> str:
    """Found by its place alone, since a draft may leave a quotation or a code fence open."""
    if opening := next((tag for tag in THINKING_TAGS if text.lstrip().startswith(tag)), None):
        return text.partition(THINKING_TAGS[opening])[2]
    closing = _CLOSING_LINE.search(text)
    if closing and not any(tag in text[: closing.start()] for tag in _OPENS):
        return text[closing.end() :]
    return text


def _next_object(text: str, place: int) -> tuple[Json | None, int]:
    if start := _OBJECT_START.search(text, place):
        with suppress(ValueError, RecursionError):
            found, end = _DECODER.raw_decode(text, start.start())
            return _storable(found), end
    return None, len(text)


def _unwrapped(answer: str) -> str:
    for opening, closing in ANSWER_TAGS.items():
        if answer.startswith(opening):
            return answer.removeprefix(opening).rstrip().removesuffix(closing).strip()
    return answer


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(_DECODER.decode(text), dict)
    return False


def _storable(data: Any) -> Any:
    """Without the characters that no database takes."""
    match data:
        case str():
            return _UNSTORABLE.sub("", data)
        case list():
            return [*map(_storable, data)]
        case dict():
            return {_storable(name): _storable(value) for name, value in data.items()}
    return data
