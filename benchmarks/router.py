"""The router's accuracy on the labelled requests in tests/data, and its speed beside one step of LangGraph."""

import asyncio
import json
import statistics
import time
from pathlib import Path
from typing import TypedDict

from langgraph.graph import START, StateGraph

from graphs.catalog import Catalog

DATA = Path(__file__).parents[1] / "tests" / "data"


class Text(TypedDict):
    text: str


def rows(*names):
    return [json.loads(line) for name in names for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def share(flags):
    flags = list(flags)
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.0%})"


async def accuracy(router, title, cases):
    decided = [(case, await router.route(case["text"])) for case in cases]
    singles = [(case, decision) for case, decision in decided if "agent" in case]

    def right(wanted):
        return share((d["agent"] or "none") == case["agent"] for case, d in singles if wanted(case, d))

    plans = ([step["agent"] for step in d["plan"]] == case["agents"] for case, d in decided if "agents" in case)
    print(f"{title}\n  right {right(lambda case, d: True)}")
    for language in sorted({case["lang"] for case, _ in singles if "lang" in case}):
        print(f"  right in {language} {right(lambda case, d, language=language: case['lang'] == language)}")
    print(f"  right at confidence 0.85 or more {right(lambda case, d: d['confidence'] >= 0.85)}")
    print(f"  exact plans {share(plans)}\n  single requests split {share(len(d['plan']) > 1 for _, d in singles)}")


async def median(call, texts):
    times = []
    for text in texts:
        started = time.perf_counter()
        await call(text)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


async def main():
    async def nothing(state):
        return {}

    router, cases = Catalog().router, rows("routing.jsonl", "routing-multi.jsonl")
    await accuracy(router, "Held-out requests", cases)
    await accuracy(router, "Development requests", rows("routing-hard.jsonl"))
    texts, empty = (
        [case["text"] for case in cases],
        StateGraph(Text).add_node(nothing).add_edge(START, "nothing").compile(),
    )
    decision, step = await median(router.route, texts), await median(lambda text: empty.ainvoke({"text": text}), texts)
    print(f"A decision: {decision * 1000:.2f} ms, {decision / step:.2f} times an empty one-node graph")
    for word in ("リネーム名前変更", "fix it and "):
        short, long = [
            await median(router.route, [(str(n) + word * size)[:size] for n in range(9)]) for size in (10**4, 10**5)
        ]
        print(f"100,000 characters of {word!r}: {long / short:.1f} times the time of 10,000 ({long * 1000:.0f} ms)")


asyncio.run(main())
