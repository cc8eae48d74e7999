"""Sending through Apprise, and keeping track of whether it works."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import delete, exc, insert

from app.platform.database.engine import Database, DatabaseDownError
from app.school.alerts.destinations import Destination
from app.school.tables import Delivery

log = logging.getLogger("ayumi")


class Letter(NamedTuple):
    title: str
    body: str


def alert(class_name: str, students: int, link: str, *, is_reminder: bool) -> Letter:
    name = " ".join(class_name.split())
    lines = [
        f"「{name}」に、声かけが必要な生徒が{students}人います。",
        "まだ、だれも対応していません。" if is_reminder else "",
        "クラスの先生が次のページを開いて、確かめてください。",
        link,
    ]
    return Letter(f"【歩み】{'（再送）' if is_reminder else ''}声かけのお願い：{name}", "\n".join(filter(None, lines)))


def trial(address: str) -> Letter:
    body = "これはテストです。対応は要りません。声かけが必要な生徒がいるときは、ここに通知が届きます。"
    return Letter("【歩み】通知のテスト", f"{body}\n{address}/teacher")


async def send(
    letter: Letter, destinations: Sequence[Destination], tenant: str, database: Database
) -> list[Destination]:
    """Gives the destinations that did not take it."""
    if not destinations:
        log.warning("An alert has nowhere to go: this process has no AYUMI_ALERT_URLS for its tenant.")
    taken = await asyncio.gather(*(asyncio.to_thread(_notify, letter, each) for each in destinations))
    failed = [destination for destination, was_taken in zip(destinations, taken, strict=True) if not was_taken]
    for destination in failed:
        log.warning("An alert did not reach entry %d of AYUMI_ALERT_URLS.", destination.number)
    has_failed = bool(failed) or not destinations
    with suppress(exc.IntegrityError, DatabaseDownError):  # Neither is a reason to send it again.
        async with database.transaction() as connection:
            await connection.execute(delete(Delivery).filter_by(tenant=tenant))
            await connection.execute(
                insert(Delivery).values(tenant=tenant, tried_at=datetime.now(UTC), has_failed=has_failed)
            )
    return failed


def _notify(letter: Letter, destination: Destination) -> bool:
    from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType  # Slow to import.

    sender = Apprise(destination.url, asset=AppriseAsset(app_id="Ayumi", image_url_mask="", image_url_logo=""))
    return bool(sender.notify(letter.body, letter.title, NotifyType.WARNING, body_format=NotifyFormat.TEXT))
