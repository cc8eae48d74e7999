"""What every teacher's page shows at its top: who needs a word, and whether alerts get through."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from fastapi import Depends, Request

from app.platform.http.dependencies import SharedSettings
from app.school.alerts.health import Health, health_of
from app.school.dependencies import OwnClasses
from app.school.flags import Flags


class FlaggedClass(NamedTuple):
    id: str
    name: str
    students: int


@dataclass(frozen=True)
class Notices:
    classes: list[FlaggedClass]
    """With no names, since a page may be on the classroom's screen."""
    alerts: Health
    flags: str
    """Changes whenever a flag is raised or taken up."""


async def _look(request: Request, classes: OwnClasses, settings: SharedSettings) -> None:
    flags = await Flags(classes).open()
    in_order = sorted(flags, key=lambda flag: (flag.class_name, flag.class_id))
    flagged = [
        FlaggedClass(id, name, len({flag.student_id for flag in theirs}))
        for (id, name), theirs in groupby(in_order, lambda flag: (flag.class_id, flag.class_name))
    ]
    health = await health_of(classes.tenant, settings, classes.database)
    request.state.notices = Notices(flagged, health, " ".join(f"{flag.id}{'k' * flag.was_kept}" for flag in flags))


WITH_NOTICES = [Depends(_look)]
