import asyncio
import threading

import pytest
from playwright.async_api import expect

from tests.support.browser import answer
from tests.support.jobs import eventually
from tests.support.model import Fails, reply
from tests.support.students import BAKER, WORKSHEET, final


@pytest.fixture
async def page(new_page):
    return await new_page()


async def begin(page, server):
    await page.goto(await asyncio.to_thread(lambda: server.url))
    await page.get_by_role("button", name="はじめる", exact=True).click()
    await page.wait_for_url("**/s/*")


async def test_a_student_completes_a_worksheet_on_a_phone(page, serve):
    server = serve()
    await begin(page, server)
    await expect(page.get_by_role("banner")).to_contain_text("ワークシート")
    await answer(page, "<b>お年寄り</b>を支える")
    await expect(page.locator("#cards")).to_contain_text("<b>お年寄り</b>を支える")
    for value in ("思いやり", "安心", "家族"):
        await page.get_by_role("button", name=value).tap()
    await page.get_by_role("button", name="送る").tap()
    await expect(page.locator("[aria-current=step]")).to_contain_text("きっかけ")

    await page.get_by_role("textbox").fill("書きかけ")
    await page.goto(server.url)
    await page.get_by_role("link", name="続きから再開する").click()
    await expect(page.get_by_role("textbox")).to_have_value("書きかけ")

    *middle, last = [text for step, texts in WORKSHEET.items() if step != "FUTURE" for text in texts]
    for text in middle:
        await page.request.post(f"{page.url.replace('/s/', '/v1/sessions/')}/turns", data={"content": text})
    await page.reload()
    await answer(page, last)
    await expect(page.get_by_role("link", name="つらいときは")).to_be_in_viewport()
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await page.locator("#done").get_by_role("link", name="シートを見る").click()
    await expect(page.get_by_role("main")).to_contain_text(WORKSHEET["REFLECT"][-1])

    await page.go_back()
    page.on("dialog", lambda dialog: dialog.accept())
    await page.get_by_text("あなたのカード").tap()
    await page.get_by_role("button", name="記録をすべて削除").click()
    await page.wait_for_url(f"{server.url}/")
    assert await page.evaluate("localStorage.length + sessionStorage.length") == 0


async def test_an_interview_survives_the_ime_a_fault_and_a_lost_reply(page, serve, model):
    await begin(page, serve())
    box, goal = page.get_by_role("textbox"), BAKER["answers"]["FUTURE"][0]
    await expect(page.get_by_role("banner")).to_contain_text("AIインタビュー")
    await box.fill(goal)
    for converting in ({"isComposing": True}, {"keyCode": 229}):
        await box.dispatch_event("keydown", {"key": "Enter"} | converting)
    assert await page.locator(".user").count() == 0

    model.script(Fails(401))
    await box.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("先生か管理者に知らせてください")
    await expect(box).to_have_value(goal)

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    model.script(final(BAKER, "FUTURE", wait=(thought := threading.Event())))
    await page.route("**/turns", lose_the_reply, times=1)
    await box.press("Enter")
    await expect(page.get_by_text("考えています")).to_be_visible()
    thought.set()
    await expect(page.get_by_role("alert")).to_contain_text("通信できませんでした")
    await answer(page, goal)
    await expect(page.locator("#cards")).to_contain_text("家のパン屋を継ぐ")

    await answer(page, "消えたい")
    await expect(page.get_by_role("link", name="0120-0-78310")).to_have_attribute("href", "tel:0120-0-78310")
    model.script(reply())
    await answer(page, "大雪の日")
    await page.get_by_role("button", name="このステップをとばす").tap()
    await expect(page.locator("[aria-current=step]")).to_contain_text("自分史")
    await page.get_by_text("あなたのカード").tap()
    await page.get_by_role("button", name="将来像の質問にもどる").click()
    await expect(page.locator("[aria-current=step]")).to_contain_text("将来像")


async def test_a_finished_card_is_read_back_and_the_last_screen_lists_what_is_unconfirmed(page, serve, model):
    await begin(page, serve())
    model.script(final(BAKER, "FUTURE", beside={"say": "お店を継ぎたいのですね。"}))
    await answer(page, "。".join(BAKER["answers"]["FUTURE"]))
    card = page.locator(".read-back")
    await expect(page.get_by_text("お店を継ぎたいのですね。", exact=True)).to_be_in_viewport()
    await expect(page.locator(".bubble").last).to_be_in_viewport(ratio=0.9)
    await expect(card.get_by_text("未確認")).to_have_count(4)
    await expect(card.locator("q").first).to_be_hidden()
    await card.locator("summary").first.tap()
    await expect(card.locator("q").first).to_contain_text("パン屋")

    model.script(final(BAKER, "MOTIVATION"))
    await answer(page, "。".join(BAKER["answers"]["MOTIVATION"]))  # Confirming never blocks.
    await page.get_by_role("textbox").fill("書きかけ")
    await page.get_by_role("button", name="きっかけは合ってる").tap()
    await expect(card).to_have_count(0)
    await expect(page.get_by_role("textbox")).to_have_value("書きかけ")

    for step in ("HISTORY", "GAP", "VISION", "REFLECT"):
        await page.request.post(f"{page.url.replace('/s/', '/v1/sessions/')}/steps/{step}/skip")
    await page.reload()
    await expect(page.locator("#done .flag")).to_contain_text("（将来像）")
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    await page.get_by_role("button", name="将来像は合ってる").tap()
    await expect(page.locator("#done .flag")).to_have_count(0)


async def test_a_slow_model_can_be_stopped_without_losing_the_answer(page, serve, model):
    await begin(page, serve())
    await page.clock.install()
    box, goal = page.get_by_role("textbox"), BAKER["answers"]["FUTURE"][0]
    model.script(reply(future="家のパン屋を継ぐ", wait=(thought := threading.Event())))
    await box.fill(goal)
    await box.press("Enter")
    await page.clock.fast_forward(12_000)
    await expect(page.locator(".thinking")).to_contain_text("秒")
    await page.get_by_role("button", name="待つのをやめる").tap()
    await expect(page.get_by_role("alert")).to_contain_text("答えは入力欄に残っています")
    await expect(box).to_have_value(goal)

    thought.set()

    async def cards():
        return (await (await page.request.get(page.url.replace("/s/", "/v1/sessions/"))).json())["steps"]

    await eventually(cards)
    await answer(page, goal)
    assert len(model.requests) == 1
