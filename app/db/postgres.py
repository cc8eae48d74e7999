"""How each connection to Postgres is set up and checked. Nothing is left on the session, which a pooler may share."""

import select
import time
from datetime import UTC, datetime
from functools import partial
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.types.datetime import TimestamptzLoader
from sqlalchemy import Dialect, Engine, event, exc
from sqlalchemy.pool import ConnectionPoolEntry

_PING_AFTER_SECONDS = 1


def configure(engine: Engine) -> None:
    event.listen(engine, "connect", _set_up, insert=True)
    event.listen(engine, "checkout", partial(_check_alive, engine.dialect))


class _UtcLoader(TimestamptzLoader):
    """Times are read in UTC, as from SQLite, whatever the server's zone."""

    def load(self, data: Buffer) -> datetime:
        return super().load(data).astimezone(UTC)


def _set_up(connection: Any, entry: ConnectionPoolEntry) -> None:
    driver: Any = entry.driver_connection
    driver.adapters.register_loader("timestamptz", _UtcLoader)
    cursor = connection.cursor()
    cursor.execute("SELECT pg_backend_pid()")
    # A pooler greets its client with a made-up process id, and may run each transaction on another connection.
    is_pooled = cursor.fetchone()[0] != driver.info.backend_pid
    cursor.close()
    connection.rollback()
    if is_pooled:
        driver.prepare_threshold = None


def _check_alive(dialect: Dialect, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Have the pool replace a dead connection. `pool_pre_ping` would spend a round trip on a busy one too."""
    now = time.monotonic()
    idle = now - entry.info.get("used", now)
    entry.info["used"] = now
    try:
        if idle > _PING_AFTER_SECONDS or _has_spoken(entry.driver_connection):
            dialect.do_ping(connection)
    except psycopg.Error as error:
        raise exc.DisconnectionError from error


def _has_spoken(driver: Any) -> bool:
    """A server that sends anything to an idle connection is usually closing it."""
    socket = select.poll()
    socket.register(driver.fileno(), select.POLLIN)
    return bool(socket.poll(0))
