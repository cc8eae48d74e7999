"""Prometheus metrics. No label names a tenant, a session or a run."""

from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from sqlalchemy import func, select

from app.platform.database.engine import Database
from app.platform.database.tables import Run, Worker
from app.runs.store import Status
from graphs.core.record import Call

_SECONDS = (0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        labels = ["method", "route", "status"]
        self.requests = Histogram(
            "ayumi_http_request_seconds", "Requests.", labels, registry=registry, buckets=_SECONDS
        )
        self._tokens = Counter("ayumi_model_tokens", "Tokens used in this process.", ["type"], registry=registry)
        self._runs = Gauge("ayumi_runs", "Stored runs, across the deployment.", ["status"], registry=registry)
        self._workers = Gauge("ayumi_workers", "Live workers, across the deployment.", registry=registry)

    def count(self, root: Call) -> None:
        self._tokens.labels("input").inc(root["input_tokens"])
        self._tokens.labels("output").inc(root["output_tokens"])

    async def render(self, database: Database) -> bytes:
        workers = await database.execute(select(func.count()).where(Worker.expires > database.now()))
        self._workers.set(workers.scalar_one())
        runs = await database.execute(select(Run.status, func.count()).group_by(Run.status))
        for status, count in (dict.fromkeys(get_args(Status), 0) | dict(runs.all())).items():
            self._runs.labels(status).set(count)
        return generate_latest(self._registry)
