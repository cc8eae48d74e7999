"""The router's accuracy on its development set, and how its time grows with a request."""

import asyncio
import statistics
import time

from benchmarks.table import Row
from graphs.catalog import Catalog
from tests.support.students import cases


def share(what, flags, **target):
    return Row(what, f"{sum(flags)} / {len(flags)}", sum(flags) / len(flags), **target)


async def accuracy(router, labelled):
    decided = [(case, await router.route(case["text"])) for case in labelled]
    singles = [(case["agent"], decision) for case, decision in decided if "agent" in case]
    compounds = [(case["agents"], decision) for case, decision in decided if "agents" in case]
    confident = [(agent, decision) for agent, decision in singles if decision["confidence"] >= 0.85]

    def right(pairs):
        return [(decision["agent"] or "none") == agent for agent, decision in pairs]

    exact = [[step["agent"] for step in decision["plan"]] == agents for agents, decision in compounds]
    split = [len(decision["plan"]) > 1 for _, decision in singles]
    return [
        share("Development set: right", right(singles), at_least=0.8),
        share("Development set: right at confidence 0.85", right(confident), at_least=0.9),
        share("Development set: exact plans", exact, at_least=0.65),
        share("Development set: single requests split", split, at_most=0.05),
    ]


async def median_ms(call, inputs):
    times = []
    for input in inputs:
        started = time.perf_counter()
        await call(input)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


async def growth(router):
    def requests(size):
        return [f"{number}{'リネーム名前変更' * size}"[:size] for number in range(9)]

    short = await median_ms(router.route, requests(10_000))
    long = await median_ms(router.route, requests(100_000))
    return Row("A request of 100,000 / 10,000 characters", f"{long:.1f} / {short:.1f} ms", long / short, 13)


async def everything():
    router = Catalog().router
    return [*await accuracy(router, cases("routing-hard.jsonl")), await growth(router)]


def measure():
    return asyncio.run(everything())
