"""A thousand runs on three workers, which are killed again and again, with a crash of Postgres half-way."""

import asyncio
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.programs import Postgres, Service

RUNS, ITEMS, WORKERS = 1_000, 4, 3
SECONDS_BETWEEN_KILLS = 4
STEP = """
import asyncio, pathlib

async def run(input):
    with pathlib.Path(__file__).with_name("log").open("a") as log:
        print(input["n"], file=log)
    await asyncio.sleep(0.3)
    return {"square": input["n"] ** 2}
"""


def numbers(run):
    return range(run * ITEMS, (run + 1) * ITEMS)


async def follow(http, run, turns):
    """Submit until it is accepted, as a client would, and wait for the end."""
    body, id = {"agent": "squares", "input": {"rows": [{"n": n} for n in numbers(run)]}}, None
    async with turns:
        while True:
            with suppress(httpx.HTTPError):
                headers = {"Idempotency-Key": str(run)}
                id = id or (await http.post("/v1/runs", json=body, headers=headers)).raise_for_status().json()["id"]
                found = (await http.get(f"/v1/runs/{id}")).raise_for_status().json()
                if found["status"] not in ("queued", "running"):
                    right = found["output"] == {"rows": [{"square": n * n} for n in numbers(run)]}
                    return "right" if right else found["status"]
            await asyncio.sleep(1)


async def main(folder, postgres):
    (folder / "squares.yaml").write_text("type: team\niterate_on: rows\nskills: [step.py]")
    (folder / "step.py").write_text(STEP)
    env = {"AYUMI_DATABASE_URL": postgres.new_database(), "AYUMI_AGENTS_DIR": str(folder), "AYUMI_WORKER_TIMEOUT": "3"}
    server = Service(["serve", "--port", "0", "--no-worker"], env)
    workers, kills, crashed, started = [Service(["worker"], env) for _ in range(WORKERS)], 0, False, time.monotonic()
    try:
        async with httpx.AsyncClient(base_url=server.url, timeout=30) as http, asyncio.timeout(900):
            turns = asyncio.Semaphore(80)
            runs = [asyncio.create_task(follow(http, run, turns)) for run in range(RUNS)]
            while waiting := (await asyncio.wait(runs, timeout=SECONDS_BETWEEN_KILLS))[1]:
                if len(waiting) < RUNS / 2 and not crashed:
                    postgres.crash()
                    await asyncio.sleep(5)
                    postgres.start()
                    crashed = True
                workers.pop(random.randrange(WORKERS)).kill()
                workers.append(Service(["worker"], env))
                kills += 1
    finally:
        for process in (server, *workers):
            process.kill()
    repeated = len((folder / "log").read_text().split()) - RUNS * ITEMS
    print(f"{RUNS:,} runs, {kills} kills and a database crash in {time.monotonic() - started:.0f} s")
    print(f"  {dict(Counter(run.result() for run in runs))}; {repeated} of {RUNS * ITEMS:,} items were started twice")


if __name__ == "__main__":
    database = Postgres()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(main(Path(scratch), database))
    finally:
        database.remove()
