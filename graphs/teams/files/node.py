"""The one Node process that runs every JavaScript agent. It starts at first use, and again after it dies.

It is driven by threads rather than by an event loop, because agents are loaded outside a loop and run in many.
"""

import atexit
import itertools
import json
import queue
import shutil
import subprocess
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphs.core.errors import AyumiError
from graphs.core.scope import Json
from graphs.teams.sharing import FrozenDict, FrozenList

_MARK = b"\x1e"
_PING_SECONDS = 1

Listener = Callable[[Json], None]


class NodeProcess:
    def __init__(self) -> None:
        if (node := shutil.which("node")) is None:
            remedy = "Install Node.js 20.6 or later, or write the agent in Python."
            raise AyumiError("config", f"A JavaScript agent needs the `node` command, which is not on PATH. {remedy}")
        command = [node, "--no-warnings", str(Path(__file__).with_name("worker.mjs"))]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._listeners: dict[int, Listener] = {}
        self._numbers, self._lock, self.alive = itertools.count(), threading.Lock(), True
        self._shared: dict[int, tuple[int, int]] = {}
        """For each frozen value that Node has, by its `id`: its number there, and how many revisions were sent."""
        self._released: list[int] = []
        for job in (self._write, self._read):
            threading.Thread(target=job, daemon=True).start()
        atexit.register(self._process.kill)

    def send(self, request: Json, listener: Listener) -> int:
        """The listener gets any `chunk`s, then a `result` or an `error`, on another thread."""
        with self._lock:
            number = next(self._numbers)
            if "input" in request:
                request = request | self._packed(request["input"])
            self._listeners[number] = listener
            self._outbox.put(_line(request | {"id": number}))
        if not self.alive:
            self._fail_all()
        return number

    def ask(self, request: Json, seconds: float) -> Json | None:
        """Send, and block until the reply. With none in time, a script is stuck in a loop: stop the process."""
        replies: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self.send(request, replies.put)
        try:
            return replies.get(timeout=seconds)
        except queue.Empty:
            self.alive = False
            self._process.kill()
            return None

    def cancel(self, number: int) -> None:
        if self._listeners.pop(number, None):
            self._outbox.put(_line({"action": "cancel", "id": number}))

    def stop_if_stuck(self) -> None:
        self.ask({"action": "ping"}, _PING_SECONDS)

    def _packed(self, input: Json) -> Json:
        """The input, with each frozen value by number. Sending a whole list with each item would be quadratic."""
        frozen = {name: value for name, value in input.items() if isinstance(value, FrozenDict | FrozenList)}
        plain = {name: None if name in frozen else value for name, value in input.items()}
        # Fail on what is not JSON now, before anything is counted as sent.
        _line({"input": plain, "fresh": [value for value in frozen.values() if id(value) not in self._shared]})
        refs, fresh, revisions = {}, [], []
        for name, value in frozen.items():
            revised = getattr(value, "revised", 0)
            if id(value) not in self._shared:
                self._shared[id(value)] = next(self._numbers), revised
                fresh.append((self._shared[id(value)][0], value))
                weakref.finalize(value, self._release, id(value))
            refs[name], sent = self._shared[id(value)]
            revisions += [(refs[name], index, value[index]) for index in range(sent, revised)]  # type: ignore[index]
            self._shared[id(value)] = refs[name], revised
        released = [self._released.pop() for _ in range(len(self._released))]
        return {"input": plain, "refs": refs, "fresh": fresh, "revisions": revisions, "released": released}

    def _release(self, identity: int) -> None:
        self._released.append(self._shared.pop(identity)[0])

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            for line in iter(self._outbox.get, None):
                pipe.write(line)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                if line.startswith(_MARK):
                    message = json.loads(line[1:])
                    find = self._listeners.get if "chunk" in message else self._listeners.pop
                    _tell(find(message["id"], None), message)
        self.alive = False
        self._outbox.put(None)
        self._process.wait()
        self._fail_all()

    def _fail_all(self) -> None:
        for number in list(self._listeners):
            _tell(
                self._listeners.pop(number, None), {"error": "Node stopped: a script exited, crashed or never yielded."}
            )


_current: list[NodeProcess] = []
_starting = threading.Lock()


def node_process() -> NodeProcess:
    with _starting:
        if not (_current and _current[0].alive):
            _current[:] = [NodeProcess()]
        return _current[0]


def _tell(listener: Listener | None, message: Json) -> None:
    if listener:
        with suppress(RuntimeError):  # The caller's event loop has closed.
            listener(message)


def _line(message: Any) -> bytes:
    return json.dumps(message, allow_nan=False).encode() + b"\n"
