"""The reason for a decision, in the language of the request."""

from collections.abc import Iterator, Sequence
from typing import Any

import prompts
from graphs.router.decision import CLARIFY_BELOW
from graphs.router.decompose import Task
from graphs.router.intents import TAUGHT, Intents
from graphs.router.scoring import Ranking, credits, table
from graphs.router.wording import language

MAX_KEYWORDS = 3


def phrases(request: str) -> Any:
    return prompts.table("router/reasons.yaml")[language(request)]


def generate_selection_reasoning(whole: Task, subtasks: Sequence[Task], intents: Intents, special: str | None) -> str:
    say, code = phrases(whole.text), language(whole.text)
    if subtasks:
        steps = " → ".join(
            f"{t.ranking.agent} ({_label(t.ranking, code)}, {t.ranking.confidence:.0%})" for t in subtasks
        )
        return str(say["plan"].format(count=len(subtasks), steps=steps))
    reasons = [*_grounds(whole.ranking, intents, special, code), *_standing(whole.ranking, say)]
    return str(say["separator"].join(reasons))


def _grounds(ranking: Ranking, intents: Intents, special: str | None, code: str) -> Iterator[str]:
    say, intent = prompts.table("router/reasons.yaml")[code], _winning_intent(ranking)
    if ranking.agent is None or intent.startswith(TAUGHT):
        yield say["taught" if ranking.agent else "none"].format(agent=ranking.agent)
        return
    opening = say["special_case" if special == intent else "intent"]
    yield opening.format(intent=_label(ranking, code), score=ranking.intents[intent])
    if words := [hit.word.replace("0", "N") for hit in intents.keywords if hit.intent == intent]:
        yield say["keywords"].format(words=say["comma"].join(words[:MAX_KEYWORDS]))
    yield say["capability"].format(agent=ranking.agent, capability=table()["capabilities"][ranking.agent][intent])


def _standing(ranking: Ranking, say: Any) -> Iterator[str]:
    yield from (say[name] for name in ranking.adjustments)
    yield say["confidence"].format(confidence=ranking.confidence)
    second = next(agent for agent in ranking.scores if agent not in (ranking.agent, None))
    yield say["runner_up"].format(agent=second, gap=ranking.confidence - min(ranking.scores[second], 1))
    if ranking.confidence < CLARIFY_BELOW:
        yield say["unsure"]


def _winning_intent(ranking: Ranking) -> str:
    """Not always the primary one: `error` and `fix` together can outweigh it."""
    return max(ranking.intents, key=lambda intent: ranking.intents[intent] * credits(intent).get(ranking.agent, 0))


def _label(ranking: Ranking, code: str) -> str:
    intent = _winning_intent(ranking)
    return str(prompts.table("router/intents.yaml").get(intent, {}).get("label", {}).get(code, intent))
