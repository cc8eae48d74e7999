"""Help for a command that fails before the coach or the router has heard the words."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from app.platform.deps import coaching_of
from app.platform.settings import read_settings
from graphs.core.deps import Deps
from graphs.core.distress.help import add_help
from graphs.core.errors import AyumiError


@contextmanager
def helping_with(text: str) -> Iterator[None]:
    try:
        yield
    except AyumiError as error:
        asyncio.run(add_help(error, text, Deps(coaching=coaching_of(read_settings()))))
        raise
