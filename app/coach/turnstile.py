"""Lets a burst of turns reach the model one after another.

Left alone, forty turns share the processor evenly, so all forty model calls leave late and come back together, to
share it again. In a line, the first answers are being checked while the model still works on the last.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

AT_ONCE = 5
PATIENCE_SECONDS = 2
"""After this a turn goes ahead anyway, so that a slow database does not hold up a whole line."""


class Turnstile:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Gives the function with which to leave early, when the model is called."""
        held = False
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                held = await self._places.acquire()

        async def leave() -> None:
            nonlocal held
            if held:
                held = False
                self._places.release()

        try:
            yield leave
        finally:
            await leave()
