"""The fictional students of an evaluation: those who follow a script, and those whom a model plays."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel, Field, ValidationError

import prompts
from graphs.core.contract import closed_object
from graphs.core.deps import Deps
from graphs.core.errors import ModelFaultError
from graphs.core.model.exchange import Exchange
from graphs.core.model.loop import ask
from graphs.core.model.reading import parse_object
from graphs.core.scope import Json
from graphs.core.sessions import Message
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.history import MAX_MESSAGE_LENGTH

SPARE_TURNS = 2
"""How many turns a step may take beyond a script's answers, before it is skipped."""
PLAYED_TURNS = 12
"""The same for a student who is played, in all."""

_ANSWER = {"title": "student", **closed_object({"already_said": {"type": "boolean"}, "answer": {"type": "string"}})}
_VERDICT = {"title": "reading_back", **closed_object({"wrong": {"type": "array", "items": {"type": "integer"}}})}

Shape = TypeVar("Shape", bound=BaseModel)


class Answer(NamedTuple):
    text: str
    is_repeated: bool = False
    """Whether the student had already said what they were asked."""


@dataclass(frozen=True, kw_only=True)
class Student(ABC):
    name: str
    facts: Mapping[str, Sequence[str]]
    """For each step that the student takes, the words by which their key facts are found on a sheet."""
    never: Sequence[str]
    """Words that make a value false."""

    @abstractmethod
    def turns_for(self, step: str) -> int: ...

    @abstractmethod
    async def answer(self, step: str, dialogue: Sequence[Message]) -> Answer: ...

    async def objects_to(self, values: Sequence[str]) -> list[str]:
        """The values that the student sees to be false. A script cannot read."""
        return []


@dataclass(frozen=True, kw_only=True)
class Scripted(Student):
    """Gives the same answers in the same order, whatever is asked."""

    script: Mapping[str, Sequence[str]]
    nothing_more: str

    def turns_for(self, step: str) -> int:
        return len(self.script[step]) + SPARE_TURNS

    async def answer(self, step: str, dialogue: Sequence[Message]) -> Answer:
        given = sum(message["role"] == "user" and message.get("step") == step for message in dialogue)
        return Answer(next(iter(self.script[step][given:]), self.nothing_more))


class _PlayedAnswer(BaseModel):
    answer: str = Field(pattern=r"\S", max_length=MAX_MESSAGE_LENGTH)
    already_said: bool = False


class _Verdict(BaseModel):
    wrong: list[int]


@dataclass(frozen=True, kw_only=True)
class Played(Student):
    """Answers what is asked, from a list of facts that the coach does not see."""

    manner: str
    knows: Sequence[str]
    deps: Deps

    def turns_for(self, step: str) -> int:
        return PLAYED_TURNS

    async def answer(self, step: str, dialogue: Sequence[Message]) -> Answer:
        played = await self._ask("playing.md", as_spoken(dialogue), _ANSWER, _PlayedAnswer)
        return Answer(played.answer, played.already_said)

    async def objects_to(self, values: Sequence[str]) -> list[str]:
        numbered = dict(enumerate(values, 1))
        record = "\n".join(f"{number}. {value}" for number, value in numbered.items())
        verdict = await self._ask("reading_back.md", record, _VERDICT, _Verdict)
        return [value for number, value in numbered.items() if number in verdict.wrong]

    async def _ask(self, prompt: str, text: str, schema: Json, shape: type[Shape]) -> Shape:
        facts = "\n".join(f"- {fact}" for fact in self.knows)
        role = prompts.read(f"evaluation/{prompt}").format(manner=self.manner, facts=facts)
        reply = await ask([SystemMessage(role), HumanMessage(text)], Exchange(deps=self.deps, schema=schema))
        try:
            return shape.model_validate(parse_object(reply))
        except ValidationError:
            raise ModelFaultError("bad_reply", "The model did not play its student in the form asked for.") from None


def scripted_students() -> list[Student]:
    data = prompts.table("evaluation/students.yaml")
    return [
        Scripted(
            name=name,
            facts=data["facts"][name],
            never=data["never"].get(name, ()),
            script=script,
            nothing_more=data["nothing_more"],
        )
        for name, script in data["students"].items()
    ]


def played_students(deps: Deps) -> list[Student]:
    return [
        Played(
            name=name,
            facts={step: [*facts] for step, facts in student["facts"].items()},
            never=student["never"],
            manner=student["manner"],
            knows=[fact for facts in student["facts"].values() for fact in facts.values()],
            deps=deps,
        )
        for name, student in prompts.table("evaluation/played.yaml").items()
    ]


def as_spoken(dialogue: Sequence[Message]) -> str:
    """A line for each message, with all that the student is shown in it."""
    lines = []
    for message in dialogue:
        choices = "".join(f"［{choice}］" for choice in message.get("choices", ()))
        text = " ".join(filter(None, [message.get("say"), message["content"], choices]))
        lines.append(f"{line('speakers', message['role'])}：{text}")
    return "\n".join(lines)
