"""From intents to a score for each agent: the capability matrix, and the adjustments for context."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import prompts
from graphs.router.context import Context
from graphs.router.intents import NONE, TAUGHT, Intents


@dataclass(frozen=True)
class Ranking:
    intents: Mapping[str, float]
    """With the context's adjustments, and like `scores`, best first."""
    scores: Mapping[str | None, float]
    """None stands for abstaining."""
    adjustments: tuple[str, ...]
    """Those that changed the winner's score."""

    @property
    def intent(self) -> str:
        return next(iter(self.intents))

    @property
    def agent(self) -> str | None:
        return next(iter(self.scores))

    @property
    def confidence(self) -> float:
        return min(self.scores[self.agent], 1)


def table() -> Any:
    return prompts.table("router/agents.yaml")


def enhance_intent_with_context(intents: Intents, context: Context) -> dict[str, float]:
    shares, factors = dict(intents.shares), table()["intent_factors"]
    recommended = _recommended(context.success_rates.get(max(shares, key=shares.__getitem__), {}))
    for boosts in (
        factors["project"].get(context.project.type, {}),
        factors["recommended"].get(recommended, {}),
        factors["documentation"] if context.documentation else {},
    ):
        shares |= {intent: min(shares[intent] * factor, 1) for intent, factor in boosts.items() if intent in shares}
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def rank_agents(shares: Mapping[str, float], context: Context) -> Ranking:
    scores: dict[str | None, float] = dict.fromkeys(table()["capabilities"], 0)
    for intent, share in shares.items():
        for agent, credit in credits(intent).items():
            scores[agent] = scores.get(agent, 0) + share * credit
    rates = context.success_rates.get(next(iter(shares)), {})
    adjustments = {agent: _adjustments(agent, rates, context) for agent in scores}
    for agent, names in adjustments.items():
        for name in names:
            scores[agent] *= table()["score_factors"][name]
    ranked = dict(sorted(scores.items(), key=lambda item: -item[1]))
    return Ranking(shares, ranked, adjustments[next(iter(ranked))])


@cache
def credits(intent: str) -> Mapping[str | None, float]:
    """How much of an intent's share goes to each agent."""
    if intent == NONE or intent.startswith(TAUGHT):
        return {None if intent == NONE else intent.removeprefix(TAUGHT): 1}
    able = {agent: own[intent] for agent, own in table()["capabilities"].items() if intent in own}
    return {agent: value * (1 if value == max(able.values()) else table()["stand_in"]) for agent, value in able.items()}


def _adjustments(agent: str | None, rates: Mapping[str, float], context: Context) -> tuple[str, ...]:
    if agent is None:
        return ()
    applies = {
        "documentation": bool(context.documentation),
        "recommended": agent == _recommended(rates),
        "unreliable": rates.get(agent, 1) < table()["history"]["success_rate"],
    }
    return tuple(name for name, does in applies.items() if does)


def _recommended(rates: Mapping[str, float]) -> str | None:
    best = max(rates, key=rates.__getitem__, default=None)
    return best if best and rates[best] >= table()["history"]["success_rate"] else None
