"""The tool loop on servers that each do it in their own way."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain.chat_models import init_chat_model

from graphs.core import AyumiError, Deps
from graphs.core.model.wire import Deltas, standard_calls
from graphs.teams import FunctionAgent, ModelAgent, Supervisor
from tests.model.conftest import both_ways, shelf
from tests.support import servers
from tests.support.model import Fails, Says, calls_tool, reply
from tests.support.streams import events, streamed, texts

ASKING = {"message": "How many?"}
STOCK = {"type": "object", "properties": {"stock": {"type": "string"}}, "required": ["stock"]}
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}


def calling(*arguments, name="shelf", own=(), **fields):
    calls = [
        {"id": "a", "type": "function", "function": {"name": name, "arguments": a}, **dict(own)} for a in arguments
    ]
    return Says(finish="tool_calls", extra={"tool_calls": calls, **fields})


def sent_back(model):
    return next(message for message in model.requests[-1]["messages"] if message.get("tool_calls"))


@both_ways
@pytest.mark.parametrize(
    "fields",
    [
        {"reasoning_content": "Let me count."},
        {"reasoning": "Let me count."},
        {"reasoning_details": [{"type": "reasoning.encrypted", "data": "c2ln", "index": 0}]},
    ],
    ids=["DeepSeek", "vLLM", "OpenRouter"],
)
async def test_what_a_server_added_to_its_turn_goes_back_to_it(model, deps, worker, fields, run):
    model.script(calling("{}", own=SIGNED, **fields), Says("Twelve."))
    await run(worker, ASKING, deps=deps)
    call = {"id": "a", "type": "function", "function": {"name": "shelf", "arguments": "{}"}, **SIGNED}
    assert sent_back(model) == {"role": "assistant", "content": None, "tool_calls": [call], **fields}


async def test_the_coach_sends_it_back_too(interview, model):
    await interview.say("ええと", calling("{}", name="list_notes", own=SIGNED), reply())
    assert sent_back(model)["tool_calls"][0]["extra_content"] == SIGNED["extra_content"]


async def test_so_does_a_callers_own_client(model, worker):
    own = Deps(model=init_chat_model("openai:gemini-3", base_url=model.url, api_key="none"))
    model.script(calling("{}", own=SIGNED), Says("Twelve."))
    await worker.ainvoke(ASKING, deps=own)
    assert sent_back(model)["tool_calls"][0]["extra_content"] == SIGNED["extra_content"]


async def test_a_gateway_that_refuses_its_own_field_is_asked_without_it(model, deps, worker):
    model.script(calling("{}", reasoning_content="Hm."), Fails(422), Says("Twelve."))
    assert (await worker.ainvoke(ASKING, deps=deps))["message"] == "Twelve."
    assert "reasoning_content" not in sent_back(model)


@pytest.mark.parametrize("place", [{}, {"index": 0}], ids=["no index", "one index"])
async def test_streamed_calls_are_told_apart_and_thinking_is_joined(model, deps, place):
    first, second = ({"function": {"name": "shelf", "arguments": f'{{"n": {n}}}'}, **place} for n in (1, 2))
    details = [{"reasoning_details": [{"type": "text", "format": "v1", "index": 0, "text": text}]} for text in "ab"]
    deltas = [*details, {"tool_calls": [first]}, {"tool_calls": [SIGNED | place]}, {"tool_calls": [second]}]
    model.script(Says(deltas=deltas), Says("Twelve."))
    await streamed(ModelAgent("Count.", skills=[shelf]), ASKING, deps=deps)
    calls = sent_back(model)["tool_calls"]
    assert [(call["function"]["arguments"], "extra_content" in call) for call in calls] == [
        ('{"n": 1}', True),
        ('{"n": 2}', False),
    ]
    assert sent_back(model)["reasoning_details"] == [{"type": "text", "format": "v1", "index": 0, "text": "ab"}]


@given(st.lists(st.dictionaries(st.text(), st.text()), min_size=1, max_size=3), st.integers(1, 9))
def test_calls_survive_any_way_of_cutting_their_stream(all_arguments, size):
    deltas = Deltas()
    for index, arguments in enumerate(all_arguments):
        text = json.dumps(arguments)
        deltas.add({"tool_calls": [{"index": index, "id": f"c{index}", "function": {"name": "t", "arguments": ""}}]})
        for start in range(0, len(text), size):
            piece = {"name": None, "arguments": text[start : start + size]}
            deltas.add({"tool_calls": [{"index": index, "id": None, "function": piece}]})
    assert [json.loads(call["function"]["arguments"]) for call in standard_calls(deltas.calls)] == all_arguments


@both_ways
async def test_arguments_are_read_however_they_are_encoded_and_every_call_has_its_own_id(model, deps, run):
    seen = []
    tool = FunctionAgent(lambda input: seen.append(input.get("n")) or {}, name="shelf")
    model.script(calling({"n": 1}, json.dumps('{"n": 2}'), "", None), Says("Done."))
    await run(ModelAgent("Count.", skills=[tool]), {}, deps=deps)
    assert sorted(seen, key=str) == [1, 2, None, None]
    assert len({call["id"] for call in sent_back(model)["tool_calls"]}) == 4


UNUSABLE = {
    "cut arguments": (calling('{"path": "a'), "not JSON"),
    "a list for arguments": (calling("[1]"), "not JSON"),
    "Groq's own check": (Fails(400, code="tool_use_failed"), "not JSON"),
    "Gemini's own check": (Says(finish="function_call_filter: MALFORMED_FUNCTION_CALL"), "not JSON"),
    "empty": (Says(" \n"), "empty"),
    "only thinking": (Says("<think>Twelve?</think>"), "empty"),
    "no choices": (Says(body={"choices": []}), "empty"),
    "a call as markup": (Says("<tool_call><function=shelf><function=read_resource></tool_call>"), "parser"),
}


@both_ways
@pytest.mark.parametrize(("bad", "cause"), UNUSABLE.values(), ids=UNUSABLE)
async def test_an_unusable_reply_gets_one_more_try_and_then_fails(model, deps, worker, bad, cause, run):
    model.script(bad, Says("Twelve."), bad, bad)
    assert (await run(worker, ASKING, deps=deps))["message"] == "Twelve."
    assert [message["role"] for message in model.requests[1]["messages"]] == ["system", "user"]
    with pytest.raises(AyumiError, match=cause):
        await run(worker, ASKING, deps=deps)


@pytest.mark.parametrize(
    "text",
    [
        '[{"arguments": {}, "name": "shelf"}]',
        '<tool_call>\n{"name": "shelf", "arguments": {}}\n</tool_call>',
        '<think>Look.</think>```json\n{"name": "shelf", "parameters": {}}\n```',
    ],
)
async def test_a_reply_that_is_nothing_but_a_written_call_is_carried_out(model, deps, text):
    model.script(Says(text), Says("12."))
    sent = await events(ModelAgent("Count.", skills=[shelf]), {}, deps=deps)
    assert ("".join(piece["message"] for piece in texts(sent)), servers.results_in(model.requests[-1])) == (
        "12.",
        ["12 loaves"],
    )


async def test_an_answer_may_speak_of_tool_calls(model, deps):
    model.script(Says(text := "The shelf parser looks for <tool_call> in a reply."))
    assert await ModelAgent("Explain.", skills=[shelf]).ainvoke({}, deps=deps) == {"message": text}


@pytest.mark.parametrize("text", ["[shelf(day=1)]", 'Let me see.\n```\n{"name": "shelf", "parameters": {}}\n```'])
async def test_a_less_plain_one_is_never_taken_for_the_answer(model, deps, text):
    model.script(Says(text), Says(text))
    with pytest.raises(AyumiError, match="parser"):
        await ModelAgent("Count.", skills=[shelf]).ainvoke({}, deps=deps)


async def test_a_stream_that_breaks_off_is_no_answer(model, deps):
    model.script(Says("The total is 12", finish=None, body={"usage": None}))
    with pytest.raises(AyumiError, match="IncompleteStreamError"):
        await streamed(ModelAgent("Count."), {}, deps=deps)


async def test_of_two_objects_neither_is_taken(model, deps):
    model.script(Says('Form: {"stock": "example"}\nAnswer: {"stock": "12"}'), Says('{"stock": "12"}'))
    assert await ModelAgent("Count.", output_schema=STOCK).ainvoke({}, deps=deps) == {"stock": "12"}


async def test_a_required_call_is_required_even_where_tool_choice_is_ignored(model, deps):
    agent = ModelAgent("Count.", skills=[shelf], tool_choice="required")
    model.script(Says("Ten?"), calls_tool("shelf"), Says("Twelve."), Says("Ten?"), Says("Ten?"))
    assert await agent.ainvoke({}, deps=deps) == {"message": "Twelve."}
    with pytest.raises(AyumiError, match="tool_choice"):
        await agent.ainvoke({}, deps=deps)


async def test_a_model_that_refuses_a_forced_choice_still_routes(model, deps):
    model.otherwise = servers.refusing("tool_choice")
    assert await ModelAgent("Pick.", skills=[shelf], tool_choice="router").ainvoke({}, deps=deps) == shelf({})


@pytest.mark.parametrize(
    "server",
    [
        servers.vllm,
        servers.lm_studio,
        servers.ignores_response_format,
        servers.refusing("tools", "response_format"),
        servers.refusing("response_format"),
    ],
    ids=["vLLM", "LM Studio", "Ollama Cloud", "Groq", "DeepSeek"],
)
@pytest.mark.parametrize(("skills", "stock"), [([shelf], "12 loaves"), ([], "a guess")])
async def test_an_agent_with_a_schema_works_with_no_setting(model, deps, server, skills, stock):
    model.otherwise = server
    agent = ModelAgent("Count.", skills=skills, output_schema=STOCK)
    assert await agent.ainvoke(ASKING, deps=deps) == {"stock": stock}


@pytest.mark.parametrize("loose", ["There are twelve.", '{"stock": 12}'])
async def test_the_schema_is_enforced_once_the_tools_are_done(model, deps, loose):
    model.script(calls_tool("shelf"), Says(loose), Says('{"stock": "12"}'))
    assert await ModelAgent("Count.", skills=[shelf], output_schema=STOCK).ainvoke({}, deps=deps) == {"stock": "12"}
    assert [[*request.keys() & {"tools", "response_format"}] for request in model.requests] == [
        ["tools"],
        ["tools"],
        ["response_format"],
    ]


async def test_tools_beside_a_schema_keep_their_optional_arguments(model, declared):
    optional = {"type": "object", "properties": {"day": {"type": ["string", "null"], "default": None}}}
    agent = ModelAgent("Count.", skills=[FunctionAgent(shelf, input_schema=optional)], output_schema=STOCK)
    model.otherwise = servers.healthy
    assert await agent.ainvoke({}, deps=declared(model_tools="together")) == {"stock": "12 loaves"}
    function = model.requests[0]["tools"][0]["function"]
    assert ("response_format" in model.requests[0], "strict" in function) == (True, False)
    assert function["parameters"] == {"type": "object", "properties": {"day": {"type": ["string", "null"]}}}


async def test_the_last_round_works_where_results_need_their_tools_defined(model, deps):
    model.script(calls_tool("shelf"), Fails(400), Says("Twelve."))
    output = await Supervisor([shelf], max_calls=1).ainvoke(ASKING, deps=deps)
    assert (output["message"], model.requests[-1]["tools"][0]["function"]["name"]) == ("Twelve.", "shelf")


async def test_a_supervisors_calls_in_one_reply_go_in_turn_and_stop_at_its_limit(model, deps):
    member = FunctionAgent(lambda input: input.get("n", 0) + 1, name="shelf", output_key="n")
    model.otherwise = lambda _: calling("{}", "{}", "{}")
    output = await Supervisor([member], max_calls=2).ainvoke(ASKING, deps=deps)
    assert output == {"n": 2, "message": '{"n": 2}', "stopped": "max_calls"}
    assert servers.results_in(model.requests[-1])[-1].startswith("Not called")


async def test_a_supervisor_with_nothing_to_add_at_its_limit_gives_the_last_result(model, deps):
    model.script(calls_tool("shelf"), Says(""), Says(""))
    output = await Supervisor([shelf], max_calls=1).ainvoke(ASKING, deps=deps)
    assert output == {"message": "12 loaves", "stopped": "max_calls"}


async def test_ollama_is_sent_the_limit_that_it_reads_and_azure_the_one_that_it_takes(model, deps):
    refusal = {"error": {"message": "Unsupported", "param": "max_tokens", "code": "unsupported_parameter"}}
    model.script(Fails(400, body=refusal), Says("Hi."), Says("Hi."))
    for _ in range(2):
        await ModelAgent("Greet.").ainvoke({}, deps=deps)
    limits = [{key: value for key, value in request.items() if key.startswith("max_")} for request in model.requests]
    assert limits == [{"max_tokens": 4096}, {"max_completion_tokens": 4096}, {"max_tokens": 4096}]


def read_file(_):
    return {"text": "\n".join(f"{number}\tdef f(x): return x + {number}" for number in range(700))}


@pytest.mark.parametrize(
    ("settings", "fingerprint"), [({"model_context": 4096}, None), ({}, "fp_ollama"), ({}, None)], ids=str
)
async def test_a_long_result_never_pushes_the_request_out(model, declared, caplog, settings, fingerprint):
    answers = []
    model.otherwise = lambda request: answers.append(servers.ollama(request, fingerprint=fingerprint)) or answers[-1]
    output = await ModelAgent("Read.", skills=[read_file]).ainvoke(ASKING, deps=declared(**settings))
    assert (answers[-1].saw_request, "characters left out" in output["message"]) == (True, True)
    assert "shortened to fit" in caplog.text


async def test_old_results_give_way_before_new_ones(model, declared):
    page = FunctionAgent(lambda _: {"text": "word " * 1_500}, name="page")
    model.script(calls_tool("page"), calls_tool("page"), Says("Done."))
    await ModelAgent("Read.", skills=[page]).ainvoke(ASKING, deps=declared(model_context=4096))
    old, new = servers.results_in(model.requests[-1])
    assert ("no longer fits" in old, new) == (True, "word " * 1_500)


@pytest.mark.parametrize("settings", [{"model_context": 4096}, {}])
async def test_a_request_that_cannot_fit_fails(model, declared, settings):
    model.otherwise = servers.ollama
    with pytest.raises(AyumiError, match="AYUMI_MODEL_CONTEXT"):
        await ModelAgent("Summarise.").ainvoke({"message": "長い文章です。" * 3_000}, deps=declared(**settings))


async def test_a_long_prompt_that_was_read_whole_is_left_alone(model, deps):
    model.otherwise = lambda request: replace(servers.healthy(request), content="Done.")
    await ModelAgent("Summarise.").ainvoke({"message": "長い文章です。 A long text. " * 3_000}, deps=deps)
    assert len(model.requests) == 1
