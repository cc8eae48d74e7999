"""Prometheus metrics. No label names a tenant, a session or a run."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from sqlalchemy import func, select

from app.db.engine import Database
from app.db.tables import Run, Worker
from graphs.core.record import Call

_STATUSES = ("queued", "running", "waiting", "succeeded", "failed", "cancelled")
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
        async with database.transaction() as connection:
            runs = {s: n for s, n in await connection.execute(select(Run.status, func.count()).group_by(Run.status))}  # noqa: C416
            self._workers.set(await connection.scalar(select(func.count()).where(Worker.expires > database.now())) or 0)
        for status in _STATUSES:
            self._runs.labels(status).set(runs.get(status, 0))
        return generate_latest(self._registry)
