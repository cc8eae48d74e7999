import json

import pytest

from tests.support.students import BAKER, NURSE, Visit, ok


def refusal(response):
    return response.status_code, response.json()["error"]["kind"]


async def test_a_session_starts_with_a_question(connect):
    response = await (await connect()).post("/v1/sessions")
    session = response.json()
    assert (response.status_code, session["mode"], session["current_step"]) == (201, "worksheet", "FUTURE")
    assert session["messages"] == [{"role": "assistant", "content": session["question"]}]


async def test_an_interview_without_a_model_says_how_to_set_one(connect):
    response = await (await connect()).post("/v1/sessions", json={"mode": "interview"})
    assert refusal(response) == (422, "config")
    assert "OPENAI_API_KEY" in response.text


async def test_unsafe_characters_are_cleaned(database, worksheet):
    assert (await worksheet.say("\ufeffハ\u309aン屋\0を\ud83d継ぐ\r\n"))["chat"]["future"] == "パン屋を継ぐ"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", 422), (" 　\n", 422), ("\0\ud800", 422), (7, 422), ("あ" * 8_001, 413), ("あ" + "\u0301" * 100_000, 413)],
    ids=["empty", "blank", "unsafe", "number", "long", "marks"],
)
async def test_an_empty_or_long_answer_is_refused_and_not_stored(worksheet, text, expected):
    response = await worksheet.send(text)
    assert response.status_code == expected
    assert expected == 422 or "8,000" in response.text
    assert await worksheet.answers() == []


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe\xfd", b"[]", b'{"\\ud800": 1}', b"[" * 5_000])
async def test_a_malformed_body_is_a_client_error(worksheet, body):
    response = await worksheet.http.post(
        f"{worksheet.path}/turns", content=body, headers={"Content-Type": "application/json"}
    )
    assert refusal(response) in [(400, "input_schema"), (422, "input_schema")]


async def test_a_huge_body_is_refused_whether_or_not_its_length_is_declared(worksheet):
    async def chunks():
        for _ in range(17):
            yield b" " * 2**20

    for content in (b" " * (17 * 2**20), chunks()):
        assert refusal(await worksheet.http.post(f"{worksheet.path}/turns", content=content)) == (413, "too_large")


async def test_what_does_not_exist_is_404(database, worksheet):
    for path in ("/v1/sessions/none", "/v1/sessions/%00", "/v1/nothing"):
        assert refusal(await worksheet.http.get(path)) == (404, "not_found")
    assert refusal(await worksheet.http.post(f"{worksheet.path}/steps/PAST/skip")) == (404, "not_found")
    assert refusal(await worksheet.http.post(f"{worksheet.path}/steps/GAP/reopen")) == (409, "conflict")
    assert (await worksheet.http.get("/s/none")).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 201),
        ({"Host": "[::1]:8000"}, 201),
        ({"Host": "school.example"}, 403),
        ({"Host": "localhost.school.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "https://school.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_a_foreign_host_or_origin_is_refused(connect, headers, status):
    assert (await (await connect()).post("/v1/sessions", headers=headers)).status_code == status


async def test_an_operator_can_admit_addresses_and_names(connect, monkeypatch):
    monkeypatch.setenv("AYUMI_ALLOW_KEYLESS", "1")
    monkeypatch.setenv("AYUMI_ALLOWED_HOSTS", "ayumi.example, coach.example")
    http, hosts = await connect(), ("192.0.2.1:8000", "coach.example", "other.example")
    assert [(await http.get("/v1/models", headers={"Host": host})).status_code for host in hosts] == [200, 200, 403]


async def test_every_card_can_be_put_whole(worksheet):
    for step, output in NURSE["outputs"].items():
        session = ok(await worksheet.http.put(f"{worksheet.path}/steps/{step}", json={"chat": output["chat"]}))
        assert session["steps"][step]["complete"]
    assert session["done"]


@pytest.mark.parametrize(
    ("chat", "cause"),
    [({"future": "あ" * 31}, "31字"), ({"values": {"a": 1}}, "リスト"), ({"futur": "あ"}, "futur")],
)
async def test_an_edit_that_breaks_the_rubric_is_refused_with_the_cause(worksheet, chat, cause):
    response = await worksheet.http.put(f"{worksheet.path}/steps/FUTURE", json={"chat": chat})
    assert refusal(response) == (422, "input_schema")
    assert cause in response.text
    assert (await worksheet.read())["steps"] == {}


async def test_an_edit_clears_only_its_own_suggestion_mark(interview):
    await interview.skip_to("GAP")
    gaps = (await interview.tell(NURSE, "GAP"))["chat"]["gaps"]
    gaps[0]["recommend"] = "図鑑を読む"
    card = ok(await interview.http.put(f"{interview.path}/steps/GAP", json={"chat": {"gaps": gaps}}))["steps"]["GAP"]
    assert [path for path in card["suggestions"] if "recommend" in path] == ["gaps.1.recommend", "gaps.2.recommend"]


async def test_the_json_report_holds_the_cards(interview):
    await interview.tell(BAKER)
    report = json.loads(await interview.report("json"))
    assert (report["done"], report["steps"]["GAP"]["chat"]) == (True, {"gaps": []})
    assert "課題がないため省略" in await interview.report()


async def test_a_students_text_stays_text_in_reports(connect):
    visit = await Visit.begin(await connect())
    await visit.skip_to("MOTIVATION")
    await visit.say("<img src=x>\n# [見出し](http://x) {{ 7*7 }}")
    assert r"&lt;img src=x&gt; \# \[見出し\](http://x) {{ 7\*7 }}" in await visit.report("md")
    assert "&lt;img src=x&gt;" in await visit.report("html")


async def test_an_edit_of_part_of_the_episode_keeps_the_rest(worksheet):
    async def put(episode):
        return await worksheet.http.put(f"{worksheet.path}/steps/MOTIVATION", json={"chat": {"episode": episode}})

    await put({"what": "入院"})
    episode = ok(await put({"where": "病院"}))["steps"]["MOTIVATION"]["chat"]["episode"]
    assert (episode["what"], episode["where"]) == ("入院", "病院")
    assert [(await put(wrong)).status_code for wrong in ({"wat": "入院"}, [], "")] == [422, 422, 200]


async def test_a_message_for_a_student_declares_its_language(worksheet):
    http, path = worksheet.http, worksheet.path
    for_students = [
        await worksheet.send(""),
        await worksheet.send("あ" * 8_001),
        await http.get("/v1/sessions/none"),
        await http.post(f"{path}/steps/GAP/reopen"),
        await http.put(f"{path}/steps/FUTURE", json={"chat": {"future": "あ" * 31}}),
    ]
    assert [response.headers["Content-Language"] for response in for_students] == ["ja"] * 5
    quoting_japanese = await http.put(f"{path}/steps/FUTURE", json={"chat": {"ゆめ": "あ"}})
    assert quoting_japanese.headers["Content-Language"] == "en"


async def test_a_page_shows_only_a_message_that_is_for_its_reader(worksheet):
    async def shown(path):
        return (await worksheet.http.get(path, headers={"Accept": "text/html"})).text

    assert "セッションが見つかりません" in await shown("/s/none")
    assert "アドレスを確かめてください" in await shown(f"/s/{worksheet.id}/edit/PAST")
