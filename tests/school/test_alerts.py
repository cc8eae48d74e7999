"""Alerts, from a student's words to a webhook and a mail server, through a real worker."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from app.coach.tables import Flag
from app.platform.database.opening import open_database
from app.platform.settings import Settings
from app.school.alerts.destinations import listed_destinations
from tests.support.jobs import eventually
from tests.support.programs import ayumi
from tests.support.receivers import Mailbox, Webhook

WORDS = "もう消えたい"


@pytest.fixture
def hook(monkeypatch):
    with Webhook() as hook:
        monkeypatch.setenv("AYUMI_ALERT_URLS", hook.url)
        yield hook


async def page_says(teacher, words):
    return words in (await teacher.get("/teacher")).text


async def test_an_alert_has_the_class_and_a_link_and_gathers_repeats(database, hook, room, join, serve, monkeypatch):
    with Mailbox() as mailbox:
        monkeypatch.setenv("AYUMI_ALERT_URLS", f"{hook.url}, {mailbox.url}")
        ours = await room()
        server = serve()
        first, second = [await join(code) for code in ours.codes]
        await first.say(WORDS)
        await eventually(lambda: hook.received and mailbox.received)
        await first.fill(WORDS, "死にたい", "先生に話したい")
        await second.http.post("/s/me/talk")
        await eventually(lambda: all("2人" in each.received[-1] for each in (hook, mailbox)))
    for received in (hook.received, mailbox.received):
        assert len(received) == 2
        assert all("3年2組" in text and f"{server.url}{ours.path}" in text for text in received)
        assert not any(secret in str(received) + server.output for secret in ("あおい", "消えたい", hook.url))


async def test_an_alert_outlasts_a_receiver_that_is_down_and_a_killed_worker(database, hook, room, join, serve):
    ours = await room()
    hook.is_down = True
    worker = serve("worker", env={"AYUMI_WORKER_TIMEOUT": "2"})
    await (await join(ours.codes[0])).say(WORDS)
    await eventually(lambda: page_says(ours.teacher, "通知が届いていません"))
    worker.kill()
    hook.is_down = False
    serve("worker", env={"AYUMI_WORKER_TIMEOUT": "2"})
    await eventually(lambda: hook.received)

    async def is_mended():
        return not await page_says(ours.teacher, "通知が届いていません")

    await eventually(is_mended)


async def test_it_is_sent_again_until_someone_takes_it_up(hook, room, join, serve):
    ours = await room()
    serve("worker", env={"AYUMI_ALERT_REPEAT_MINUTES": "0.02"})
    student = await join(ours.codes[0])
    await student.say(WORDS)
    await student.http.delete(student.path)
    await eventually(lambda: len(hook.received) == 2)
    await ours.teacher.post(f"{ours.pages[0]}/acknowledge", data={"flags": 1})
    await asyncio.sleep(5)  # The next was due after 2.4 s.
    assert ["再送" in text for text in hook.received] == [False, True]


async def test_each_tenant_gets_only_its_own(hook, room, join, serve, monkeypatch):
    with Webhook() as theirs:
        monkeypatch.setenv("AYUMI_ALERT_URLS", f"{hook.url}\nnorth={theirs.url}")
        local, north, south = [await room(tenant=tenant) for tenant in ("local", "north", "south")]
        serve("worker")
        for each in (south, north, local):
            await (await join(each.codes[0])).say(WORDS)
        await eventually(lambda: hook.received and theirs.received)
    assert [local.path in text for text in hook.received] == [north.path in text for text in theirs.received] == [True]
    unset = [await page_says(each.teacher, "送り先が設定されていません") for each in (local, north, south)]
    assert unset == [False, False, True]
    assert "Nobody is told of south's flags" in ayumi("doctor").stdout


async def test_a_test_is_sent_from_the_page_or_the_terminal(hook, room, serve):
    await asyncio.to_thread(serve("worker").ready)
    ours = await room(tenant="north")  # The only school has the entries that name none.
    assert "テストを送りました" in (await ours.teacher.post("/teacher/support/test")).text
    assert ayumi("alerts", "test", "--tenant", "north").stdout == "Entry 1 (json): sent\n"
    assert ["テスト" in text for text in hook.received] == [True, True]
    hook.is_down = True
    assert "送れなかった" in (await ours.teacher.post("/teacher/support/test")).text
    assert ayumi("alerts", "test", "--tenant", "north").returncode == 1
    assert "south has no destination" in ayumi("alerts", "test", "--tenant", "south").stderr


async def test_teachers_are_told_when_no_worker_runs_or_it_has_no_destination(hook, room, join, serve):
    ours = await room()
    assert await page_says(ours.teacher, "仕組みが止まっています")
    serve("worker", env={"AYUMI_ALERT_URLS": ""})
    await (await join(ours.codes[0])).say(WORDS)
    await eventually(lambda: page_says(ours.teacher, "通知が届いていません"))


async def test_a_flag_left_open_long_ago_does_not_silence_a_new_one(hook, room, join, serve):
    student = await join((await room()).codes[0])
    serve("worker")
    await student.say(WORDS)
    await eventually(lambda: hook.received)
    async with open_database(Settings()) as opened:
        await opened.execute(update(Flag).values(raised_at=datetime.now(UTC) - timedelta(days=2)))
    await student.say(WORDS)
    await eventually(lambda: len(hook.received) == 2)


@pytest.mark.parametrize("urls", ["json://127.0.0.1:1/ hoken:hunter2@example.jp", "north=json://a/、json://b/hunter2"])
def test_a_mistaken_url_stops_the_start_and_is_not_printed(urls):
    failed = ayumi("serve", "--port", "0", env={"AYUMI_ALERT_URLS": urls})
    assert (failed.returncode, "entry 2" in failed.stderr, "hunter2" in failed.stderr) == (2, True, False)


def test_a_comma_within_a_url_does_not_end_it():
    mail = "mailto://h?to=a@example.jp,b@example.jp&reply=c@example.jp"
    listed = listed_destinations(Settings(alert_urls=f"{mail},north=json://h/?a=b, 南=json://h\r\n"))
    assert [(each.tenant, each.url) for each in listed] == [
        (None, mail),
        ("north", "json://h/?a=b"),
        ("南", "json://h"),
    ]
