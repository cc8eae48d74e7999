"""Reading what a person types while the event loop is running."""

import os
import signal
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


@contextmanager
def interruptible() -> Iterator[None]:
    """asyncio's own handler would put off Ctrl-C until the line has been entered."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def keyboard() -> Iterator[TextIO]:
    """The terminal, even if the request was piped in, and without what was typed before the diff was shown."""
    if not sys.stderr.isatty():
        yield sys.stdin
        return
    with Path(os.ttyname(sys.stderr.fileno())).open(encoding="utf-8", errors="replace") as terminal:
        termios.tcflush(terminal, termios.TCIFLUSH)
        yield terminal
