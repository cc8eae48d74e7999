import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from app.coach import SelfAnalysisOrchestrator
from app.platform.settings import Settings
from app.service.wiring import open_stored_deps
from app.telemetry.logs import JsonFormatter
from app.telemetry.spans import MAX_SPANS, to_spans
from graphs.catalog import Catalog
from graphs.core import AyumiError
from graphs.teams import Supervisor, TeamAgent
from tests.support.model import Fails, Says, calls_tool, reply
from tests.support.programs import ayumi

ASKED = {"message": "パン屋になりたい。電話は090-0123-4567"}


@pytest.fixture
def collector(environment, monkeypatch):
    """The spans that a collector on loopback has received."""
    spans = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            spans.extend(
                s for resource in request.resource_spans for scope in resource.scope_spans for s in scope.spans
            )
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield spans
        server.shutdown()


def attributes(span):
    return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in span.attributes}


def outline(spans, parent=b""):
    below = sorted((s for s in spans if s.parent_span_id == parent), key=lambda span: span.start_time_unix_nano)
    return [line for span in below for line in (span.name, *(f"  {line}" for line in outline(spans, span.span_id)))]


async def run_a_skill(model):
    read = calls_tool("read_resource", path="references/viewpoints.md")
    model.script(calls_tool("interview-questions", **ASKED), read, Says("質問"), Says("どうぞ"))
    async with open_stored_deps(Settings()) as deps:
        return await Supervisor([Catalog()["interview-questions"]]).arun(ASKED, deps=deps)


async def test_the_whole_record_reaches_the_collector_without_content(model, collector):
    result = await run_a_skill(model)
    assert outline(collector) == [
        "invoke_agent supervisor",
        "  chat scripted",
        "  invoke_agent interview-questions",
        "    execute_tool load_skill interview-questions",
        "    chat scripted",
        "    execute_tool read_resource interview-questions references/viewpoints.md",
        "    chat scripted",
        "  chat scripted",
    ]
    every = [attributes(span) for span in collector]
    assert sum(found.get("gen_ai.usage.input_tokens", 0) for found in every) == result.record["input_tokens"] == 400
    assert {found.get("ayumi.disclosure.level") for found in every} == {None, 2, 3}
    assert "content.interview-questions" in str(every)
    assert "パン屋".encode() not in b"".join(span.SerializeToString() for span in collector)


async def test_content_is_sent_on_request_and_masked(model, collector, monkeypatch):
    monkeypatch.setenv("AYUMI_TRACE_CONTENT", "1")
    await run_a_skill(model)
    sent = str([attributes(span) for span in collector])
    assert ("パン屋になりたい。電話は[PHONE]" in sent, "職場見学" in sent, "4567" in sent) == (True, True, False)


async def test_a_coach_turn_is_traced_whether_or_not_it_fails(model, collector):
    model.script(calls_tool("note_store", content="メモ"), reply(), Fails(401))
    async with SelfAnalysisOrchestrator() as coach:
        await coach.run([{"role": "user", "content": "パン屋"}], "s")
        with pytest.raises(AyumiError):
            await coach.run([{"role": "user", "content": "地元で"}], "s")
    turn = ["invoke_workflow self-analysis turn", "  invoke_agent FUTURE", "    chat scripted"]
    assert outline(collector) == [*turn, "    execute_tool note_store", "    chat scripted", *turn]
    assert sum("error.type" in attributes(span) and span.status.code == 2 for span in collector) == 3


async def test_a_huge_run_keeps_its_upper_spans(deps):
    async def member(input):
        return {}

    traces = []
    await TeamAgent([member], iterate_on="rows").ainvoke({"rows": [{}] * 3_000}, deps=deps.also_tracing(traces.append))
    spans = to_spans(traces[0], content=False)
    assert (len(traces), len(spans), spans[0]["attributes"]["ayumi.calls_left_out"]) == (1, MAX_SPANS, 1_001)


def test_the_terminal_shows_the_tree_and_masks_the_error(write):
    files = {
        "team.yaml": "type: team\nskills: [first.py, second.py]",
        "first.py": "def run(input): return {'total': 1}",
        "second.py": "def run(input): raise ValueError('no reply from taro@example.com')",
    }
    result = ayumi("run", write(files), "--trace")
    assert all(part in result.stderr for part in ("├── first", "wrote total", "✗ skill_failed", "from [EMAIL]"))


def test_a_log_line_is_masked_and_quotes_no_exception():
    record = logging.makeLogRecord(
        {"msg": "to %s", "args": ("090-0123-4567",), "exc_info": (KeyError, KeyError("パン"), None)}
    )
    entry = json.loads(JsonFormatter().format(record))
    assert (entry["message"], entry["error"], "パン" in str(entry)) == ("to [PHONE]", "KeyError", False)
