"""Each setting is still read. One with a type shows that by refusing a bad value by name, and the rest by working."""

import pytest

from app.coach import SelfAnalysisOrchestrator
from graphs.core import AyumiError
from tests.support.model import Says, reply
from tests.support.programs import ayumi

# A value that the release took, and one that it refused.
TYPED = {
    "OPENAI_BASE_URL": ("{url}", "127.0.0.1"),
    "AYUMI_MODEL_TIMEOUT": ("0.5", "0"),
    "AYUMI_MODEL_MAX_TOKENS": ("1", "0"),
    "AYUMI_PLANNING": ("always", "sometimes"),
    "AYUMI_SCRIPT_TIMEOUT": ("0.5", "0"),
    "OTEL_EXPORTER_OTLP_ENDPOINT": ("{url}", "127.0.0.1"),
    "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": ("{url}/traces", "127.0.0.1"),
    "AYUMI_TRACE_CONTENT": ("1", "perhaps"),
    "AYUMI_WORKSPACE": (".", "no-such-folder"),
    "AYUMI_WORKER_TIMEOUT": ("1.5", "0"),
    "AYUMI_WORKER_CONCURRENCY": ("1", "0"),
    "AYUMI_DRAIN_SECONDS": ("0", "-1"),
    "AYUMI_RUN_TIMEOUT": ("0.5", "0"),
    "AYUMI_RUN_MAX_STEPS": ("1", "0"),
    "AYUMI_RUN_MAX_TOKENS": ("1", "0"),
    "AYUMI_RUN_DAYS": ("0.5", "0"),
    "AYUMI_LOG_LEVEL": ("WARNING", "LOUD"),
    "AYUMI_PUBLIC_URL": ("https://ayumi.example.ed.jp/", "ayumi.example.ed.jp"),
    "AYUMI_ALLOW_KEYLESS": ("1", "perhaps"),
}
ANSWER = [{"role": "user", "content": "パン屋を継ぐ"}]


@pytest.mark.parametrize("name", TYPED)
async def test_a_bad_value_is_refused_by_name(name, monkeypatch):
    monkeypatch.setenv(name, TYPED[name][1])
    with pytest.raises(AyumiError, match=name.removesuffix("_ENDPOINT")) as failure:
        await SelfAnalysisOrchestrator().run(ANSWER, "s1")
    assert failure.value.kind == "config"


def test_the_released_values_are_taken(model):
    result = ayumi(
        "teachers", "add", "担任", env={name: good.format(url=model.url) for name, (good, _) in TYPED.items()}
    )
    assert result.stdout.startswith("https://ayumi.example.ed.jp/signin/"), result.stderr


@pytest.mark.parametrize(
    ("name", "value", "file"),
    [("AYUMI_DATA_DIR", "{}/own", "own/ayumi.db"), ("AYUMI_DATABASE_URL", "sqlite:///{}/own.db", "own.db")],
)
async def test_where_the_data_is_kept(name, value, file, monkeypatch, tmp_path):
    monkeypatch.setenv(name, value.format(tmp_path))
    await SelfAnalysisOrchestrator().run(ANSWER, "s1")
    assert (tmp_path / file).exists()


async def test_the_models_name(model, monkeypatch):
    monkeypatch.setenv("AYUMI_MODEL", "chosen")
    model.script(reply())
    await SelfAnalysisOrchestrator().run(ANSWER, "s1")
    assert model.requests[0]["model"] == "chosen"


async def test_a_key_alone_sets_a_model(connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    assert (await (await connect()).post("/v1/sessions")).json()["mode"] == "interview"


async def test_the_folders_the_helplines_and_the_hosts(connect, write, monkeypatch, tmp_path):
    write({"agents/echo.yaml": "instructions: Repeat.", "skills/greet/SKILL.md": "---\ndescription: Greets.\n---\n"})
    monkeypatch.setenv("AYUMI_AGENTS_DIR", str(tmp_path / "agents"))
    monkeypatch.setenv("AYUMI_SKILLS_DIR", str(tmp_path / "skills"))
    monkeypatch.setenv("AYUMI_HELPLINES_FILE", str(write({"helplines.txt": "本校の相談室"})))
    monkeypatch.setenv("AYUMI_ALLOWED_HOSTS", "a.example,b.example")
    http = await connect()
    assert {"echo", "greet"} <= {agent["id"] for agent in (await http.get("/v1/models")).json()["data"]}
    assert "本校の相談室" in (await http.get("/help")).text
    for host, status in (("b.example", 200), ("c.example", 403)):
        assert (await http.get("/v1/models", headers={"Host": host})).status_code == status


def test_the_mcp_servers_are_started(model, write, tmp_path):
    agent = write({"agent.yaml": "input_key: message\nskills: [context7_mcp, serena_mcp]"})
    servers = {name: f"touch {tmp_path / name}" for name in ("AYUMI_CONTEXT7", "AYUMI_SERENA")}
    model.script(Says("Done."))
    result = ayumi("run", agent, "--input", '{"message": "Go"}', "--workspace", tmp_path, env=servers)
    assert [name for name in servers if (tmp_path / name).exists()] == [*servers], result.stderr
