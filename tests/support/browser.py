"""Chromium, and a student at it."""

from playwright.async_api import expect


async def answer(page, text):
    """Choose the answer if it is on offer, and otherwise type it."""
    await page.locator("#announce:not(:empty)").wait_for(state="attached")  # The page's script has run.
    count = await page.locator(".user").count()
    choice = page.locator("[data-multiple=false]").get_by_role("button", name=text, exact=True)
    if await choice.count():
        await choice.click()
    else:
        await page.get_by_role("textbox").fill(text)
        await page.keyboard.press("Enter")
    await expect(page.locator(".user:not(.pending)")).to_have_count(count + 1)
    await expect(page.locator("textarea")).to_have_value("")
