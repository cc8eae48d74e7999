"""Checking that each school's alerts have somewhere to go. Nothing is sent."""

from collections.abc import AsyncIterator

from app.doctor.findings import Finding
from app.platform.caller import LOCAL
from app.platform.database.opening import open_database
from app.platform.settings import Settings
from app.school.alerts.destinations import check_destinations, listed_destinations, schools
from app.school.alerts.health import Health, health_of
from graphs.core.errors import AyumiError

_TROUBLES: dict[Health, str] = {
    "unset": "Nobody is told of {tenant}'s flags. Add {tenant}=URL to AYUMI_ALERT_URLS.",
    "stalled": "{tenant}'s alerts go out only while `ayumi serve` or a worker runs, and none does.",
    "failing": "{tenant}'s last alert failed. `ayumi alerts test --tenant {tenant}` says where.",
    "untried": "Nothing has been sent to {tenant} yet. Run `ayumi alerts test --tenant {tenant}`.",
}


async def check_alerts(settings: Settings) -> AsyncIterator[Finding]:
    try:
        check_destinations(settings)
    except AyumiError as error:
        yield Finding("mend", "Alerts", error.message)
        return
    async with open_database(settings) as database:
        tenants = await schools(database)
        healths = {tenant: await health_of(tenant, settings, database) for tenant in tenants}
    for tenant, health in healths.items():
        if health in _TROUBLES:
            yield Finding("warning", "Alerts", _TROUBLES[health].format(tenant=tenant))
        else:
            yield Finding("ok", "Alerts", f"{tenant}'s last alert was delivered.")
    for destination in listed_destinations(settings):
        if destination.tenant not in (None, LOCAL, *tenants):
            yield Finding("warning", "Alerts", f"Entry {destination.number} names a tenant that has no teacher.")
    if settings.alert_urls and not settings.public_url:
        yield Finding("warning", "Alerts", "Set AYUMI_PUBLIC_URL, or an alert's link opens on this machine only.")
