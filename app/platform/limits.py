"""A run's limits on time, steps and tokens."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypedDict

from app.platform.settings import Settings
from graphs.core.errors import AyumiError
from graphs.core.record import Budget, spending


class Limits(TypedDict):
    seconds: float
    steps: float
    tokens: float


def limits_of(
    settings: Settings, *, seconds: float | None = None, steps: int | None = None, tokens: int | None = None
) -> Limits:
    """A caller may lower the operator's limits, and cannot raise them."""
    return Limits(
        seconds=min(settings.run_timeout, seconds or math.inf),
        steps=min(settings.run_max_steps, steps or math.inf),
        tokens=min(settings.run_max_tokens, tokens or math.inf),
    )


class Allowance:
    def __init__(self, limits: Limits) -> None:
        self._budget = Budget(tokens=limits["tokens"], steps=limits["steps"])
        self._deadline = time.monotonic() + limits["seconds"]

    def left(self) -> Limits:
        return Limits(seconds=self._deadline - time.monotonic(), steps=self._budget.steps, tokens=self._budget.tokens)

    @asynccontextmanager
    async def in_force(self) -> AsyncIterator[None]:
        try:
            with spending(self._budget):
                async with asyncio.timeout(self.left()["seconds"]):
                    yield
        except TimeoutError:
            raise AyumiError("limit", "The limit on time is reached. Raise it, or ask for less.") from None
