"""The real programs that tests run: Postgres, and Ayumi itself."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
AYUMI = Path(sys.executable).with_name("ayumi")


def require(*names, beside=()):
    """The path of a program. Without it the test is skipped, except in CI, where it fails."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, beside)])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return Path(found)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def ayumi(*arguments, input=None, env=None, cwd=None):
    command, env = [AYUMI, *map(str, arguments)], os.environ | (env or {})
    return subprocess.run(command, input=input, env=env, cwd=cwd, capture_output=True, text=True, timeout=120)


class Postgres:
    def __init__(self):
        self.bin = require("pg_ctl", beside=sorted(Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="ayumi-postgres-")), free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-D", "data", "-U", "ayumi", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def crash(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "ayumi", name)
        return f"postgresql://ayumi@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self.bin / program, *arguments], cwd=self.folder, user=self.user, check=True, capture_output=True
        )


class Server:
    """`ayumi serve` in a process of its own."""

    def __init__(self, env, command=(AYUMI, "serve", "--port", "0"), cwd=None):
        self.process = subprocess.Popen(
            command, env=os.environ | env, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self._url = self.output = None

    @property
    def url(self):
        """Waits until the server listens."""
        if self._url is None:
            line = self.process.stdout.readline()
            port = re.search(r"http://\S+:(\d+)", line)
            assert port, line + self.kill()
            self._url = f"http://127.0.0.1:{port[1]}"
        return self._url

    def kill(self):
        """Returns what it printed."""
        if self.output is None:
            self.process.kill()
            self.output = self.process.communicate()[0]
        return self.output
