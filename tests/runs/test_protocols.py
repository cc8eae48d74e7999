import asyncio
import importlib
import json
import os
import threading

import mcp
import openai
import pytest
from prometheus_client.parser import text_string_to_metric_families

from app.platform.models import MAX_RETRIES
from tests.support.chat import user
from tests.support.jobs import eventually
from tests.support.model import Fails, Says
from tests.support.programs import AYUMI, ROOT
from tests.support.students import WORKSHEET


@pytest.fixture
async def chat(serve):
    async with openai.AsyncOpenAI(base_url="http://unset", api_key="unused", max_retries=0) as client:

        def chat(server=None):
            client.base_url = f"{(server or serve()).url}/v1"
            return client

        yield chat


async def test_the_openai_client_lists_completes_and_streams(model, chat):
    client = chat()
    assert {"auto", "echo", "self-analysis"} <= {found.id async for found in client.models.list()}
    model.script(Says("やあ"), Says("直しました"))
    whole = await client.chat.completions.create(model="echo", messages=[user([{"type": "text", "text": "Hi"}])])
    assert (whole.choices[0].message.content, whole.usage.total_tokens) == ("やあ", 110)
    history = [user("x = y"), {"role": "assistant", "content": "y is unset"}, user("型エラーを直して")]
    stream = await client.chat.completions.create(
        model="auto", messages=history, stream=True, stream_options={"include_usage": True}
    )
    *chunks, last = [chunk async for chunk in stream]
    assert [piece for chunk in chunks if (piece := chunk.choices[0].delta.content)] == list("直しました")
    assert (chunks[-1].choices[0].finish_reason, last.usage.prompt_tokens, "y is unset" in model.prompt()) == (
        "stop",
        100,
        True,
    )
    summed = await client.chat.completions.create(model="sum", messages=[user('{"a": 1, "b": 2}')])
    assert json.loads(summed.choices[0].message.content) == {"sum": 3}
    with pytest.raises(openai.NotFoundError) as raised:
        await client.chat.completions.create(model="absent", messages=[user("Hi")], stream=True)
    assert (raised.value.type, raised.value.code) == ("invalid_request_error", "not_found")
    model.script(Fails(401))
    with pytest.raises(openai.InternalServerError, match="rejected the key"):
        await client.chat.completions.create(model="echo", messages=[user("Hi")])


@pytest.mark.parametrize(("name", "status", "stream"), [("echo", 500, False), ("self-analysis", 429, True)])
async def test_the_openai_client_does_not_repeat_a_call_that_failed(model, serve, name, status, stream):
    model.otherwise = lambda _: Fails(status)
    async with openai.AsyncOpenAI(base_url=f"{serve().url}/v1", api_key="unused") as client:
        with pytest.raises(openai.InternalServerError):
            await client.chat.completions.create(model=name, messages=[user("Hi")], stream=stream)
    assert len(model.requests) == 1 + MAX_RETRIES


async def test_a_client_that_leaves_stops_its_agent(model, chat, serve):
    late, server = threading.Event(), serve()
    model.script(Says("Too late.", wait=late))
    asking = asyncio.create_task(chat(server).chat.completions.create(model="echo", messages=[user("Hi")]))
    await eventually(lambda: model.requests)
    asking.cancel()
    await eventually(lambda: '"status": 499' in server.output, seconds=20)
    late.set()
    assert asking.cancelled()


@pytest.mark.parametrize(("name", "opening"), [("self-analysis", "こんにちは"), ("auto", "自己分析を手伝って")])
async def test_a_resent_history_continues_its_own_session(chat, name, opening):
    client = chat()

    async def say(history, text):
        reply = await client.chat.completions.create(model=name, messages=[*history, user(text)])
        return [*history, user(text), {"role": "assistant", "content": reply.choices[0].message.content}]

    ours, theirs = await say([], opening), await say([], opening)
    await say(theirs, "よその子の夢")
    for text in [text for texts in WORKSHEET.values() for text in texts]:
        await say(ours, text)  # The reply is lost, and the client sends it again.
        ours = await say(ours, text)
    report = ours[-1]["content"]
    assert [text in report for text in (WORKSHEET["FUTURE"][0], WORKSHEET["REFLECT"][-1], "よその子")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("transport", ["http", "stdio"])
async def test_the_mcp_client_routes_and_calls_agents(serve, transport):
    stdio = mcp.StdioServerParameters(command=str(AYUMI), args=["mcp"], env=dict(os.environ))
    async with mcp.Client(f"{serve().url}/mcp" if transport == "http" else stdio) as client:
        assert {"route", "router", "sum", "self-analysis"} <= {tool.name for tool in (await client.list_tools()).tools}
        assert (await client.call_tool("route", {"text": "READMEを更新して"})).structured_content[
            "agent"
        ] == "docs-manager"
        assert (await client.call_tool("sum", {"a": 1, "b": 2})).structured_content == {"sum": 3}
        failed = await client.call_tool("echo", {"message": "Hi"})
        assert (failed.is_error, "needs a model" in failed.content[0].text) == (True, True)


async def test_the_graphs_of_langgraph_json_run():
    graphs = {}
    for name, place in json.loads((ROOT / "langgraph.json").read_text())["graphs"].items():
        file, function = place.removeprefix("./").split(".py:")
        graphs[name] = getattr(importlib.import_module(file.replace("/", ".")), function)()
    state = await graphs["router"].ainvoke({"values": {"message": "自己分析を手伝って"}})
    assert state["output"]["current_step"] == "FUTURE"
    assert "REFLECT" in str(graphs["self_analysis"].get_graph(xray=True).nodes)


async def test_logs_and_metrics_name_routes_and_no_ones_words(serve, client):
    http = await client(server := serve())
    id = (await http.post("/v1/sessions")).json()["id"]
    turn = await http.post(f"/v1/sessions/{id}/turns", json={"content": "パン屋"}, headers={"X-Request-ID": "abc-1"})
    families = {
        family.name: family.samples for family in text_string_to_metric_families((await http.get("/metrics")).text)
    }
    assert (turn.headers["X-Request-ID"], families["ayumi_workers"][0].value) == ("abc-1", 1)
    assert "/v1/sessions/{session_id}/turns" in {
        sample.labels["route"] for sample in families["ayumi_http_request_seconds"]
    }
    lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    assert [(line["route"], line["status"]) for line in lines if line.get("request_id") == "abc-1"] == [
        ("/v1/sessions/{session_id}/turns", 200)
    ]
    assert (id in server.output, "パン屋" in str(lines)) == (False, False)
