"""A class's alert, its retries and its reminders: a chain of jobs, each of which queues the next.

The chain ends when the class has no open flag, or when a newer alert has taken its place.
"""

import time
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter
from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection
from tenacity import retry, retry_if_exception_type, wait_fixed

from app.coach.tables import Flag
from app.platform.database.engine import Database, DatabaseDownError
from app.platform.jobs import PutJob
from app.platform.settings import Settings
from app.school.alerts.destinations import destinations_of
from app.school.alerts.sending import alert, send
from app.school.flags import IS_THEIRS
from app.school.tables import SchoolClass, Student
from graphs.core.scope import Json

LONGEST_RETRY_SECONDS = 30
LONGEST_REMINDER_SECONDS = 24 * 3_600
_MOST_DOUBLINGS = 20


@dataclass(frozen=True)
class _Sending:
    series: str
    reminders: int = 0
    retries: int = 0
    failed: tuple[int, ...] = ()
    """In a retry, the numbers of the destinations that have yet to take it."""
    next_reminder: float | None = None
    """In a retry, when it gives way to a reminder to all."""


_AS_JOB = TypeAdapter(_Sending)


@dataclass(frozen=True)
class Alerts:
    database: Database
    settings: Settings
    put_job: PutJob
    address: str
    name: str = "alert"

    async def look_for_jobs(self) -> None:
        if not (await self.database.execute(select(Flag.id).where(Flag.is_new).limit(1))).first():
            return
        claiming = update(Flag).where(Flag.is_new).values(is_new=False)
        async with self.database.transaction() as connection:
            claimed = await connection.execute(claiming.returning(Flag.id, Flag.tenant, Flag.session_id, Flag.level))
            classes = {await self._class_to_alert(connection, *flag) for flag in claimed.all()}
            for class_id in filter(None, classes):
                series = uuid.uuid4().hex
                await connection.execute(update(SchoolClass).filter_by(id=class_id).values(alert_series=series))
                await self._queue(connection, _Sending(series))

    async def do(self, job: Json) -> None:
        sending = _AS_JOB.validate_python(job)
        waiting = (
            select(SchoolClass.id, SchoolClass.tenant, SchoolClass.name, func.count(Student.id.distinct()))
            .join(Student)
            .join(Flag, IS_THEIRS)
            .where(SchoolClass.alert_series == sending.series, Flag.is_open)
            .group_by(SchoolClass.id)
        )
        row = (await self.database.execute(waiting)).first()
        if row is None:
            return
        class_id, tenant, name, students = row
        letter = alert(name, students, f"{self.address}/teacher/classes/{class_id}", is_reminder=sending.reminders > 0)
        destinations = await destinations_of(tenant, self.settings, self.database)
        wanted = [each for each in destinations if each.number in sending.failed] or destinations
        failed = await send(letter, wanted, tenant, self.database)
        await self._follow_up(*self._after(sending, tuple(destination.number for destination in failed)))

    async def _class_to_alert(
        self, connection: AsyncConnection, id: int, tenant: str, session_id: str, level: str
    ) -> str | None:
        """None for a repeat, which a reminder is about to cover. A flag from outside any class is of use to nobody."""
        in_class = select(Student.class_id).join(SchoolClass).where(SchoolClass.tenant == tenant)
        class_id = await connection.scalar(in_class.where(Student.session_id == session_id))
        if class_id is None:
            await connection.execute(delete(Flag).filter_by(id=id))
            return None
        lately = datetime.now(UTC) - timedelta(minutes=self.settings.alert_repeat_minutes)
        earlier = select(Flag.id).filter_by(tenant=tenant, session_id=session_id, is_open=True, was_kept=False)
        earlier = earlier.where(Flag.id < id, Flag.raised_at > lately, Flag.level.in_([level, "paused"]))
        return None if await connection.scalar(earlier.limit(1)) else class_id

    @retry(retry=retry_if_exception_type(DatabaseDownError), wait=wait_fixed(1))
    async def _follow_up(self, sending: _Sending, delay: float) -> None:
        """It waits for the database by itself, or the whole job would be done again, with its sending."""
        async with self.database.transaction() as connection:
            await self._queue(connection, sending, delay)

    def _after(self, sending: _Sending, failed: tuple[int, ...]) -> tuple[_Sending, float]:
        """Both waits double, so that a night or a holiday does not fill a mailbox."""
        now = time.time()
        first_wait = self.settings.alert_repeat_minutes * 60
        next_reminder = sending.next_reminder or now + _doubled(first_wait, sending.reminders, LONGEST_REMINDER_SECONDS)
        retry_in = _doubled(1, sending.retries, LONGEST_RETRY_SECONDS)
        if failed and now + retry_in < next_reminder:
            return replace(sending, retries=sending.retries + 1, failed=failed, next_reminder=next_reminder), retry_in
        return _Sending(sending.series, sending.reminders + 1), max(next_reminder - now, 0)

    async def _queue(self, connection: AsyncConnection, sending: _Sending, delay: float = 0) -> None:
        id = f"{sending.series}-{sending.reminders}-{sending.retries}"
        await self.put_job(connection, self.name, id, _AS_JOB.dump_python(sending, mode="json"), delay)


def _doubled(first: float, times: int, most: float) -> float:
    return min(first * (1 << min(times, _MOST_DOUBLINGS)), most)
