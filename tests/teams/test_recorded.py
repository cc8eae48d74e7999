"""Agent files whose results were recorded from @aigne/core 1.72.0."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from graphs.core import AyumiError, Deps
from graphs.teams import load_agent
from tests.support.streams import streamed
from tests.support.students import cases

RUNS = {
    "invoked": lambda agent, input: agent.ainvoke(input),
    "streamed": streamed,
    "checkpointed": lambda agent, input: agent.ainvoke(input, deps=Deps(checkpointer=InMemorySaver(), run_id="1")),
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
@pytest.mark.parametrize("case", cases("teams.jsonl"), ids=lambda case: case["id"])
async def test_the_result_is_aignes(write, tmp_path, case, run):
    write(case["files"])
    expect = case["expect"]
    if "output" in expect:
        assert await run(load_agent(tmp_path / case["entry"]), case["input"]) == expect["output"]
    else:
        with pytest.raises(AyumiError) as error:
            await run(load_agent(tmp_path / case["entry"]), case["input"])
        assert error.value.kind == expect["error"]
        assert expect.get("contains", "") in str(error.value)
