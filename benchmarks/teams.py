"""What a team costs: beside a bare graph and @aigne/core, as its list grows, and beside an ideal pool."""

import asyncio
import heapq
import json
import operator
import random
import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph

from benchmarks.table import Row
from graphs.teams import TeamAgent


async def noop(_: dict[str, Any]) -> dict[str, Any]:
    return {}


def plain_noop(_: dict[str, Any]) -> dict[str, Any]:
    return {}


def rows(count: int) -> dict[str, Any]:
    return {"rows": [{"n": n} for n in range(count)]}


def cpu_ms(team: Any, input: dict[str, Any], repeats: int) -> float:
    """The median of three batches, after one to warm up."""

    async def batch() -> float:
        started = time.process_time()
        for _ in range(repeats):
            await team.ainvoke(input)
        return (time.process_time() - started) * 1000 / repeats

    return statistics.median([asyncio.run(batch()) for _ in range(4)][1:])


class BareState(TypedDict):
    values: Annotated[dict[str, Any], operator.or_]


def bare_graph(mode: str, members: int) -> Any:
    """The team's own nodes and edges, with nothing of ours in them."""

    async def node(_: BareState) -> dict[str, Any]:
        return {"values": {}}

    names = [f"member{number}" for number in range(members)]
    edges = list(pairwise([START, *names]))
    if mode == "parallel":
        edges = [*((START, name) for name in names), *((name, "merge") for name in names)]
        names.append("merge")
    graph = StateGraph(BareState)
    for name in names:
        graph.add_node(name, node)
    for source, target in edges:
        graph.add_edge(source, target)
    return graph.compile()


def beside_a_bare_graph() -> Iterator[Row]:
    for mode in ("sequential", "parallel"):
        theirs = cpu_ms(bare_graph(mode, 10), {"values": {}}, 200)
        ours = cpu_ms(TeamAgent([noop] * 10, mode=mode), {}, 200)
        yield Row(f"{mode.title()} 10: CPU / a bare graph's", f"{ours:.2f} / {theirs:.2f} ms", ours / theirs, 1.5)


def beside_aigne() -> Iterator[Row]:
    teams = {"an async member": [noop], "a plain member": [plain_noop], "two async members": [noop, noop]}
    for name, members in teams.items():
        case = json.dumps({"mode": "sequential", "members": len(members), "items": 10_000, "repeats": 1})
        theirs = float(subprocess.check_output(["node", Path(__file__).with_name("aigne.js"), case]))
        ours = cpu_ms(TeamAgent(members, iterate_on="rows"), rows(10_000), 1)
        yield Row(f"10,000 items, {name}: CPU / AIGNE's", f"{ours:.0f} / {theirs:.0f} ms", ours / theirs, 1)


def growth() -> Iterator[Row]:
    team = TeamAgent([noop], iterate_on="rows", concurrency=8)

    def peak_mb(count: int) -> float:
        input = rows(count)
        tracemalloc.start()
        asyncio.run(team.ainvoke(input))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 2**20

    measures: dict[str, Callable[[int], float]] = {"CPU ms": lambda n: cpu_ms(team, rows(n), 1), "peak MB": peak_mb}
    for name, measure in measures.items():
        small = measure(10_000)
        large = measure(100_000)
        yield Row(f"100,000 / 10,000 items: {name}", f"{large:.0f} / {small:.1f}", large / small, 13)


def beside_an_ideal_pool(width: int = 32) -> Iterator[Row]:
    chance = random.Random(1)
    seconds = [chance.choice([0.01, 0.02, 0.05, 0.4]) for _ in range(500)]
    free_at = [0.0] * width
    for duration in seconds:
        heapq.heapreplace(free_at, free_at[0] + duration)

    async def waits(input: dict[str, Any]) -> dict[str, Any]:
        return await asyncio.sleep(input["seconds"], {})

    def blocks(input: dict[str, Any]) -> dict[str, Any]:
        time.sleep(input["seconds"])
        return {}

    for kind, member in (("async", waits), ("plain", blocks)):
        team = TeamAgent([member], iterate_on="rows", concurrency=width)
        started = time.perf_counter()
        asyncio.run(team.ainvoke({"rows": [{"seconds": duration} for duration in seconds]}))
        wall = time.perf_counter() - started
        ideal = max(free_at)
        yield Row(f"Uneven items, {kind}: wall / ideal pool", f"{wall:.2f} / {ideal:.2f} s", wall / ideal, 1.15)


def measure() -> Iterator[Row]:
    for group in (beside_a_bare_graph, beside_aigne, growth, beside_an_ideal_pool):
        yield from group()
