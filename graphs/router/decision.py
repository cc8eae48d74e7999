"""A decision, as plain data."""

from collections.abc import Sequence
from statistics import geometric_mean

from typing_extensions import TypedDict  # Pydantic cannot read typing's own before Python 3.12.

from graphs.router.decompose import Task
from graphs.router.intents import Intents
from graphs.router.lexicon import keyword_scores
from graphs.router.scoring import Ranking

CLARIFY_BELOW = 0.6
SECONDARY_FROM = 0.5
CANDIDATES = 3


class Intent(TypedDict):
    type: str
    score: float


class RankedIntents(TypedDict):
    primary: Intent
    secondary: list[Intent]


class PlanStep(TypedDict):
    subtask: str
    agent: str | None
    confidence: float
    intent: str
    candidates: list[str]


class Decision(TypedDict):
    agent: str | None
    """None when no agent serves the request. Of a plan, the primary agent."""
    confidence: float
    needs_clarification: bool
    reasoning: str
    intents: RankedIntents
    scores: dict[str, float]
    complexity: float
    plan: list[PlanStep]


def decide(whole: Task, subtasks: Sequence[Task], intents: Intents, complexity: float, reasoning: str) -> Decision:
    plan = subtasks or [whole]
    confidence = round(geometric_mean(task.ranking.confidence for task in plan), 3)
    return Decision(
        agent=determine_primary_agent(whole.ranking, plan),
        confidence=confidence,
        needs_clarification=confidence < CLARIFY_BELOW,
        reasoning=reasoning,
        intents=extract_primary_and_secondary_intents(whole.ranking, subtasks, intents),
        scores={agent: round(min(score, 1), 3) for agent, score in whole.ranking.scores.items() if agent},
        complexity=round(complexity, 2),
        plan=[_step(task) for task in plan if task.ranking.agent],
    )


def determine_primary_agent(whole: Ranking, plan: Sequence[Task]) -> str | None:
    """Of the plan's agents, the best for the request as a whole."""
    return max((task.ranking.agent for task in plan), key=lambda agent: whole.scores.get(agent, 0))


def extract_primary_and_secondary_intents(whole: Ranking, subtasks: Sequence[Task], intents: Intents) -> RankedIntents:
    """The shares add up to 1, so a second intent shows in its keywords or in a subtask of its own."""
    top = whole.intents[whole.intent]
    others = keyword_scores(intents.keywords) | {task.ranking.intent: task.ranking.confidence for task in subtasks}
    return RankedIntents(
        primary=Intent(type=whole.intent, score=round(top, 3)),
        secondary=[
            Intent(type=name, score=round(min(score, top), 3))
            for name, score in sorted(others.items(), key=lambda item: -item[1])
            if name != whole.intent and min(score, top) >= SECONDARY_FROM
        ],
    )


def _step(task: Task) -> PlanStep:
    ranking = task.ranking
    return PlanStep(
        subtask=task.text,
        agent=ranking.agent,
        confidence=round(ranking.confidence, 3),
        intent=ranking.intent,
        candidates=[agent for agent in ranking.scores if agent][:CANDIDATES],
    )
