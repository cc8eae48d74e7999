"""The database that the settings name."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.platform.database.engine import Database, database_url
from app.platform.database.migrate import upgrade
from app.platform.settings import Settings


@asynccontextmanager
async def open_database(settings: Settings, url: str | None = None) -> AsyncIterator[Database]:
    """Connect, and bring the tables up to date."""
    database = Database(database_url(url or settings.database_url, settings.data_dir))
    try:
        await upgrade(database)
        yield database
    finally:
        await database.close()
