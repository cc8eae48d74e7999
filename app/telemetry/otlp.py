"""Sending traces to an OpenTelemetry collector, in the background. The exporter reads the `OTEL_*` variables."""

import os

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

from app.telemetry.spans import MAX_SPANS, to_spans
from graphs.core.record import Call


class Exporter:
    def __init__(self) -> None:
        resource = Resource.create({SERVICE_NAME: os.environ.get("OTEL_SERVICE_NAME", "ayumi")})
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_queue_size=4 * MAX_SPANS))

    def export(self, root: Call) -> None:
        tracer = self._provider.get_tracer("ayumi")
        parents: dict[int | None, Context] = {None: Context()}
        for span in to_spans(root, content=True):
            kind = SpanKind.CLIENT if span["name"].startswith("chat ") else SpanKind.INTERNAL
            started = int(span["started"] * 1e9)
            sent = tracer.start_span(
                span["name"], parents[span["parent"]], kind, span["attributes"], start_time=started
            )
            if "error.type" in span["attributes"]:
                sent.set_status(StatusCode.ERROR)
            sent.end(started + int(span["seconds"] * 1e9))
            parents[span["id"]] = set_span_in_context(sent)

    def close(self) -> None:
        self._provider.shutdown()
