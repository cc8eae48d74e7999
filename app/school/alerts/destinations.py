"""Where a tenant's alerts go, from `AYUMI_ALERT_URLS`: Apprise URLs, each perhaps after `TENANT=`."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from sqlalchemy import select, union

from app.platform.caller import LOCAL
from app.platform.database.engine import Database
from app.platform.settings import Settings
from app.school.tables import SchoolClass, Teacher
from graphs.core.errors import AyumiError

_START = r"(?:(\w[\w.-]*)=)?[A-Za-z][A-Za-z0-9+-]*://"
# A comma may also be part of a URL, as in ?to=a@example.jp,b@example.jp
_SEPARATOR = re.compile(r"[\s,、]*\s[\s,、]*|[,、，;](?=(?:\w[\w.-]*=)?[A-Za-z][A-Za-z0-9+-]*://)")


@dataclass(frozen=True)
class Destination:
    number: int
    """Its place in the setting, from 1. Messages name it by this, since a URL holds passwords."""
    tenant: str | None
    url: str = field(repr=False)


def listed_destinations(settings: Settings) -> list[Destination]:
    written = settings.alert_urls.get_secret_value() if settings.alert_urls else ""
    destinations = []
    for number, entry in enumerate(filter(None, _SEPARATOR.split(written.strip(", \n"))), 1):
        start = re.match(_START, entry)
        tenant = start[1] if start else None
        destinations.append(Destination(number, tenant, entry.removeprefix(f"{tenant}=") if tenant else entry))
    return destinations


def check_destinations(settings: Settings) -> None:
    """At start, since a mistake would otherwise show only when a student needs someone."""
    listed = listed_destinations(settings)
    for before, after in pairwise(listed):
        if before.tenant and not after.tenant:
            remedy = f"Put {before.tenant}= or {LOCAL}= before it."
            raise AyumiError("config", f"In AYUMI_ALERT_URLS, whose is entry {after.number}? {remedy}")
    for destination in listed:
        from apprise import Apprise  # Slow to import.

        if not Apprise.instantiate(destination.url):
            forms = "mailtos://… for mail, or jsons://host/path for an https webhook, with no quotation marks"
            problem = f"entry {destination.number} is not a URL that Apprise knows"
            raise AyumiError("config", f"AYUMI_ALERT_URLS is not valid: {problem}. Write it like {forms}.")


async def destinations_of(tenant: str, settings: Settings, database: Database) -> list[Destination]:
    """An entry that names no tenant is `local`'s, or that of the only school on the server."""
    listed = listed_destinations(settings)
    has_unnamed = any(destination.tenant is None for destination in listed)
    takes_unnamed = has_unnamed and (tenant == LOCAL or await schools(database) == [tenant])
    return [each for each in listed if each.tenant == tenant or (each.tenant is None and takes_unnamed)]


async def schools(database: Database) -> list[str]:
    """The tenants that have a teacher or a class."""
    return sorted((await database.execute(union(select(Teacher.tenant), select(SchoolClass.tenant)))).scalars())
