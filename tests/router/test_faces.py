import json

from tests.support.model import Says, calls_tool
from tests.support.programs import ayumi


def test_route_shows_a_table_and_keeps_history(database):
    shown = ayumi("route", "型エラーを直して [bold]").stdout
    assert all(part in shown for part in ("error-fixer", "Intents: error", "code-reviewer", "次点"))
    assert (
        json.loads(ayumi("route", "-", "--json", "--correct", "serena", input="zzz の件").stdout)["agent"] == "serena"
    )
    history = json.loads(ayumi("route", "--history", "--json").stdout)
    assert {(row["agent"], row["selections"], row["runs"]) for row in history} == {
        ("error-fixer", 1, 0),
        ("serena", 1, 0),
    }
    assert "To decide" in ayumi("route", "--history").stdout


def test_a_batch_is_a_decision_a_line(write):
    file = write(
        {"a.jsonl": '{"text": "READMEを更新して"}\r\n\r\n{"text": "こんにちは", "id": １}\r\n'.encode("cp932")}
    )
    lines = ayumi("route", "--batch", file, "--json").stdout.splitlines()
    assert [json.loads(line)["agent"] for line in lines] == ["docs-manager", None]
    assert "docs-manager" in ayumi("route", "--batch", write({"a.txt": "READMEを更新して\n"})).stdout
    failed = ayumi("route", "--batch", write({"b.jsonl": '{"text": "a"}\n{"text": 1}'}), "--json")
    assert (failed.returncode, failed.stdout, "b.jsonl:2" in failed.stderr) == (2, "", True)


def test_ask_with_no_model_gives_the_decision_and_the_remedy():
    result = ayumi("ask", "このPRをレビューして")
    assert (result.returncode, "github-pr-reviewer" in result.stdout) == (2, True)
    assert "OPENAI_API_KEY" in result.stderr
    assert json.loads(ayumi("ask", "このPRをレビューして", "--json").stdout)["decision"]["confidence"] == 1


def test_ask_shows_the_diff_and_waits_for_approval(model, project, database):
    for options, answer, applied in (([], "", False), ([], "n\n", False), ([], "y\n", True), (["--yes"], "", True)):
        (project / "a.txt").write_text("old\n")
        model.script(calls_tool("edit_file", path="a.txt", old="old", new="new\x1b[2K"), Says("Finished."))
        result = ayumi("ask", "fix the bug in a.txt", *options, input=answer, cwd=project)
        assert (r"+new\x1b[2K" in result.stderr, result.stdout.endswith("Finished.\n")) == (True, True)
        assert (project / "a.txt").read_text().startswith("new") == applied
    assert json.loads(ayumi("route", "--history", "--json").stdout)[0]["successes"] == 2


async def test_routing_over_http(connect, database, stored):
    client = await connect()
    decision = (await client.post("/v1/route", json={"text": "秘密の強みを知りたい"})).json()
    assert (decision["agent"], "秘密" in await stored()) == ("self-analysis", False)
    statuses = [
        (await client.post("/v1/route/corrections", json={"text": "いつものやつ", "agent": agent})).status_code
        for agent in ("docs-manager", "absent")
    ]
    assert statuses == [204, 404]
    assert (await client.post("/v1/route", json={"text": "いつものやつ"})).json()["agent"] == "docs-manager"
    assert [(await client.post("/v1/route", json={"text": t})).status_code for t in ("", "a" * 100_001)] == [422, 413]
