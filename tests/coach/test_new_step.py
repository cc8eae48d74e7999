"""A copy of the project gets a seventh step, by one module and its prompt, and is served."""

import io
import shutil
import sys
from dataclasses import replace

import docx
import httpx
import pytest

from graphs.core import AyumiError
from graphs.self_analysis.step import Steps
from graphs.self_analysis.steps import STEPS
from tests.support.model import reply, schema_name
from tests.support.programs import ROOT
from tests.support.students import DATA, Visit, ok


@pytest.fixture
async def http(model, serve, tmp_path):
    copy = tmp_path / "project"
    for package in ("app", "graphs", "prompts"):
        shutil.copytree(ROOT / package, copy / package)
    shutil.copy(DATA / "seventh_step/people.py", copy / "graphs/self_analysis/steps")
    shutil.copy(DATA / "seventh_step/people.md", copy / "prompts/self_analysis")
    command = [sys.executable, "-c", "from app.cli import main; main()", "serve", "--port", "0"]
    async with httpx.AsyncClient(base_url=serve(command=command, cwd=copy).url, timeout=60) as client:
        yield client


async def test_a_seventh_step_works_in_a_worksheet_and_in_the_editor(http, new_page):
    visit = await Visit.begin(http, mode="worksheet")
    await visit.skip_to("PEOPLE")
    assert (await visit.read())["question"].startswith("続いて「相談相手」です。")
    assert (await visit.say("担任の先生\n3月まで同じ部活の先輩"))["question"].startswith("「担任の先生」に、何を")
    assert "30字以内" in (await visit.say("あ" * 31))["question"]
    assert (await visit.say("学部の選び方"))["choices"] == ["1", "2", "3"]
    assert (await visit.fill("3", "面接のこと", "2", "ない"))["done"]
    assert (await visit.card("PEOPLE"))["chat"]["people"] == [
        {"person": "担任の先生", "topic": "学部の選び方", "ease": 3},
        {"person": "3月まで同じ部活の先輩", "topic": "面接のこと", "ease": 2},
    ]

    page = await new_page()
    await page.goto(f"{http.base_url}/s/{visit.id}/sheet")
    await page.get_by_role("link", name="相談相手を直す").click()
    await page.get_by_role("button", name="相談相手を追加").click()
    await page.get_by_role("textbox", name="相手").last.fill("姉")
    await page.get_by_role("textbox", name="聞きたいこと").last.fill("一人暮らしのこと")
    await page.get_by_role("radio", name="1").last.check()
    await page.get_by_role("button", name="保存してもどる").click()
    await page.wait_for_url("**/sheet")
    row = page.locator("table.entries tbody tr").last.locator(".value")
    assert await row.all_text_contents() == ["3", "姉", "一人暮らしのこと", "1 / 3"]
    assert "学部の選び方" in await page.locator(".quotes").inner_text()


@pytest.mark.parametrize(("change", "cause"), [({}, "same order"), ({"order": 70, "prompt": "none.md"}, "none.md")])
def test_a_step_that_cannot_work_is_refused_at_the_start(change, cause):
    with pytest.raises(AyumiError, match=cause):
        Steps([*STEPS, replace(STEPS[0], name="OTHER", **change)])


async def test_a_seventh_step_works_in_an_interview_and_in_every_report(http, model):
    visit = await Visit.begin(http, model)
    await visit.skip_to("PEOPLE")
    assert (await visit.read())["question"] == "進路のことを相談できそうな人はいますか？"
    said = {"person": "担任の先生", "topic": "学部の選び方", "ease": 2}
    invented = {"person": "宇宙飛行士", "topic": "訓練の内容", "ease": 1}
    turn = await visit.say("担任の先生に学部の選び方を聞きたい", *[reply(people=[said, invented])] * 2)

    assert (turn["done"], turn["chat"]["people"]) == (True, [said])
    assert schema_name(model.requests[0]) == "PEOPLE"
    assert "# PEOPLE：相談相手" in model.prompt()
    assert "- **頼みやすさ**: 2 / 3〔提案〕" in await visit.report()
    assert '<th scope="col">聞きたいこと</th>' in await visit.report("html")
    assert ok(await http.get(f"{visit.path}/report?format=json"))["steps"]["PEOPLE"]["complete"]
    word = docx.Document(io.BytesIO((await http.get(f"{visit.path}/report?format=docx")).content))
    assert [cell.text for cell in word.tables[0].rows[1].cells] == [
        "1",
        "担任の先生〔未確認〕",
        "学部の選び方〔未確認〕",
        "2 / 3〔提案〕",
    ]
