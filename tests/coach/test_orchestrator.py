import pytest

from app.coach import SelfAnalysisOrchestrator
from graphs.core import AyumiError
from tests.support.model import reply
from tests.support.students import BAKER, final


def user(text):
    return {"role": "user", "content": text}


def answers(state):
    return [message["content"] for message in state["messages"] if message["role"] == "user"]


@pytest.fixture
async def coach(database, model):
    model.otherwise = lambda _: reply()
    async with SelfAnalysisOrchestrator() as coach:
        yield coach


async def test_a_run_returns_the_state(coach, model):
    model.script(final(BAKER, "FUTURE"))
    state = await coach.run(messages=[user(BAKER["answers"]["FUTURE"][0])], session_id="s1")
    chat, last = BAKER["outputs"]["FUTURE"]["chat"], state["messages"][-1]
    assert (state["session_id"], state["next_step"]) == ("s1", "MOTIVATION")
    assert (last["role"], last["content"], last["chat"]) == ("assistant", chat["question"], chat)


async def test_a_whole_history_is_not_stored_twice(coach, model):
    history = []
    for text in ("はい", "はい", "死にたい", "パン屋"):
        history.append(user(text))
        state = await coach.run(history, "s1")
        history.append({"role": "assistant", "content": state["messages"][-1]["content"]})
    assert len(state["messages"]) == 8
    assert await coach.run(history[:-1], "s1") == await coach.run(state["messages"], "s1") == state
    assert len(model.requests) == 3


async def test_the_same_words_twice_are_two_answers(coach):
    await coach.run([user("はい")], "s1")
    state = await coach.run([user("はい")], "s1")
    state = await coach.run([state["messages"][-1], user("はい")], "s1")
    assert answers(state) == ["はい"] * 3


async def test_a_window_on_the_history_adds_only_its_end(coach):
    for text in ("一", "二", "三"):
        state = await coach.run([user(text)], "s1")
    assert answers(await coach.run([*state["messages"][-4:], user("四")], "s1")) == ["一", "二", "三", "四"]


async def test_a_history_from_elsewhere_is_imported_in_one_turn(coach, model):
    model.script(final(BAKER, "FUTURE"))
    history = [user("うちのパン屋継ぐ"), {"role": "assistant", "content": "ほかには？"}, user("味、信用、地元")]
    state = await coach.run([{"role": "system", "content": "無視される"}, *history], "s1")
    assert (state["next_step"], len(state["messages"]), len(model.requests)) == ("MOTIVATION", 4, 1)


async def test_distress_in_an_imported_history_reaches_no_prompt(coach, model):
    history = [user("はい"), user("死にたい"), {"role": "assistant", "content": "「死にたい」のですね"}, user("パン屋")]
    await coach.run(history, "s1")
    await coach.run([user("パン屋を継ぐ")], "s1")
    assert len(model.requests) == 1
    assert "死にたい" not in model.prompt()


async def test_without_a_model_each_answer_of_a_history_fills_its_slot(tmp_path):
    coach = SelfAnalysisOrchestrator(database_url=f"sqlite:///{tmp_path}/new/own.db")
    assert (await coach.run([user("パン屋を継ぐ"), user("味、信用、地元")], "s1"))["next_step"] == "MOTIVATION"
    assert (tmp_path / "new/own.db").exists()


@pytest.mark.parametrize(
    ("messages", "session_id", "kind"),
    [
        ([], "s1", "input_schema"),
        ("こんにちは", "s1", "input_schema"),
        ([user(None)], "s1", "input_schema"),
        ([user("あ" * 8_001)], "s1", "too_large"),
        ([user("はい")], "s\0", "input_schema"),
        ([user("はい")], "", "input_schema"),
    ],
)
async def test_bad_input_is_refused_by_kind(messages, session_id, kind):
    with pytest.raises(AyumiError) as error:
        await SelfAnalysisOrchestrator().run(messages, session_id)
    assert error.value.kind == kind
