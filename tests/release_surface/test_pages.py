"""The pages and their forms, at the addresses that are in bookmarks and on printed slips."""

import re

import pytest

from tests.support.programs import ayumi

STEPS = ["FUTURE", "MOTIVATION", "HISTORY", "GAP", "VISION", "REFLECT"]


@pytest.fixture
def browser(connect):
    async def browser():
        http = await connect()
        http.headers = {"Origin": "http://localhost", "Accept": "text/html"}
        return http

    return browser


async def page(http, path):
    response = await http.get(path)
    assert (response.status_code, response.headers["Content-Type"]) == (200, "text/html; charset=utf-8"), path
    for asset in re.findall(r'"(/static/[^"]+)"', response.text):
        assert (await http.get(asset)).status_code == 200, asset
    return response.text


async def submit(http, path, files=None, **form):
    """Send a form, and say where it leads."""
    response = await http.post(path, data=form, files=files)
    assert response.status_code == 303, path
    return response.headers["Location"]


async def test_the_pages_of_a_student_on_their_own(browser):
    http = await browser()
    home = f"/s/{(await http.post('/v1/sessions')).json()['id']}"
    for path in ("/", "/help", "/join", home, f"{home}/sheet", *(f"{home}/edit/{step}" for step in STEPS)):
        assert 'lang="ja"' in await page(http, path)


async def test_the_pages_of_a_class(browser):
    teacher = await browser()
    link = re.search(r"/signin/\S+", ayumi("teachers", "add", "担任").stdout)[0]
    await page(teacher, link)
    assert await submit(teacher, link) == "/teacher"
    assert "/signin/" in (await teacher.post("/teacher/link")).text

    group = await submit(teacher, "/teacher/classes", name="3年2組", purpose="job", mode="worksheet")
    assert "3年2組" in await page(teacher, "/teacher")
    assert await submit(teacher, f"{group}/roster", text="1 あおい") == f"{group}?added=1"
    roster = {"file": ("名簿.csv", "番号,氏名\r\n2,山田 花子\r\n".encode("cp932"))}
    assert await submit(teacher, f"{group}/roster", files=roster) == f"{group}?added=1"
    first, second = dict.fromkeys(re.findall(r"/teacher/students/\w+", await page(teacher, f"{group}?added=1")))
    code = re.search(r"\w{4}-\w{4}-\w{4}", await page(teacher, f"{group}/slips"))[0]
    only_second = await page(teacher, f"{group}/slips?only={second.rpartition('/')[2]}")
    assert "山田 花子" in only_second
    assert code not in only_second

    student = await browser()
    assert await submit(student, "/join", code=code) == "/s/me"
    await page(student, "/s/me")
    assert await submit(student, "/s/me", mode="worksheet") == "/s/me"
    assert (await student.post("/v1/sessions/me/turns", json={"content": "パン屋を継ぐ"})).status_code == 200

    assert "パン屋を継ぐ" in await page(teacher, first)
    await page(teacher, await submit(teacher, f"{first}/comment", text="いい目標です"))
    assert "いい目標です" in await page(student, "/s/me/sheet")
    assert await submit(student, "/signout", who="student") == "/join"

    assert await submit(teacher, f"{first}/acknowledge", flags=0) == first
    assert code not in await page(teacher, await submit(teacher, f"{first}/reissue"))
    assert (await teacher.get(f"{group}/export")).content.startswith(b"PK")
    assert await submit(teacher, f"{second}/delete") == group
    assert await submit(teacher, f"{group}/delete") == "/teacher"
    assert await submit(teacher, "/signout", who="teacher") == "/join"
