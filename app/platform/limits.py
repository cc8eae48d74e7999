"""A run's limits on time, steps and tokens."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.platform.settings import Settings
from graphs.core.errors import AyumiError
from graphs.core.record import Budget, spending
from graphs.core.scope import Json


def limits_of(settings: Settings, asked: Json | None = None) -> Json:
    """A caller may lower the operator's limits, and cannot raise them."""
    most = {"seconds": settings.run_timeout, "steps": settings.run_max_steps, "tokens": settings.run_max_tokens}
    return {name: min(value, (asked or {}).get(name) or value) for name, value in most.items()}


class Allowance:
    def __init__(self, limits: Json) -> None:
        self._budget = Budget(tokens=limits["tokens"], steps=limits["steps"])
        self._deadline = time.monotonic() + limits["seconds"]

    def left(self) -> Json:
        return {
            "seconds": self._deadline - time.monotonic(),
            "steps": self._budget.steps,
            "tokens": self._budget.tokens,
        }

    @asynccontextmanager
    async def in_force(self) -> AsyncIterator[None]:
        try:
            with spending(self._budget):
                async with asyncio.timeout(self.left()["seconds"]):
                    yield
        except TimeoutError:
            raise AyumiError("limit", "The limit on time is reached. Raise it, or ask for less.") from None
