"""Whether a school's alerts can be relied on."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from sqlalchemy import select

from app.coach.tables import Flag
from app.platform.database.engine import Database
from app.platform.settings import Settings
from app.school.alerts.destinations import destinations_of
from app.school.tables import Delivery

Health = Literal["unset", "stalled", "failing", "untried", "working"]

STALLED_AFTER = timedelta(seconds=30)


async def health_of(tenant: str, settings: Settings, database: Database) -> Health:
    if not await destinations_of(tenant, settings, database):
        return "unset"
    unseen_by_workers = select(Flag.id).where(Flag.is_new, Flag.raised_at < datetime.now(UTC) - STALLED_AFTER)
    if (await database.execute(unseen_by_workers.limit(1))).first():
        return "stalled"
    has_failed = (await database.execute(select(Delivery.has_failed).filter_by(tenant=tenant))).scalar()
    if has_failed is None:
        return "untried"
    return "failing" if has_failed else "working"
