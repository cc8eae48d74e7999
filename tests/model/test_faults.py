"""Each provider's way of saying what went wrong, in the shape that it really has."""

import json

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

from graphs.core import AyumiError, Deps
from graphs.teams import ModelAgent
from tests.model.conftest import both_ways, shelf
from tests.support.model import Fails, Says
from tests.support.servers import azure_filter, gemini_error

ASKING = {"message": "秘密の話"}


def error(status, message="秘密の話", **fields):
    return Fails(status, body={"error": {"message": message, **fields}})


DAILY = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]
UPSTREAM = {"raw": json.dumps({"error": {"code": "context_length_exceeded"}})}
FAULTS = {
    "OpenAI overflow": (error(400, "9000 tokens, 300 in the functions", code="context_length_exceeded"), "overflow"),
    "llama.cpp overflow": (error(400, code=400, type="exceed_context_size_error", n_ctx=8192), "overflow"),
    "vLLM overflow": (error(400, "This model's maximum context length is 4096", param="max_tokens"), "overflow"),
    "LM Studio overflow": (Fails(400, body={"error": "The model is loaded with context length of 4096"}), "overflow"),
    "Gemini overflow": (gemini_error(400, "INVALID_ARGUMENT", "The input token count (9) exceeds"), "overflow"),
    "OpenRouter overflow": (error(400, code=400, metadata=UPSTREAM), "overflow"),
    "Groq overflow": (error(400, "Please reduce the length of the messages or completion."), "overflow"),
    "Kimi overflow": (error(400, "Invalid request: Your request exceeded model token limit: 8192"), "overflow"),
    "DashScope overflow": (error(400, "Range of input length should be [1, 30720]"), "overflow"),
    "Groq too large": (error(413, type="tokens", code="rate_limit_exceeded"), "overflow"),
    "Azure filter": (azure_filter("hate"), "filtered"),
    "Azure self-harm": (azure_filter("self_harm"), "self_harm"),
    "OpenRouter moderation": (error(403, code=403, metadata={"flagged_input": "秘密の話"}), "filtered"),
    "Gemini filter": (Says(finish="content_filter: PROHIBITED_CONTENT", choice={"message": None}), "filtered"),
    "refusal": (Says(extra={"refusal": "秘密の話"}), "refused"),
    "cut": (Says("秘密の", finish="length"), "cut"),
    "Mistral full": (Says("秘密の", finish="model_length"), "overflow"),
    "vLLM abort": (Says("秘密の", finish="abort"), "failed"),
    "retired": (error(404, code="model_not_found"), "unknown_model"),
    "Groq retired": (error(400, code="model_decommissioned"), "unknown_model"),
    "Gemini retired": (gemini_error(404, "NOT_FOUND", "gone"), "unknown_model"),
    "OpenAI quota": (error(429, type="insufficient_quota", code="project_spend_limit_exceeded"), "quota"),
    "Gemini daily quota": (gemini_error(429, "RESOURCE_EXHAUSTED", "Quota", details=DAILY), "quota"),
    "Gemini rate": (gemini_error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota"), "busy"),
    "LiteLLM budget": (error(422, type="budget_exceeded"), "quota"),
    "DeepSeek balance": (error(402), "quota"),
    "Anthropic credit": (error(400, "Your credit balance is too low", type="invalid_request_error"), "quota"),
    "Gemini key": (gemini_error(400, "INVALID_ARGUMENT", "No", details=[{"reason": "API_KEY_INVALID"}]), "key"),
    "an error in a 200": (Says(body={"error": {"code": 402, "message": "秘密の話"}, "choices": None}), "quota"),
}


@both_ways
@pytest.mark.parametrize(("answer", "fault"), FAULTS.values(), ids=FAULTS)
async def test_a_fault_is_named_and_the_agent_never_goes_on_without_its_tools(model, deps, caplog, answer, fault, run):
    model.otherwise = lambda _: answer
    with pytest.raises(AyumiError) as raised:
        await run(ModelAgent("Count.", skills=[shelf]), ASKING, deps=deps)
    assert (raised.value.kind, raised.value.fault) == ("model", fault)
    assert ("try again" in raised.value.message.lower()) == (fault in ("busy", "failed"))
    assert "秘密" not in str(raised.value) + caplog.text
    assert all("tools" in request for request in model.requests)


@pytest.mark.parametrize(
    ("about", "fault"),
    [
        ({"stop_reason": "refusal"}, "refused"),
        ({"stop_reason": "max_tokens"}, "cut"),
        ({"stop_reason": "model_context_window_exceeded"}, "overflow"),
        ({"stopReason": "guardrail_intervened"}, "filtered"),
        ({"stopReason": "max_tokens"}, "cut"),
        ({"finish_reason": "MAX_TOKENS"}, "cut"),
        ({"finish_reason": "SAFETY"}, "filtered"),
        ({"prompt_feedback": {"block_reason": "PROHIBITED_CONTENT"}}, "filtered"),
        ({"done_reason": "length"}, "cut"),
        ({"finish_reason": "NEW_REASON", "normalized_finish_reason": "length"}, "cut"),
    ],
)
async def test_other_integrations_stop_reasons_are_read(about, fault):
    native = GenericFakeChatModel(messages=iter([AIMessage("Half of", response_metadata=about)]))
    with pytest.raises(AyumiError) as raised:
        await ModelAgent("Write.").ainvoke({}, deps=Deps(model=native))
    assert raised.value.fault == fault


@pytest.mark.parametrize("status", [400, 404, 422, 500])
async def test_an_agent_whose_tools_are_refused_fails_and_names_the_setting(model, deps, worker, status):
    model.script(*[Fails(status, "does not support tools")] * (3 if status == 500 else 1))
    with pytest.raises(AyumiError, match="AYUMI_MODEL_TOOLS"):
        await worker.ainvoke(ASKING, deps=deps)
    model.script(Says("Twelve."))
    assert (await worker.ainvoke(ASKING, deps=deps))["message"] == "Twelve."
    assert all("tools" in request for request in model.requests)


async def test_with_no_tools_declared_an_agent_fails_before_any_call(declared, worker):
    with pytest.raises(AyumiError, match=r"needs tools.*AYUMI_MODEL_TOOLS"):
        await worker.ainvoke(ASKING, deps=declared(model_tools="none"))


async def test_a_rejection_gives_the_servers_codes_and_not_its_words(model, deps):
    model.script(error(400, code="unknown_parameter", param="messages[0].name"))
    with pytest.raises(AyumiError, match=r"\[HTTP 400, unknown_parameter, messages\[0\].name\]"):
        await ModelAgent("Write.").ainvoke({}, deps=deps)


async def test_an_address_that_is_not_the_api_is_named(model, deps):
    model.script(Says(body={"error": "Unexpected endpoint or method."}))
    with pytest.raises(AyumiError, match="ends in /v1"):
        await ModelAgent("Write.").ainvoke({}, deps=deps)


async def test_the_record_names_another_providers_model():
    class Native(GenericFakeChatModel):
        model: str = "claude-x"

    result = await ModelAgent("Write.").arun({}, deps=Deps(model=Native(messages=iter(["Done."]))))
    assert result.record["calls"][0]["name"] == "claude-x"
