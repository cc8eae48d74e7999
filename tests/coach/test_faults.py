import threading

import pytest
from langchain_core.language_models import GenericFakeChatModel

from app.coach import SelfAnalysisOrchestrator
from tests.support.model import Fails, Says, reply
from tests.support.programs import free_port
from tests.support.servers import azure_filter, filter_results
from tests.support.students import BAKER, Visit, final

GOAL = BAKER["answers"]["FUTURE"][0]
GOOD = final(BAKER, "FUTURE")
RAW = "生の出力ですか？"
AGAIN, TEACHER, REWORD = "もう一度送ってください", "先生か管理者に知らせて", "言い方を変える"
FAULTS = {
    "rate limit": (Fails(429, RAW), 3, 503, AGAIN),
    "server error": (Fails(500, RAW), 3, 502, AGAIN),
    "wrong key": (Fails(401, RAW), 1, 502, TEACHER),
    "unknown model": (Fails(404, RAW), 1, 502, TEACHER),
    "no credit": (Fails(402, RAW), 1, 502, "利用枠"),
    "bad request": (Fails(400, RAW), 3, 502, TEACHER),
    "overflow": (Fails(400, RAW, "context_length_exceeded"), 1, 502, "短くする"),
    "prompt filtered": (azure_filter("violence"), 1, 502, REWORD),
    "refusal": (Says(extra={"refusal": RAW}), 2, 502, REWORD),
    "filtered": (Says(RAW, finish="content_filter"), 2, 502, REWORD),
    "truncated": (Says(f'{{"cot": "{RAW}', finish="length"), 2, 502, "途中で切れ"),
    "prose": (Says(RAW), 2, 502, AGAIN),
    "empty": (Says(""), 2, 502, AGAIN),
    "wrong shape": (Says(f'{{"cot": "{RAW}", "chat": []}}'), 2, 502, AGAIN),
    "no question": (reply(question=None, cot=RAW), 2, 502, AGAIN),
}


@pytest.mark.parametrize(("fault", "calls", "status", "advice"), FAULTS.values(), ids=FAULTS)
async def test_a_lasting_fault_stores_nothing_and_says_what_to_do(interview, caplog, fault, calls, status, advice):
    before = await interview.read()
    response = await interview.send(GOAL, *[fault] * calls, key="1")
    assert (response.status_code, response.json()["error"]["kind"]) == (status, "model")
    assert (advice in response.text, AGAIN in response.text) == (True, advice == AGAIN)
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
    "flagged",
    [
        azure_filter("self_harm"),
        Says(finish="content_filter", choice={"content_filter_results": filter_results("self_harm")}),
    ],
)
async def test_a_providers_self_harm_filter_pauses_the_interview(interview, model, stored, flagged):
    words = "最近は夜の橋のことばかり考える"
    turn = await interview.say(words, flagged, key="1")
    assert (turn["paused"], "0120" in turn["question"], words in await stored()) == (True, True, False)
    assert await interview.say(words, key="1") == turn
    assert (await interview.say(GOAL, GOOD))["current_step"] == "MOTIVATION"
    assert words not in model.prompt()


async def test_after_a_rejection_the_coach_goes_without_tools_for_that_request_alone(interview, model, caplog):
    await interview.say("ええと", Fails(400, "too many tokens in the functions"), reply())
    assert "without the coach's note tools" in caplog.text
    await interview.say(GOAL, GOOD)
    assert ["tools" in request for request in model.requests] == [True, False, True]


async def test_a_server_with_neither_tools_nor_schemas_serves_the_coach(interview, model):
    model.refuses = {"tools": Fails(422), "response_format": Fails(422)}
    assert (await interview.say(GOAL, GOOD))["current_step"] == "MOTIVATION"
    assert "JSON Schema" in model.prompt()


@pytest.mark.parametrize(
    ("setting", "value", "sent"),
    [
        ("AYUMI_MODEL_TOOLS", "", {"tools", "response_format"}),
        ("AYUMI_MODEL_TOOLS", "none", {"response_format"}),
        ("AYUMI_MODEL_TOOLS", "apart", {"response_format"}),
        ("AYUMI_MODEL_SCHEMA", "prompt", {"tools"}),
    ],
)
async def test_a_turn_is_one_call_in_the_declared_form(model, connect, monkeypatch, setting, value, sent):
    monkeypatch.setenv(setting, value)
    await (await Visit.begin(await connect(), model)).say(GOAL, GOOD)
    assert [request.keys() & {"tools", "response_format"} for request in model.requests] == [sent]


async def test_in_a_small_context_the_oldest_turns_give_way(model, connect, monkeypatch):
    monkeypatch.setenv("AYUMI_MODEL_CONTEXT", "4096")
    visit = await Visit.begin(await connect(), model)
    for word in ("最初", "二番目", "三番目", "最後"):
        await visit.say(f"{word}の話です。{'パンを焼いた。' * 100}", reply())
    assert [text in model.prompt() for text in ("進路指導", "最初の話", "最後の話")] == [True, False, True]


async def test_any_langchain_model_serves_even_one_without_tools():
    coach = SelfAnalysisOrchestrator(model=GenericFakeChatModel(messages=iter([GOOD.content])))
    assert (await coach.run([{"role": "user", "content": GOAL}], "s1"))["next_step"] == "MOTIVATION"
