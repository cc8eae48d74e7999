import threading

import pytest
from langchain_core.language_models import GenericFakeChatModel

from app.coach import SelfAnalysisOrchestrator
from tests.support.model import Fails, Says, reply
from tests.support.programs import free_port
from tests.support.students import BAKER, Visit, final

GOAL = BAKER["answers"]["FUTURE"][0]
GOOD = final(BAKER, "FUTURE")
RAW = "生の出力ですか？"
FAULTS = {
    "rate limit": (Fails(429, RAW), 3, 503),
    "server error": (Fails(500, RAW), 3, 502),
    "wrong key": (Fails(401, RAW), 1, 502),
    "unknown model": (Fails(404, RAW), 1, 502),
    "bad request": (Fails(400, RAW), 3, 502),
    "refusal": (Says(extra={"refusal": RAW}), 2, 502),
    "filtered": (Says(RAW, finish="content_filter"), 2, 502),
    "truncated": (Says(f'{{"cot": "{RAW}', finish="length"), 2, 502),
    "prose": (Says(RAW), 2, 502),
    "empty": (Says(""), 2, 502),
    "wrong shape": (Says(f'{{"cot": "{RAW}", "chat": []}}'), 2, 502),
    "no question": (reply(question=None, cot=RAW), 2, 502),
}


@pytest.mark.parametrize(("fault", "calls", "status"), FAULTS.values(), ids=FAULTS)
async def test_a_lasting_fault_stores_nothing_and_shows_no_model_text(interview, caplog, fault, calls, status):
    before = await interview.read()
    response = await interview.send(GOAL, *[fault] * calls, key="1")
    assert (response.status_code, response.json()["error"]["kind"]) == (status, "model")
    assert "もう一度送ってください" in response.text
    assert RAW not in response.text + caplog.text
    assert GOAL not in caplog.text
    assert await interview.read() == before
    assert (await interview.say(GOAL, GOOD, key="1"))["current_step"] == "MOTIVATION"


@pytest.mark.parametrize("fault", ["rate limit", "server error", "refusal", "truncated", "prose"])
async def test_a_passing_fault_is_retried(interview, fault):
    assert (await interview.say(GOAL, FAULTS[fault][0], GOOD))["current_step"] == "MOTIVATION"


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```", "はい。\n{}\n以上です。", "<think>{{?}}</think>{}"])
async def test_wrapped_json_is_read(interview, wrapping):
    assert (await interview.say(GOAL, Says(wrapping.format(GOOD.content))))["current_step"] == "MOTIVATION"


async def test_json_inside_the_question_is_not_shown(interview):
    turn = await interview.say(GOAL, reply('{"cot": "内緒"} ですか？'))
    assert "内緒" not in turn["question"]


async def test_the_models_text_is_cleaned(database, interview):
    dirty = Says('{"cot": "\\u0000", "chat": {"future": "パン屋\\u0000を継ぐ\\ud800", "question": "なぜですか？"}}')
    assert (await interview.say(GOAL, dirty))["chat"]["future"] == "パン屋を継ぐ"


async def test_a_silent_model_times_out(model, connect, monkeypatch):
    monkeypatch.setenv("AYUMI_MODEL_TIMEOUT", "0.2")
    never = threading.Event()
    model.otherwise = lambda _: reply(wait=never)
    response = await (await Visit.begin(await connect())).send(GOAL)
    assert response.status_code == 504
    assert "AYUMI_MODEL_TIMEOUT" in response.text


async def test_an_absent_server_is_named_as_the_cause(connect, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    response = await (await Visit.begin(await connect())).send(GOAL)
    assert response.status_code == 502
    assert "OPENAI_BASE_URL" in response.text


@pytest.mark.parametrize(
    "refuses",
    [
        {"tools": Fails(400, "this model does not support tools")},
        {"tools": Fails(500, "tools param requires --jinja flag")},
        {"response_format": Fails(400, "response_format json_schema is unavailable")},
        {"tools": Fails(422, "unknown field tools"), "response_format": Fails(422, "unknown field response_format")},
    ],
)
async def test_a_plain_server_is_asked_without_what_it_refuses_from_then_on(interview, model, refuses):
    model.refuses = refuses
    await interview.say("ええと", reply())
    calls = len(model.requests)
    assert (await interview.say(GOAL, GOOD))["current_step"] == "MOTIVATION"
    assert len(model.requests) == calls + 1
    assert {"tools", "response_format"} - model.requests[-1].keys() == refuses.keys()
    assert ("JSON Schema" in model.prompt()) == ("response_format" in refuses)


async def test_any_langchain_model_serves_even_one_without_tools():
    coach = SelfAnalysisOrchestrator(model=GenericFakeChatModel(messages=iter([GOOD.content])))
    assert (await coach.run([{"role": "user", "content": GOAL}], "s1"))["next_step"] == "MOTIVATION"
