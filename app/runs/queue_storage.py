"""DBOS's tables and its connections to them. The only place that uses DBOS's private names.

Left to itself on Postgres, DBOS prepares statements, locks and sets a time-out on the session, all of which
a pooler in transaction mode breaks. So there it is given an engine, and its migrations run under our lock.
"""

import asyncio

from dbos import DBOS
from dbos._migration import ensure_dbos_schema, run_dbos_migrations, should_migrate
from sqlalchemy import URL, Engine, create_engine

from app.platform.database import postgres
from app.platform.database.engine import Database, outages
from app.platform.database.migrate import migrating

_SCHEMA = "dbos"


class QueueStorage:
    """Has a `url` on SQLite, and an `engine` on Postgres."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.url = database.url.set(drivername="sqlite").render_as_string() if database.is_sqlite else None
        self.engine = None if database.is_sqlite else _engine(database.url)

    async def migrate(self) -> None:
        with outages():
            if self.url:
                await asyncio.to_thread(DBOS.migrate, self.url)
            if self.engine:
                await self._migrate_postgres(self.engine)

    async def _migrate_postgres(self, engine: Engine) -> None:
        is_behind = await asyncio.to_thread(should_migrate, engine, _SCHEMA, use_listen_notify=True)
        if is_behind:
            async with migrating(self._database):
                await asyncio.to_thread(ensure_dbos_schema, engine, _SCHEMA)
                await asyncio.to_thread(run_dbos_migrations, engine, _SCHEMA, use_listen_notify=True)

    def close(self) -> None:
        if self.engine:
            self.engine.dispose()


def _engine(url: URL) -> Engine:
    engine = create_engine(url, pool_size=5, max_overflow=0)
    postgres.configure(engine)
    return engine
