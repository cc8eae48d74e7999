"""Prometheus metrics. No label names a tenant, a session or a run."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from graphs.core.record import Call

_SECONDS = (0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(self) -> None:
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "ayumi_http_request_seconds",
            "Requests.",
            ["method", "route", "status"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._tokens = Counter("ayumi_model_tokens", "Tokens used in this process.", ["type"], registry=registry)
        self._runs = Gauge("ayumi_runs", "Stored runs, across the deployment.", ["status"], registry=registry)
        self._workers = Gauge("ayumi_workers", "Live workers, across the deployment.", registry=registry)
        self._registry = registry

    def count(self, root: Call) -> None:
        self._tokens.labels("input").inc(root["input_tokens"])
        self._tokens.labels("output").inc(root["output_tokens"])

    def render(self, runs_by_status: Mapping[str, int], workers: int) -> bytes:
        self._workers.set(workers)
        for status, count in runs_by_status.items():
            self._runs.labels(status).set(count)
        return generate_latest(self._registry)
