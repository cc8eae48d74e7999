import threading

import pytest
from playwright.async_api import expect

from tests.support.browser import answer, api, begin, look, lose_the_reply
from tests.support.jobs import eventually
from tests.support.model import Fails, reply
from tests.support.students import BAKER, final


@pytest.fixture
async def page(new_page):
    return await new_page()


async def test_an_interview_survives_a_fault_and_a_lost_reply(page, serve, model):
    await begin(page, serve())
    box, goal = page.get_by_role("textbox"), BAKER["answers"]["FUTURE"][0]
    send = page.get_by_role("button", name="送る")
    await box.fill(goal)
    model.script(Fails(401))
    await send.tap()
    await expect(page.get_by_role("alert")).to_contain_text("先生か管理者に知らせてください")
    await expect(box).to_have_value(goal)

    model.script(final(BAKER, "FUTURE", wait=(thought := threading.Event())))
    await page.route("**/turns", lose_the_reply, times=1)
    await send.tap()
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
    await page.get_by_role("link", name="カード").tap()
    await look(page, "cards")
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
    await look(page, "read-back")

    model.script(final(BAKER, "MOTIVATION"))
    await answer(page, "。".join(BAKER["answers"]["MOTIVATION"]))  # Confirming never blocks.
    await page.get_by_role("textbox").fill("書きかけ")
    await page.get_by_role("button", name="きっかけは合ってる").tap()
    await expect(card).to_have_count(0)
    await expect(page.get_by_role("textbox")).to_have_value("書きかけ")

    for step in ("HISTORY", "GAP", "VISION", "REFLECT"):
        await api(page, f"/steps/{step}/skip", "POST")
    await page.reload()
    await expect(page.locator("#done .flag")).to_contain_text("（将来像）")
    await look(page, "last-screen")
    await page.get_by_role("button", name="将来像は合ってる").tap()
    await expect(page.locator("#done .flag")).to_have_count(0)


async def test_a_slow_model_can_be_stopped_without_losing_the_answer(page, serve, model):
    await begin(page, serve())
    await page.clock.install()
    box, goal = page.get_by_role("textbox"), BAKER["answers"]["FUTURE"][0]
    model.script(reply(future="家のパン屋を継ぐ", wait=(thought := threading.Event())))
    await box.fill(goal)
    await page.get_by_role("button", name="送る").tap()
    await page.clock.fast_forward(12_000)
    await expect(page.locator(".thinking")).to_contain_text("秒")
    await page.get_by_role("button", name="待つのをやめる").tap()
    await expect(page.get_by_role("alert")).to_contain_text("答えは入力欄に残っています")
    await expect(box).to_have_value(goal)

    thought.set()

    async def cards():
        return (await api(page))["steps"]

    await eventually(cards)
    await answer(page, goal)
    assert len(model.requests) == 1


async def test_enter_makes_a_new_line_on_a_phone_and_sends_at_a_desk_unless_it_converts_kana(new_page, serve, model):
    server, phone, desk = serve(), await new_page(), await new_page(1100, 800, has_touch=False)
    for page in (phone, desk):
        await begin(page, server)
        await page.locator("#announce:not(:empty)").wait_for(state="attached")
        await page.get_by_role("textbox").fill("パン屋")
        for converting in ({"isComposing": True}, {"keyCode": 229}):
            await page.get_by_role("textbox").dispatch_event("keydown", {"key": "Enter"} | converting)
        assert await page.locator(".user").count() == 0
    await phone.keyboard.press("Enter")
    await expect(phone.get_by_role("textbox")).to_have_value("パン屋\n")
    model.script(reply())
    await desk.keyboard.press("Enter")
    await expect(desk.locator(".user:not(.pending)")).to_have_count(1)


async def test_a_double_tap_skips_one_step(page, serve, model):
    await begin(page, serve())
    await page.locator("#announce:not(:empty)").wait_for(state="attached")
    await page.clock.install()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 1)
    skip = page.get_by_role("button", name="このステップをとばす")
    await skip.tap()
    await expect(page.locator("[aria-current=step]")).to_contain_text("きっかけ")
    await expect(skip).to_be_disabled()
    await page.clock.run_for(500)
    await expect(skip).to_be_enabled()


async def test_a_retouched_resend_after_a_lost_reply_stores_nothing_and_keeps_the_text(page, serve, model):
    await begin(page, serve())
    await page.locator("#announce:not(:empty)").wait_for(state="attached")
    model.script(reply("どんなパン屋ですか？"))
    await page.route("**/turns", lose_the_reply, times=1)
    for text, remark in (("パン屋", "通信できませんでした"), ("パン屋さん", "さきほどの答えは届いていました")):
        await page.get_by_role("textbox").fill(text)
        await page.get_by_role("button", name="送る").tap()
        await expect(page.get_by_role("alert")).to_contain_text(remark)
    await expect(page.locator(".bubble").last).to_have_text("どんなパン屋ですか？")
    await expect(page.get_by_role("textbox")).to_have_value("パン屋さん")
    assert await page.locator(".user").all_text_contents() == ["パン屋"]
