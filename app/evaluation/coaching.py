"""Fictional students go through the real coach, and the record says how the model did."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from typing import TypedDict

import prompts
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, ModelFaultError
from graphs.core.record import Call
from graphs.core.scope import Json
from graphs.core.sessions import MemorySessions, Session
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import build_graph
from graphs.self_analysis.steps import STEPS

SPARE_TURNS = 2
"""How many turns a step may take beyond the student's answers, before it is skipped."""

Script = Mapping[str, Sequence[str]]
"""A student's answers, by step."""

_SERVER_FAULTS = ("rejected", "key", "unknown_model", "quota", "unreachable", "failed", "unreadable")


class Score(TypedDict):
    steps: int
    completed: int
    turns: int
    first_try: int
    inventions: int
    faults: dict[str, int]
    calls: int
    input_tokens: int
    output_tokens: int
    seconds: float


class WrittenCard(TypedDict):
    chat: Json
    suggestions: list[str]


class CoachScores(TypedDict):
    students: dict[str, Score]
    total: Score
    cards: dict[str, dict[str, WrittenCard]]
    """By student, and then by step."""


async def score_coach(
    deps: Deps, *, students: int | None, steps: int | None, progress: Callable[[str], None]
) -> CoachScores:
    """The scores of each of the first `students` in their first `steps`, and the total."""
    data = prompts.table("evaluation/students.yaml")
    graph = build_graph()
    today: date = data["today"]
    visits = []
    for name, answers in islice(data["students"].items(), students):
        visit = _Visit(name, dict(islice(answers.items(), steps)), data["nothing_more"], progress)
        coaching = replace(deps.coaching, today=lambda: today)
        own = replace(deps, sessions=MemorySessions(), coaching=coaching).also_tracing(visit.turns.append)
        await visit.run(Coach(graph, own))
        visits.append(visit)
    return CoachScores(
        students={visit.name: _score(visit) for visit in visits},
        total=_score(*visits),
        cards={visit.name: visit.cards for visit in visits},
    )


@dataclass
class _Visit:
    name: str
    script: Script
    nothing_more: str
    progress: Callable[[str], None]
    turns: list[Call] = field(default_factory=list)
    faults: list[str | None] = field(default_factory=list)
    """What went wrong in each turn, if anything."""
    completed: int = 0
    cards: dict[str, WrittenCard] = field(default_factory=dict)

    async def run(self, coach: Coach) -> None:
        session = await coach.start("interview")
        for step in STEPS.names:
            if step in self.script:
                session = await self._tell(coach, session, step)
            if session.current_step == step:
                session = await coach.skip(session.id, step)
        cards = {step: session.steps[step] for step in self.script if step in session.steps}
        self.completed = sum(card["complete"] for card in cards.values())
        self.cards = {
            step: WrittenCard(chat=card["chat"], suggestions=card["suggestions"]) for step, card in cards.items()
        }

    async def _tell(self, coach: Coach, session: Session, step: str) -> Session:
        answers = deque([*self.script[step], *[self.nothing_more] * SPARE_TURNS])
        for number in range(1, len(answers) + 1):
            if session.current_step != step:
                break
            try:
                session = (await coach.answer(session.id, answers[0])).session
            except ModelFaultError as error:
                self._count(error)
            else:
                self.faults.append(None)
                answers.popleft()
            outcome = self.faults[-1] or "answered"
            self.progress(f"{self.name} {step} turn {number}: {outcome} ({self.turns[-1]['seconds']:.1f} s)")
        return session

    def _count(self, error: ModelFaultError) -> None:
        # Some servers fail on a single reply that they cannot parse. Twice running, it is the server or its settings.
        if error.fault in _SERVER_FAULTS and self.faults[-1:] == [error.fault]:
            raise AyumiError("model", error.remedy) from None
        self.faults.append(error.fault)


def _score(*visits: _Visit) -> Score:
    turns = [turn for visit in visits for turn in visit.turns]
    calls = list(_every(turns))
    details = [call.get("details", {}) for call in calls]
    return Score(
        steps=sum(len(visit.script) for visit in visits),
        completed=sum(visit.completed for visit in visits),
        turns=len(turns),
        first_try=sum(counts.get("first_try", 0) for counts in details),
        inventions=sum(counts.get("inventions", 0) for counts in details),
        faults=dict(Counter(fault for visit in visits for fault in visit.faults if fault)),
        calls=sum(call["kind"] == "model" for call in calls),
        input_tokens=sum(turn["input_tokens"] for turn in turns),
        output_tokens=sum(turn["output_tokens"] for turn in turns),
        seconds=round(sum(turn["seconds"] for turn in turns), 2),
    )


def _every(calls: Sequence[Call]) -> Iterator[Call]:
    for call in calls:
        yield call
        yield from _every(call["calls"])
