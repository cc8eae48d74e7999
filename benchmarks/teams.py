"""What a team costs: beside @aigne/core, as its list grows, and beside an ideal pool."""

import asyncio
import heapq
import json
import random
import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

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


def beside_aigne() -> Iterator[Row]:
    cases = {"Sequential 10": ("sequential", 10, 0, 200), "Parallel 10": ("parallel", 10, 0, 200)}
    for name, (mode, members, items, repeats) in (cases | {"10,000 items": ("sequential", 1, 10_000, 1)}).items():
        case = json.dumps({"mode": mode, "members": members, "items": items, "repeats": repeats})
        theirs = float(subprocess.check_output(["node", Path(__file__).with_name("aigne.js"), case]))
        for kind, member in (("async", noop), ("plain", plain_noop)):
            team = TeamAgent([member] * members, mode=mode, iterate_on="rows" if items else None)
            ours = cpu_ms(team, rows(items), repeats)
            yield Row(f"{name}, {kind}: CPU / AIGNE's", f"{ours:.2f} / {theirs:.2f} ms", ours / theirs, 1)
        if not items:
            graph = TeamAgent([noop] * members, mode=mode).graph
            ours = cpu_ms(graph, {"values": {}}, repeats)
            yield Row(f"{name}, through `.graph`: CPU / AIGNE's", f"{ours:.2f} / {theirs:.2f} ms", ours / theirs, 1)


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
        small, large = measure(10_000), measure(100_000)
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
        team, started = TeamAgent([member], iterate_on="rows", concurrency=width), time.perf_counter()
        asyncio.run(team.ainvoke({"rows": [{"seconds": duration} for duration in seconds]}))
        wall, ideal = time.perf_counter() - started, max(free_at)
        yield Row(f"Uneven items, {kind}: wall / ideal pool", f"{wall:.2f} / {ideal:.2f} s", wall / ideal, 1.15)


def measure() -> Iterator[Row]:
    for group in (beside_aigne, growth, beside_an_ideal_pool):
        yield from group()
