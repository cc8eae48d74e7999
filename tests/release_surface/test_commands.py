"""Each command, with each of its flags."""

import json
import re

import httpx
import pytest

from tests.release_surface import replies
from tests.support.jobs import Job
from tests.support.model import Says, calls_tool, reply
from tests.support.programs import ayumi

KEY = {"id", "tenant", "rate", "max_runs", "workspace", "created_at", "revoked_at"}
HISTORY = {"agent", "selections", "confidence", "decision_seconds", "runs", "successes", "run_seconds"}
SCORE = {
    *("steps", "completed", "turns", "first_try", "inventions", "faults"),
    *("calls", "input_tokens", "output_tokens", "seconds"),
}


@pytest.fixture
def sum_file(write, monkeypatch):
    file = write({"agents/sum.yaml": "type: transform\njsonata: '{\"sum\": a + b}'"})
    monkeypatch.setenv("AYUMI_AGENTS_DIR", str(file.parent))
    return file


def printed(*arguments, **options):
    result = ayumi(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def as_json(*arguments, **options):
    return json.loads(printed(*arguments, "--json", **options))


def test_version_and_db_upgrade():
    assert re.match(r"\d+\.\d+", printed("--version"))
    assert "up to date" in printed("db", "upgrade")


def test_keys(tmp_path):
    key = printed("keys", "create", "school", "--rate", 7, "--max-runs", 2, "--workspace", tmp_path).strip()
    printed("keys", "revoke", key)
    [listed] = as_json("keys", "list")
    assert set(listed) == KEY
    assert [listed[name] for name in ("tenant", "rate", "max_runs", "workspace")] == ["school", 7, 2, str(tmp_path)]
    assert listed["revoked_at"]


def test_the_defaults_of_a_key():
    printed("keys", "create", "school")
    [listed] = as_json("keys", "list")
    assert [listed[name] for name in ("rate", "max_runs", "workspace")] == [6000, 100, None]


def test_teachers():
    assert "/signin/" in printed("teachers", "add", "担任", "--tenant", "school")
    assert printed("teachers", "list").split() == ["school", "担任"]
    printed("teachers", "revoke", "担任", "--tenant", "school")


def test_coach_and_report(model):
    session = re.search(r"--session (\w+)", printed("coach", "--worksheet", input="パン屋を継ぐ\n"))[1]
    printed("coach", "--session", session, "--trace", input="味、信用、地元\n/quit\n")
    report = as_json("report", session)
    assert (set(report), report["mode"], report["current_step"]) == (replies.REPORT, "worksheet", "MOTIVATION")
    assert "<html" in printed("report", session, "--format", "html")


def test_analyze(model, write):
    model.script(reply())
    assert set(as_json("analyze", write({"essay.txt": "パン屋を継ぎたい。"}), "--trace")) == replies.REPORT


def test_route(write, tmp_path):
    decision = as_json("route", "READMEを更新して", "--correct", "researcher", "--workspace", tmp_path)
    assert (set(decision), decision["agent"]) == (replies.DECISION, "researcher")
    assert set(as_json("route", "--batch", write({"requests.txt": "fix the bug"}))) == replies.DECISION
    assert [set(row) for row in as_json("route", "--history")] == [HISTORY, HISTORY]


def test_ask(model, write, tmp_path):
    file = write({"project/a.txt": "old"})
    model.script(calls_tool("read_file", path="a.txt"), calls_tool("edit_file", path="a.txt", old="old", new="new"))
    model.script(Says("Fixed."))
    folders = ["--workspace", file.parent, "--artifacts", tmp_path / "made"]
    output = as_json("ask", "-", "--agent", "error-fixer", *folders, "--yes", "-y", "--trace", input="a.txt")
    assert set(output) == {"message", "decision", "agents"}
    assert file.read_text() == "new"


def test_run(model, write, tmp_path):
    model.script(calls_tool("run_script", path="scripts/make_calendar.py", arguments=["+1", "見学"]), Says("はい"))
    input = write({"input.json": '{"message": "予定に"}'})
    folders = ["--workspace", tmp_path, "--artifacts", tmp_path / "made"]
    assert as_json("run", "plan-calendar", "--input", f"@{input}", *folders, "--yes", "-y", "--trace")["message"]
    assert (tmp_path / "made/plan.ics").exists()


def test_check_agents_and_graph(sum_file):
    assert printed("check", sum_file).startswith("ok: ")
    assert {"name": "sum", "description": ""} in as_json("agents")
    assert "sum" in printed("graph", sum_file)


def test_eval(model, write):
    model.otherwise = lambda _: reply()
    labelled = write({"routing.jsonl": '{"text": "READMEを更新して", "agent": "docs-manager"}'})
    scores = as_json("eval", "--students", 1, "--steps", 1, "--routing", labelled)
    assert scores["routing"] == {"requests": {"right": 1, "of": 1}, "plans": {"right": 0, "of": 0}, "misses": []}
    assert set(scores["coach"]) >= {"students", "total"}
    assert set(scores["coach"]["total"]) >= SCORE


def test_mcp(tmp_path):
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    greeting = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client})
    answer = printed("mcp", "--workspace", tmp_path, "--yes", "-y", input=f"{greeting}\n")
    assert "tools" in json.loads(answer)["result"]["capabilities"]


async def test_serve_and_worker(serve, sum_file):
    server = serve("serve", "--host", "127.0.0.1", "--port", "0", "--no-worker")
    async with httpx.AsyncClient(base_url=server.url, timeout=60) as http:
        job = await Job.submit(http, "sum", {"a": 1, "b": 2})
        assert (await job.get())["status"] == "queued"
        serve("worker")
        assert (await job.until("succeeded"))["output"] == {"sum": 3}
