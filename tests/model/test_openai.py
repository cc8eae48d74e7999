"""The default model, and OpenAI's Responses API. The client is built as for OpenAI, and then aimed at a stand-in."""

import inspect
import re
from typing import get_args

import pytest
from openai.types.shared import chat_model

from app.platform.models import DEFAULT_MODEL, configured_model
from app.platform.settings import Settings
from graphs.core import AyumiError, Deps
from graphs.teams import ModelAgent, load_agent
from tests.model.conftest import both_ways, shelf
from tests.support.model import Fails, Says, calls_tool
from tests.support.students import BAKER, Visit, final


@pytest.fixture
def openai(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.delenv("AYUMI_MODEL")

    def openai(**settings):
        client = configured_model(Settings(**settings))
        assert str(client.root_async_client.base_url) == "https://api.openai.com/v1/"
        client.root_async_client.base_url = model.url
        return Deps(model=client)

    return openai


def test_the_default_model_is_one_that_the_sdk_knows_and_has_not_deprecated():
    deprecated = re.findall(r'"([\w.-]+)"', inspect.getsource(chat_model).partition("Deprecated values")[2])
    assert "gpt-4o" in deprecated, "The SDK no longer lists deprecations here."
    assert DEFAULT_MODEL in set(get_args(chat_model.ChatModel)) - set(deprecated)


@both_ways
async def test_tools_go_over_responses_and_nothing_is_stored_there(model, openai, worker, run):
    model.script(calls_tool("shelf"), Says("Twelve."))
    assert (await run(worker, {"message": "How many?"}, deps=openai()))["message"] == "Twelve."
    assert model.paths == ["/v1/responses"] * 2
    assert [(r["model"], r["store"], r["reasoning"], bool(r["tools"])) for r in model.requests] == [
        (DEFAULT_MODEL, False, {"effort": "low"}, True)
    ] * 2
    reasoning, call, result = model.requests[1]["input"][2:]
    assert (reasoning["encrypted_content"], call["call_id"], result["call_id"]) == ("sealed", "call_1", "call_1")


async def test_a_coach_turn_is_one_call_with_a_strict_schema(model, openai, connect):
    visit = await Visit.begin(await connect(model=openai().model), model)
    assert (await visit.say(BAKER["answers"]["FUTURE"][0], final(BAKER, "FUTURE")))["current_step"] == "MOTIVATION"
    (request,) = model.requests
    assert (request["text"]["format"]["strict"], len(request["tools"]), request["store"]) == (True, 2, False)
    assert "JSON Schema" not in str(request["input"])


@pytest.mark.parametrize(
    ("name", "effort", "sent"),
    [
        (None, "high", {"reasoning": {"effort": "high"}}),
        (None, "none", {"reasoning": {"effort": "low"}}),
        ("gpt-6-luna", "low", {"reasoning": {"effort": "low"}}),
        ("gpt-6-luna", "none", {"reasoning": {"effort": "none"}, "temperature": 0.5}),
        ("gpt-4o", "low", {"temperature": 0.5, "presence_penalty": 1}),
    ],
)
async def test_a_files_options_are_sent_as_far_as_the_model_takes_them(model, openai, write, name, effort, sent):
    file = f"instructions: Hi.\nmodel: {{temperature: 0.5, presence_penalty: 1, thinking_effort: {effort}}}"
    model.script(Says("Hi."))
    await load_agent(write({"a.yaml": file})).ainvoke({}, deps=openai(model=name))
    options = {"reasoning", "reasoning_effort", "temperature", "presence_penalty"}
    assert {key: value for key, value in model.requests[0].items() if key in options} == sent


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Says("Half", body={"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}), "cut"),
        (Says(body={"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}), "filtered"),
        (Says(extra={"refusal": "No."}), "refused"),
        (Says(body={"status": "failed", "error": {"code": "bio_policy", "message": "No."}}), "filtered"),
    ],
)
@both_ways
async def test_its_stop_reasons_are_read(model, openai, answer, fault, run):
    model.script(answer)
    with pytest.raises(AyumiError) as raised:
        await run(ModelAgent("Write."), {}, deps=openai())
    assert raised.value.fault == fault


async def test_another_server_keeps_chat_completions_and_the_old_default_name(model, monkeypatch, declared):
    monkeypatch.delenv("AYUMI_MODEL")
    model.script(Says("Hi."))
    await ModelAgent("Greet.").ainvoke({}, deps=declared())
    assert (model.paths, model.requests[0]["model"], "store" in model.requests[0]) == (
        ["/v1/chat/completions"],
        "gpt-4o",
        False,
    )


def test_openais_own_address_is_not_another_server(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://eu.api.openai.com/v1")
    client = configured_model(Settings())
    assert (client.model_name, client.use_responses_api) == (DEFAULT_MODEL, True)


async def test_gpt_6_behind_a_gateway_gets_its_tools_or_says_how(model, declared):
    def gateway(request):
        needs_responses = "messages" in request and request.get("reasoning_effort") != "none"
        return Fails(400) if needs_responses or "max_tokens" in request else Says("Hi.")

    agent, model.otherwise = ModelAgent("Count.", skills=[shelf]), gateway
    assert await agent.ainvoke({}, deps=declared(model="gpt-6-luna")) == {"message": "Hi."}
    with pytest.raises(AyumiError, match="AYUMI_MODEL_API=responses"):
        await agent.ainvoke({}, deps=declared(model="gpt-6.2-sol"))
    assert await agent.ainvoke({}, deps=declared(model="gpt-6.2-sol", model_api="responses")) == {"message": "Hi."}
    assert model.requests[-1]["store"] is False


async def test_an_option_that_an_unknown_model_names_as_refused_is_left_out(model, deps, caplog):
    model.script(Fails(400, body={"error": {"param": "temperature", "code": "unsupported_value"}}), Says("Hi."))
    await ModelAgent("Greet.", model_settings={"temperature": 0.5}).ainvoke({}, deps=deps)
    assert (["temperature" in request for request in model.requests], "temperature" in caplog.text) == (
        [True, False],
        True,
    )
