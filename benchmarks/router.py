"""The router's accuracy on the labelled requests in tests/data, and its speed beside one step of LangGraph."""

import asyncio
import statistics
import time

from langgraph.graph import START, StateGraph

from benchmarks.table import Row
from graphs.catalog import Catalog
from graphs.core import Scope
from tests.support.students import cases


def share(what, flags, **target):
    flags = list(flags)
    return Row(what, f"{sum(flags)} / {len(flags)}", sum(flags) / len(flags), **target)


async def accuracy(router, title, labelled):
    decided = [(case, await router.route(case["text"])) for case in labelled]
    singles = [(case.get("lang"), d, (d["agent"] or "none") == case["agent"]) for case, d in decided if "agent" in case]
    plans = ([step["agent"] for step in d["plan"]] == case["agents"] for case, d in decided if "agents" in case)
    languages = sorted({language for language, _, _ in singles if language})
    return [
        share(f"{title}: right", (right for _, _, right in singles), at_least=0.8),
        *(
            share(f"{title}: right in `{one}`", (r for own, _, r in singles if own == one), at_least=0.75)
            for one in languages
        ),
        share(
            f"{title}: right at confidence 0.85", (r for _, d, r in singles if d["confidence"] >= 0.85), at_least=0.9
        ),
        share(f"{title}: exact plans", plans, at_least=0.65),
        share(f"{title}: single requests split", (len(d["plan"]) > 1 for _, d, _ in singles), at_most=0.05),
    ]


async def median_ms(call, inputs):
    times = []
    for input in inputs:
        started = time.perf_counter()
        await call(input)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


async def nothing(state):
    return {}


async def everything():
    router, held_out = Catalog().router, cases("routing.jsonl") + cases("routing-multi.jsonl")
    rows = await accuracy(router, "Held out", held_out) + await accuracy(
        router, "Development", cases("routing-hard.jsonl")
    )
    empty = StateGraph(Scope).add_node(nothing).add_edge(START, "nothing").compile()
    ours, step = (
        await median_ms(router.route, [c["text"] for c in held_out]),
        await median_ms(empty.ainvoke, [{}] * 200),
    )
    short, long = [
        await median_ms(router.route, [f"{n}{'リネーム名前変更' * size}"[:size] for n in range(9)])
        for size in (10**4, 10**5)
    ]
    return [
        *rows,
        Row("A decision, without storage / an empty graph", f"{ours:.2f} / {step:.2f} ms", ours / step),
        Row("A request of 100,000 / 10,000 characters", f"{long:.1f} / {short:.1f} ms", long / short, 13),
    ]


def measure():
    return asyncio.run(everything())
