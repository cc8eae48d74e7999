import re
from dataclasses import dataclass

import pytest

from tests.support.programs import ayumi
from tests.support.students import Visit

BROWSER = {"Origin": "http://localhost", "Accept": "text/html"}


@dataclass
class Room:
    teacher: object
    path: str
    codes: list
    pages: list


@pytest.fixture
def browser(connect):
    async def browser():
        http = await connect()
        http.headers, http.follow_redirects = BROWSER, True
        return http

    return browser


@pytest.fixture
def room(browser):
    async def room(name="担任", mode="worksheet", tenant="local"):
        teacher = await browser()
        if name:
            link = ayumi("teachers", "add", name, "--tenant", tenant).stdout.strip()
            await teacher.post(f"/signin/{link.rpartition('/')[2]}")
        path = (
            await teacher.post("/teacher/classes", data={"name": "3年2組", "purpose": "job", "mode": mode})
        ).url.path
        listed = (await teacher.post(f"{path}/roster", data={"text": "1 あおい\n2 =1+1"})).text
        codes = re.findall(r"\w{4}-\w{4}-\w{4}", (await teacher.get(f"{path}/slips")).text)
        return Room(teacher, path, codes, re.findall(r"/teacher/students/\w+", listed))

    return room


@pytest.fixture
def join(browser):
    async def join(code, model=None):
        http = await browser()
        await http.post("/join", data={"code": code})
        await http.post("/s/me", data={"mode": "interview"})
        return Visit(http, model, {"id": "me"})

    return join
