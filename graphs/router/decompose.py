"""Whether a request is one task or several, and how complex it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphs.core.text import one_width
from graphs.router.context import Context
from graphs.router.cuts import opened, split
from graphs.router.intents import analyze_task_intent, detect_special_case
from graphs.router.patterns import patterns
from graphs.router.scoring import Ranking, enhance_intent_with_context, rank_agents, table
from graphs.router.wording import gist, normalise, refuses

LEAST_CONFIDENCE = 0.55
"""A clause that is routed less surely than this is no task by itself."""


@dataclass(frozen=True)
class Task:
    text: str
    ranking: Ranking


def find_tasks(text: str, context: Context) -> list[Task]:
    """The parts that would each be routed by themselves, in the order to do them; none if there are not two."""
    parts = split(one_width(gist(text, pasted_kept=0)))
    if len(parts) < 2:
        return []
    tasks: list[Task] = []
    waiting = ""
    for part in parts:
        opening, words = opened(part)
        ranking = _rank(words, context)
        if ranking.agent and ranking.confidence >= LEAST_CONFIDENCE and not refuses(normalise(words)):
            place = -1 if patterns("tasks")["earlier"].search(opening) else len(tasks)
            tasks.insert(place, Task(_joined(waiting, words), ranking))
            waiting = ""
        elif tasks:
            tasks[-1] = replace(tasks[-1], text=_joined(tasks[-1].text, part))
        else:
            waiting = _joined(waiting, words)
    return tasks if len(tasks) > 1 else []


def decompose_into_subtasks(tasks: Sequence[Task]) -> list[Task]:
    """Neighbouring tasks for one agent are one subtask."""
    subtasks: list[Task] = []
    for task in tasks:
        if subtasks and subtasks[-1].ranking.agent == task.ranking.agent:
            subtasks[-1] = replace(subtasks[-1], text=_joined(subtasks[-1].text, task.text))
        else:
            subtasks.append(task)
    return subtasks


def calculate_complexity(text: str, tasks: Sequence[Task]) -> float:
    said, found, weights = normalise(text), patterns("complexity"), table()["complexity"]
    scope = next((scope for scope in ("project", "module") if found[scope].search(said)), "file")
    total: float = sum(weight * len({*found[name].findall(said)}) for name, weight in weights["each"].items())
    total += weights["scope"][scope]
    return min(max(total + weights["several_steps"], weights["plan_from"]) if tasks else total, 1.0)


def _joined(first: str, second: str) -> str:
    return f"{first} {second.strip()}".strip()


def _rank(text: str, context: Context) -> Ranking:
    intents = analyze_task_intent(text, detect_special_case(text), context.taught)
    return rank_agents(enhance_intent_with_context(intents, context), context)
