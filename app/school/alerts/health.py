"""Whether a school's alerts can be relied on."""

from typing import Literal

from sqlalchemy import select

from app.platform.database.engine import Database
from app.platform.settings import Settings
from app.platform.workers import has_worker
from app.school.alerts.destinations import destinations_of
from app.school.tables import Delivery

Health = Literal["unset", "stalled", "failing", "untried", "working"]


async def health_of(tenant: str, settings: Settings, database: Database) -> Health:
    if not await destinations_of(tenant, settings, database):
        return "unset"
    if not await has_worker(database):
        return "stalled"
    has_failed = (await database.execute(select(Delivery.has_failed).filter_by(tenant=tenant))).scalar()
    if has_failed is None:
        return "untried"
    return "failing" if has_failed else "working"
