import pytest

from app.coach import SelfAnalysisOrchestrator
from graphs.self_analysis import check_rubric


@pytest.mark.live
async def test_a_turn_against_the_configured_model():
    answer = "将来は看護師になって、家で暮らすお年寄りを支えたいです。"
    state = await SelfAnalysisOrchestrator().run([{"role": "user", "content": answer}], "live")
    assert state["mode"] == "interview", "Set OPENAI_API_KEY, or OPENAI_BASE_URL and AYUMI_MODEL."
    chat = state["messages"][-1]["chat"]
    print(chat)
    assert chat["question"]
    assert [violation for violation in check_rubric("FUTURE", chat) if violation.severity == "hard"] == []
