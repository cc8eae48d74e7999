"""API keys, of which only a hash is kept, and the caller that a key stands for."""

import asyncio
import hashlib
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import bindparam, case, func, insert, select, update

from app.platform.database.engine import AnyRow, Database
from app.platform.database.tables import ApiKey
from graphs.core.errors import AyumiError
from graphs.core.scope import Json

LOCAL = "local"
_ANY_KEY = select(ApiKey.id).limit(1)
_ADMIT = (
    update(ApiKey)
    .where(ApiKey.digest == bindparam("given"), ApiKey.revoked_at.is_(None))
    .values(minute=bindparam("now"), requests=case((ApiKey.minute >= bindparam("now"), ApiKey.requests + 1), else_=1))
    .returning(ApiKey)
)


@dataclass(frozen=True)
class Caller:
    tenant: str = LOCAL
    key_id: str | None = None
    max_runs: int | None = None
    workspace: Path | None = None
    student: AnyRow | None = None
    teacher: AnyRow | None = None

    def check_room(self, runs: int) -> None:
        if self.max_runs and runs > self.max_runs:
            raise ThrottledError(f"This key may have {self.max_runs:,} runs at once.", 1)


class ThrottledError(AyumiError):
    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__("rate_limit", message)
        self.retry_after = retry_after


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._asking: asyncio.Task[bool] | None = None

    async def create(self, tenant: str, *, rate: int, max_runs: int, workspace: Path | None) -> str:
        id = secrets.token_hex(4)
        key = f"ayumi_{id}_{secrets.token_hex(24)}"
        folder = workspace and str(workspace)
        row = {"id": id, "tenant": tenant_name(tenant), "rate": rate, "max_runs": max_runs, "workspace": folder}
        await self._database.execute(insert(ApiKey).values(digest=digest(key), **row))
        return key

    async def list(self) -> list[Json]:
        shown = ("id", "tenant", "rate", "max_runs", "workspace", "created_at", "revoked_at")
        query = select(*(getattr(ApiKey, name) for name in shown)).order_by(ApiKey.created_at, ApiKey.id)
        return [dict(row) for row in (await self._database.execute(query)).mappings()]

    async def revoke(self, id_or_key: str) -> None:
        chosen = (ApiKey.id == id_or_key) | (ApiKey.digest == digest(id_or_key))
        change = update(ApiKey).where(chosen).values(revoked_at=func.coalesce(ApiKey.revoked_at, func.now()))
        if not (await self._database.execute(change)).rowcount:
            raise AyumiError("not_found", "There is no such key. See `ayumi keys list`.")

    async def are_required(self) -> bool:
        """Revoked keys count: revoking the last one must not open the service to everyone."""
        if self._asking is None or (self._asking.done() and (self._asking.exception() or not self._asking.result())):
            self._asking = asyncio.create_task(self._exist())  # Requests that come together share one query.
        return await asyncio.shield(self._asking)

    async def _exist(self) -> bool:
        return (await self._database.execute(_ANY_KEY)).first() is not None

    async def admit(self, key: str) -> Caller:
        """One statement checks the key and counts the request, so that the limit holds across servers."""
        minute, second = divmod(int(time.time()), 60)
        row = (await self._database.execute(_ADMIT, {"given": digest(key), "now": minute})).first()
        if row is None:
            raise AyumiError("unauthorized", "Send a valid key in the Authorization header, after the word Bearer.")
        if row.requests > row.rate:
            raise ThrottledError(f"This key may make {row.rate:,} requests a minute.", 60 - second)
        return Caller(row.tenant, row.id, row.max_runs, row.workspace and Path(row.workspace))


def tenant_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise AyumiError("input_schema", "A tenant's name is up to 64 letters, digits, dots and hyphens.")
    return name


def digest(secret: str) -> str:
    """A key is long and random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
