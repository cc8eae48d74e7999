"""The routes that programs call, with the keys of their replies."""

import json

import httpx
import mcp
import pytest

from tests.release_surface import replies
from tests.support.jobs import Job
from tests.support.model import Says, calls_tool

AGENTS = {"agents/sum.yaml": "type: transform\njsonata: '{\"sum\": a + b}'"}
REPORT_TYPES = {
    "md": "text/markdown",
    "html": "text/html",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "json": "application/json",
}
ERRORS = [
    ("GET", "/v1/sessions/missing", {}, 404, "not_found"),
    ("GET", "/v1/runs/missing", {}, 404, "not_found"),
    ("GET", "/v1/models/missing", {}, 404, "not_found"),
    ("POST", "/v1/sessions", {"json": {"mode": "interview"}}, 422, "config"),
    ("POST", "/v1/sessions", {"json": {"unknown": 1}}, 422, "input_schema"),
    ("POST", "/v1/route", {"json": {"text": "a" * 100_001}}, 413, "too_large"),
    ("POST", "/v1/sessions", {"headers": {"Origin": "http://elsewhere.example"}}, 403, "forbidden"),
]


@pytest.fixture(autouse=True)
def agents(environment, write, monkeypatch):
    monkeypatch.setenv("AYUMI_AGENTS_DIR", str(write(AGENTS).parent))


def body(response, keys, status=200):
    assert response.status_code == status, response.text
    assert set(response.json()) == keys
    return response.json()


def keys_of_each(items):
    """The keys that all the items have. There must be at least one, and they must agree."""
    [keys] = {frozenset(item) for item in items}
    return keys


async def test_a_session_from_its_start_to_its_deletion(connect):
    http = await connect()
    body(await http.post("/v1/sessions"), replies.SESSION, 201)
    session = body(await http.post("/v1/sessions", json={"mode": "worksheet"}), replies.SESSION, 201)
    path = f"/v1/sessions/{session['id']}"

    answer = {"json": {"content": "家のパン屋を継ぐ"}, "headers": {"Idempotency-Key": "first"}}
    turn = body(await http.post(f"{path}/turns", **answer), replies.TURN)
    assert turn["chat"]["future"] == "家のパン屋を継ぐ"
    assert body(await http.post(f"{path}/turns", **answer), replies.TURN) == turn

    session = body(await http.get(path), replies.SESSION)
    assert keys_of_each(session["messages"]) == replies.MESSAGE
    assert set(session["steps"]["FUTURE"]) == replies.CARD

    draft = {"chat": {"future": "パン屋を継ぐ", "values": ["味"]}}
    hints = body(await http.post(f"{path}/steps/FUTURE/check", json=draft), {"hints"})["hints"]
    assert keys_of_each(hints) == replies.HINT

    edit = {"chat": {"values": ["味", "信用", "地元"]}}
    assert body(await http.put(f"{path}/steps/FUTURE", json=edit), replies.SESSION)["steps"]["FUTURE"]["complete"]
    assert body(await http.post(f"{path}/steps/MOTIVATION/skip"), replies.SESSION)["current_step"] == "HISTORY"
    assert body(await http.post(f"{path}/steps/FUTURE/reopen"), replies.SESSION)["current_step"] == "FUTURE"
    assert body(await http.get(f"{path}/export"), replies.EXPORT)["notes"] == []

    for format, media_type in REPORT_TYPES.items():
        report = await http.get(f"{path}/report", params={"format": format, "purpose": "job"})
        assert (report.status_code, report.headers["Content-Type"].partition(";")[0]) == (200, media_type)
    assert set(body(report, replies.REPORT)["steps"]["FUTURE"]) == replies.CARD

    assert (await http.delete(path)).status_code == 204
    assert (await http.get(path)).status_code == 404


async def test_moods_are_on_the_card_that_was_given_them_and_a_finished_session_has_a_null_step(worksheet):
    await worksheet.skip_to("HISTORY")
    event = {"year": 2024, "event": "保健委員", "detail": "ポスターを作った", "skills": ["design"], "values": ["健康"]}
    edit = {"chat": {"timeline": [event]}, "moods": {"2024 保健委員": 2}}
    session = body(await worksheet.http.put(f"{worksheet.path}/steps/HISTORY", json=edit), replies.SESSION)
    assert set(session["steps"]["HISTORY"]) == replies.CARD | {"moods"}
    assert session["steps"]["HISTORY"]["moods"] == edit["moods"]
    await worksheet.skip_to(None)
    session = body(await worksheet.http.get(worksheet.path), replies.SESSION)
    assert (session["current_step"], session["done"]) == (None, True)


async def test_a_request_is_routed_and_corrected(connect):
    http = await connect()
    request = {"text": "READMEを更新して"}
    decision = body(await http.post("/v1/route", json=request), replies.DECISION)
    assert set(decision["intents"]) == replies.INTENTS
    assert set(decision["intents"]["primary"]) == replies.INTENT
    assert keys_of_each(decision["plan"]) == replies.PLAN_STEP
    assert (await http.post("/v1/route/corrections", json=request | {"agent": None})).status_code == 204
    assert body(await http.post("/v1/route", json=request), replies.DECISION)["agent"] is None


async def test_openais_protocol(connect):
    http = await connect()
    listed = body(await http.get("/v1/models"), {"object", "data"})["data"]
    assert {"id": "auto", "object": "model", "created": 0, "owned_by": "ayumi"} in listed
    assert (await http.get("/v1/models/sum")).json() in listed

    request = {"model": "sum", "messages": [{"role": "user", "content": '{"a": 1, "b": 2}'}], "temperature": 0, "n": 1}
    completion = body(await http.post("/v1/chat/completions", json=request), replies.COMPLETION)
    [choice] = completion["choices"]
    assert (set(choice), set(choice["message"])) == ({"index", "message", "finish_reason"}, replies.MESSAGE)
    assert json.loads(choice["message"]["content"]) == {"sum": 3}
    assert set(completion["usage"]) == replies.USAGE

    streamed = request | {"stream": True, "stream_options": {"include_usage": True}}
    stream = await http.post("/v1/chat/completions", json=streamed)
    *chunks, usage, end = [event.removeprefix("data: ") for event in stream.text.strip().split("\n\n")]
    assert keys_of_each(map(json.loads, chunks)) == replies.COMPLETION - {"usage"}
    assert keys_of_each(json.loads(chunk)["choices"][0] for chunk in chunks) == {"index", "delta", "finish_reason"}
    assert (set(json.loads(usage)), end) == (replies.COMPLETION, "[DONE]")


async def test_the_routes_of_the_service_itself(connect):
    http = await connect()
    assert (await http.get("/healthz")).json() == {"status": "ok"}
    assert "/v1/sessions" in (await http.get("/openapi.json")).json()["paths"]
    assert (await http.get("/docs")).status_code == 200
    metrics = (await http.get("/metrics")).text
    for name in ("ayumi_http_request_seconds", "ayumi_model_tokens_total", "ayumi_runs", "ayumi_workers"):
        assert name in metrics
    assert (await http.get("/healthz", headers={"X-Request-ID": "abc-1"})).headers["X-Request-ID"] == "abc-1"


async def test_every_error_has_one_body(connect):
    http = await connect()
    for method, path, options, status, kind in ERRORS:
        error = body(await http.request(method, path, **options), {"error"}, status)["error"]
        assert set(error) == replies.ERROR
        assert (error["kind"], error["code"]) == (kind, kind)
        assert (error["type"], error["param"]) == ("invalid_request_error", None)


async def test_background_runs_and_mcp(model, serve):
    url = serve().url
    async with httpx.AsyncClient(base_url=url, timeout=60) as http:
        await _a_run_succeeds(http)
        await _a_run_fails(http)
        await _a_run_waits_and_is_approved(http, model)
        await _a_run_is_cancelled(http, model)
        await _runs_are_listed(http)
    async with mcp.Client(f"{url}/mcp") as client:
        assert {"route", "router", "sum", "self-analysis"} <= {tool.name for tool in (await client.list_tools()).tools}
        decision = await client.call_tool("route", {"text": "READMEを更新して"})
        assert set(decision.structured_content) == replies.DECISION


async def _a_run_succeeds(http):
    request = {"agent": "sum", "input": {"a": 1, "b": 2}, "limits": {"seconds": 60, "steps": 10, "tokens": 10}}
    queued = body(await http.post("/v1/runs", json=request, headers={"Idempotency-Key": "1"}), replies.LISTED_RUN, 202)
    job = Job(http, queued["id"])
    run = await job.until("succeeded")
    assert (set(run), run["output"], run["error"], run["approval"]) == (replies.RUN, {"sum": 3}, None, None)
    assert [run[time][-6:] for time in ("created_at", "finished_at")] == ["+00:00", "+00:00"]
    events = await job.events()
    assert events[-1][1] == {"status": "succeeded", "output": {"sum": 3}}
    assert await job.events(after=events[0][0]) == events[1:]
    assert keys_of_each(body(await http.get(f"/v1/runs/{job.id}/trace"), {"spans"})["spans"]) == replies.SPAN


async def _a_run_fails(http):
    job = await Job.submit(http, "sum", {"a": "one", "b": 2})
    run = await job.until("failed")
    assert (set(run), run["output"]) == (replies.RUN, None)
    assert set(run["error"]) == {"kind", "message"}


async def _waiting_run(http, model):
    model.script(calls_tool("run_script", path="scripts/make_calendar.py", arguments=["+1", "見学"]))
    job = await Job.submit(http, "plan-calendar", {"message": "予定に"})
    approval = (await job.until("waiting"))["approval"]
    assert set(approval) == replies.APPROVAL
    return job, approval


async def _a_run_waits_and_is_approved(http, model):
    job, approval = await _waiting_run(http, model)
    model.script(Says("はい"))
    body(await job.post("resume", approved=True, id=approval["id"]), replies.RUN)
    assert set((await job.until("succeeded"))["output"]) == {"message", "request", "artifacts"}
    assert keys_of_each(body(await http.get(f"/v1/runs/{job.id}/artifacts"), {"data"})["data"]) == replies.ARTIFACT
    assert "見学" in (await http.get(f"/v1/runs/{job.id}/artifacts/plan.ics")).text
    assert (await job.post("resume", approve=True)).status_code == 409


async def _a_run_is_cancelled(http, model):
    job, _ = await _waiting_run(http, model)
    assert body(await job.post("cancel"), replies.RUN)["status"] == "cancelled"


async def _runs_are_listed(http):
    chosen = {"status": "succeeded", "limit": 1}
    first = body(await http.get("/v1/runs", params=chosen), {"data", "next"})
    second = body(await http.get("/v1/runs", params=chosen | {"after": first["next"]}), {"data", "next"})
    assert keys_of_each(first["data"] + second["data"]) == replies.LISTED_RUN
    assert (second["data"][0]["agent"], second["next"]) == ("sum", None)
