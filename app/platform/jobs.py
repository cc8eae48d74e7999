"""Work that a feature has the workers do, besides runs. DBOS keeps it through restarts, and may do it twice."""

from collections.abc import Awaitable
from typing import Protocol

from sqlalchemy.ext.asyncio import AsyncConnection

from graphs.core.scope import Json


class PutJob(Protocol):
    def __call__(self, connection: AsyncConnection, name: str, id: str, job: Json, delay: float = 0) -> Awaitable[None]:
        """Queue a job for the `Duty` of that name, if the transaction commits. An id that is in use queues nothing."""


class Duty(Protocol):
    @property
    def name(self) -> str: ...

    async def look_for_jobs(self) -> None:
        """Every worker calls this once a second."""

    async def do(self, job: Json) -> None: ...
