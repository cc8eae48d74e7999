"""Reading the answer out of a reply: without the model's thinking, and as JSON where it is that."""

import json
from contextlib import suppress
from typing import Any

import regex
from langchain_core.messages import BaseMessage

from graphs.core.model.faults import UnusableReplyError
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

# A tag in code or in quotation marks is being talked about.
_TAG = regex.compile(
    r"""(?:```.*?```|`[^`\n]+`)(*SKIP)(*FAIL)|(?:(?P<opens>\L<opens>)|\L<closes>)(?!["'」])""",
    regex.DOTALL,
    opens=[*THINKING_TAGS],
    closes=[*THINKING_TAGS.values()],
)
_OBJECT_START = regex.compile(r'\{\s*["}]')
_UNSTORABLE = regex.compile(r"[\0\p{Cs}]")
_DECODER = json.JSONDecoder(strict=False)


def answer_in(reply: BaseMessage) -> str:
    """The reply itself keeps its thinking, which some servers need back."""
    return without_thinking(str(reply.text))


def without_thinking(text: str) -> str:
    if _is_json(text):
        return text
    answer, rest = "", text
    while tag := _TAG.search(rest):
        before, rest = rest[: tag.start()], rest[tag.end() :]
        if tag["opens"]:
            answer += before
            rest = rest.partition(THINKING_TAGS[tag[0]])[2]
        else:
            answer = ""  # The chat template had opened it.
        if _is_json(rest):
            break
    return text if rest == text else _unwrapped((answer + rest).lstrip())


def parse_object(text: str) -> Json:
    """The JSON object in an answer, whatever fence or chatter surrounds it. Its strings keep their white space."""
    if start := _OBJECT_START.search(text):
        with suppress(ValueError, RecursionError):
            found: Json = _storable(_DECODER.raw_decode(text, start.start())[0])
            return found
    raise UnusableReplyError("not_json")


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
