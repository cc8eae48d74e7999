"""How many runs and workers the whole deployment has."""

from typing import get_args

from sqlalchemy import func, select

from app.platform.database.engine import Database
from app.platform.workers import Worker
from app.runs.records import Status
from app.runs.tables import Run


async def count_runs(database: Database) -> dict[str, int]:
    counts = await database.execute(select(Run.status, func.count()).group_by(Run.status))
    return dict.fromkeys(get_args(Status), 0) | dict(counts.all())


async def count_workers(database: Database) -> int:
    alive = await database.execute(select(func.count()).where(Worker.expires > database.now()))
    return int(alive.scalar_one())
