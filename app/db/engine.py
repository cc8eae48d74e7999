"""The connection to SQLite or Postgres."""

import json
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import asyncpg  # type: ignore[import-untyped]
from pydantic import SecretStr
from sqlalchemy import (
    URL,
    AsyncAdaptedQueuePool,
    ColumnElement,
    CursorResult,
    Double,
    Executable,
    Row,
    cast,
    event,
    exc,
    extract,
    func,
    literal,
    make_url,
    text,
)
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from graphs.core.errors import AyumiError
from graphs.core.scope import Json

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_OPTIONS: dict[str, dict[str, Any]] = {
    # SQLite has one writer, and a queue for one connection is fairer than several that poll for its lock.
    "sqlite": {"pool_size": 1, "max_overflow": 0, "connect_args": {"timeout": 30}},
    "postgresql": {"pool_size": 10, "max_overflow": 5, "connect_args": {"timeout": 10}},
}
_PING_AFTER_SECONDS = 1
_OUTAGES = (exc.DBAPIError, exc.TimeoutError, OSError, sqlite3.Error, asyncpg.PostgresError, asyncpg.InterfaceError)


def database_url(given: str | SecretStr | None, data_dir: Path) -> URL:
    """The URL with our driver in it, and for SQLite a folder to hold the file."""
    written = given.get_secret_value() if isinstance(given, SecretStr) else given
    try:
        url = make_url(written) if written else URL.create("sqlite", database=str(data_dir.expanduser() / "ayumi.db"))
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (exc.ArgumentError, KeyError, ValueError):
        forms = "sqlite:///path/to/ayumi.db or postgresql://user:password@host/name"
        raise AyumiError("config", f"AYUMI_DATABASE_URL must look like {forms}.") from None
    if isinstance(mode := url.query.get("sslmode"), str):
        url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": mode})
    if url.get_backend_name() == "sqlite" and url.database:
        try:
            Path(url.database).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise AyumiError("config", f"{error.filename}: {error.strerror}. Set AYUMI_DATA_DIR.") from None
    return url


AnyRow = Row[*tuple[Any, ...]]


class DatabaseDownError(AyumiError):
    pass


@contextmanager
def outages(*more: type[Exception]) -> Iterator[None]:
    kinds: tuple[type[Exception], ...] = (*_OUTAGES, *more)
    try:
        yield
    except exc.IntegrityError:
        raise
    except kinds as error:
        cause = str(getattr(error, "orig", None) or error).partition("\n")[0] or type(error).__name__
        message = f"The database is not available ({cause}). Check it and AYUMI_DATABASE_URL, then try again."
        raise DatabaseDownError("unavailable", message) from None


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = url.database if self.is_sqlite else url.set(query={}).render_as_string(hide_password=True)
        query = {"sslmode" if name == "ssl" else name: value for name, value in url.query.items()}
        self.sync_url = url.set(drivername=url.get_backend_name(), query=query).render_as_string(hide_password=False)
        """For the libraries that bring their own driver."""
        self.engine = create_async_engine(
            url,
            poolclass=AsyncAdaptedQueuePool,
            hide_parameters=True,  # They are students' words, and errors end up in logs.
            json_serializer=partial(json.dumps, ensure_ascii=False),
            **_OPTIONS[url.get_backend_name()],
        )
        if self.is_sqlite:
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)
        else:
            event.listen(self.engine.sync_engine, "checkout", _check_alive)
        self._single = self.engine if self.is_sqlite else self.engine.execution_options(isolation_level="AUTOCOMMIT")

    async def execute(self, statement: Executable, parameters: Json | None = None) -> CursorResult[*tuple[Any, ...]]:
        """One statement by itself, which on Postgres saves the round trips of BEGIN and COMMIT."""
        with outages():
            async with self._single.begin() as connection:
                return await connection.execute(statement, parameters)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        with outages():
            async with self.engine.begin() as connection:
                yield connection

    async def forget(self) -> None:
        """After a deletion, or on SQLite the words would linger in the log file."""
        if self.is_sqlite:
            await self.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    def now(self) -> ColumnElement[float]:
        """Seconds since the epoch, by one clock for every machine."""
        return literal(time.time()) if self.is_sqlite else cast(extract("epoch", func.clock_timestamp()), Double)

    async def close(self) -> None:
        await self.engine.dispose()


def _configure_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA foreign_keys = ON")
    cursor.execute("PRAGMA secure_delete = ON")
    cursor.close()


def _check_alive(connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Have the pool replace a dead connection. `pool_pre_ping` would spend three round trips on a busy one too."""
    now = time.monotonic()
    idle, entry.info["used"] = now - entry.info.get("used", now), now
    if idle > _PING_AFTER_SECONDS or connection.driver_connection.is_closed():
        try:
            connection.ping()
        except Exception as error:  # The driver has several for a lost connection.
            raise exc.DisconnectionError from error
