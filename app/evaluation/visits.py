"""One fictional student going through the real coach."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter

from app.coach.reports.outline import outline
from app.evaluation.students import Answer, Student
from graphs.core.errors import AyumiError, ModelFaultError
from graphs.core.japanese import comparable
from graphs.core.record import Call
from graphs.core.sessions import Message, Session
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.steps import STEPS

_SERVER_FAULTS = ("rejected", "key", "unknown_model", "quota", "unreachable", "failed", "unreadable")


@dataclass
class Visit:
    student: Student
    steps: Sequence[str]
    session: Session
    progress: Callable[[str], None]
    turns: list[Call]
    """The coach's record of each turn. What it costs to play the student is not in it."""
    faults: list[str | None] = field(default_factory=list)
    """What went wrong in each turn, if anything."""
    repeated: list[str] = field(default_factory=list)
    """The questions for what the student had already said."""
    false_values: list[str] = field(default_factory=list)
    dialogue: Sequence[Message] = ()
    """Up to the end of the last step that is taken."""

    async def run(self, coach: Coach) -> None:
        for step in STEPS.names:
            if step in self.steps:
                await self._tell(coach, step)
                self.dialogue = self.session.messages
            if self.session.current_step == step:
                self.session = await coach.skip(self.session.id, step)
        await self._read_back()

    @property
    def completed(self) -> int:
        """The steps that the sheet shows as finished."""
        return sum(section.status == "complete" for section in outline(self.session) if section.step.name in self.steps)

    @property
    def facts(self) -> list[str]:
        return [fact for step in self.steps for fact in self.student.facts[step]]

    @property
    def missed_facts(self) -> list[str]:
        sheet = "\n".join(self.values)
        return [fact for fact in self.facts if not _holds(sheet, fact)]

    @property
    def values(self) -> list[str]:
        """What the cards say of the student, each with its label. Advice, or a suggested rating, says nothing."""
        values = []
        for step in STEPS:
            card = step.saved(self.session.steps)
            for leaf in step.card.leaves(card["chat"]):
                is_a_claim = leaf.field.is_told or dotted(leaf.path) not in card["suggestions"]
                if is_a_claim and leaf.field.role != "computed":
                    values.append(f"{leaf.field.label}：{leaf.field.spell(leaf.value)}")
        return values

    async def _tell(self, coach: Coach, step: str) -> None:
        answer: Answer | None = None
        for number in range(1, self.student.turns_for(step) + 1):
            if self.session.current_step != step:
                break
            start = perf_counter()
            try:
                answer = answer or await self._answer(step)  # After a fault, the same one is sent again.
                self.session = (await coach.answer(self.session.id, answer.text)).session
            except ModelFaultError as error:
                self._count(error, "" if answer else " (playing the student)")
            else:
                self.faults.append(None)
                answer = None
            outcome = self.faults[-1] or "answered"
            self.progress(f"{self.student.name} {step} turn {number}: {outcome} ({perf_counter() - start:.1f} s)")

    async def _answer(self, step: str) -> Answer:
        answer = await self.student.answer(step, self.session.messages)
        *earlier, question = (each["content"] for each in self.session.messages if each["role"] == "assistant")
        if answer.is_repeated or question in earlier:
            self.repeated.append(question)
        return answer

    async def _read_back(self) -> None:
        values = self.values
        try:
            objections = await self.student.objects_to(values) if values else []
        except ModelFaultError as error:
            self._count(error, " (reading the cards)")
            objections = []
        known = [value for value in values if any(_holds(value, words) for words in self.student.never)]
        self.false_values = [value for value in values if value in (*objections, *known)]

    def _count(self, error: ModelFaultError, doing: str) -> None:
        # Some servers fail on a single reply that they cannot parse. Twice running, it is the server or its settings.
        if error.fault in _SERVER_FAULTS and self.faults[-1:] == [error.fault + doing]:
            raise AyumiError("model", error.remedy) from None
        self.faults.append(error.fault + doing)


def _holds(text: str, spellings: str) -> bool:
    return any(comparable(spelling) in comparable(text) for spelling in spellings.split("|"))
