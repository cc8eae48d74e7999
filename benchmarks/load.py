"""Students at one `ayumi serve`, with a model that takes two seconds a turn."""

import asyncio
import random
import statistics
import tempfile
import time
from contextlib import closing

from benchmarks.table import Row
from benchmarks.wire import call, start_model
from tests.support.model import is_audit, objects_to, schema_name
from tests.support.programs import Postgres, Service
from tests.support.students import NURSE, final

MODEL_SECONDS = 2
THINKING_SECONDS = 20
TARGET = 1.25
CROWDS = (100, 200, 300, 400, 500, 600, 750, 1_000)


async def slow_model(request):
    """Half of the time goes to the card, and half to its audit."""
    await asyncio.sleep(MODEL_SECONDS / 2)
    return (objects_to() if is_audit(request) else final(NURSE, schema_name(request))).content


async def turn(url, id, step):
    """A whole step in one answer, so that every turn has a full card to check, audit and store."""
    started = time.perf_counter()
    await call(url, "POST", f"/v1/sessions/{id}/turns", {"content": "\n".join(NURSE["answers"][step])})
    return time.perf_counter() - started


async def student(url, id, start):
    waits = []
    for number, step in enumerate(("FUTURE", "MOTIVATION")):
        await asyncio.sleep(start + number * THINKING_SECONDS - time.perf_counter())
        waits.append(await turn(url, id, step))
    return waits


def p95(waits):
    return statistics.quantiles(waits, n=20, method="inclusive")[-1]


async def on(name, database):
    model, env = await start_model(slow_model)
    service = Service(["serve", "--port", "0"], env | {"AYUMI_DATABASE_URL": database})
    rows = []

    async def sessions(count):
        return [(await call(service.url, "POST", "/v1/sessions"))["id"] for _ in range(count)]

    try:
        url = service.url
        everyone = await sessions(40)
        held = (0, 0)
        rounds = [
            await asyncio.gather(*(turn(url, id, s) for id in everyone)) for s in ("FUTURE", "MOTIVATION", "HISTORY")
        ]
        wait = statistics.median(map(p95, rounds))
        rows.append(Row(f"40 answers at once, {name}: p95 / the model's time", f"{wait:.2f} / 2 s", wait / 2, TARGET))
        for crowd in CROWDS:
            ids = await sessions(crowd)
            now = time.perf_counter()
            starts = [now + random.uniform(0, THINKING_SECONDS) for _ in ids]
            waits = await asyncio.gather(*(student(url, id, start) for id, start in zip(ids, starts, strict=True)))
            if (wait := p95([wait for own in waits for wait in own])) > TARGET * MODEL_SECONDS:
                break
            held = crowd, wait
        figures = f"{held[0]:,} with p95 {held[1]:.2f} s"
        return [*rows, Row(f"Students held within that, {name} / 500", figures, held[0] / 500, at_least=1)]
    finally:
        service.kill()
        model.close()


def measure():
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder, closing(Postgres(durable=True)) as postgres:
        yield from asyncio.run(on("SQLite", f"sqlite:///{folder}/ayumi.db"))
        yield from asyncio.run(on("Postgres", postgres.new_database()))
