"""Telling a process's parts that it is to stop."""

import asyncio
import signal


class Stopping(asyncio.Event):
    def set_on_signal(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self.set)
