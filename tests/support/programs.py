"""The real programs that tests run: Postgres, and Ayumi itself."""

import atexit
import multiprocessing
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
AYUMI = Path(sys.executable).with_name("ayumi")

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["app.api.server", "app.cli.running", "graphs.self_analysis", "langchain_openai", "pytest"]
)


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
    """Run the command in a process of its own, forked from one that has done the slow imports."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("in", "out", "err")]
        files[0].write_text(input or "", encoding="utf-8")
        process = _FORKS.Process(target=_command, args=([*map(str, arguments)], os.environ | (env or {}), cwd, files))
        process.start()
        process.join(120)
        process.kill()
        output = [file.read_text(encoding="utf-8") for file in files[1:]]
    return subprocess.CompletedProcess(arguments, process.exitcode, *output)


def _command(arguments, env, cwd, files, program=None):
    from app.cli import main

    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd or ".")
    for number, file in enumerate(files):
        os.dup2(os.open(file, os.O_RDWR | os.O_CREAT | os.O_APPEND), number)
    if program:
        os.execvp(program[0], program)
    sys.stdin, sys.argv = os.fdopen(0, encoding="utf-8"), ["ayumi", *arguments]
    try:
        main()
    finally:
        atexit._run_exitfuncs()


class Postgres:
    def __init__(self, durable=False):
        self.fsync = "on" if durable else "off"
        self.bin = require("pg_ctl", beside=sorted(Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="ayumi-postgres-")), free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-D", "data", "-U", "ayumi", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={self.fsync}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def crash(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "ayumi", name)
        return f"postgresql://ayumi@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self.bin / program, *arguments], cwd=self.folder, user=self.user, check=True, capture_output=True
        )


class Service:
    """A command that keeps running, such as `serve` or `worker`. One given as `command` starts from scratch."""

    def __init__(self, arguments, env, command=None, cwd=None):
        self._folder = tempfile.TemporaryDirectory()
        self._log, env = Path(self._folder.name, "log"), os.environ | env | {"PYTHONUNBUFFERED": "1"}
        self._log.touch()
        self.process = _FORKS.Process(
            target=_command, args=(arguments, env, cwd, [os.devnull, self._log, self._log], command)
        )
        self.process.daemon = True  # Or a script that fails would wait for it at exit.
        self.process.start()

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    def ready(self):
        while not (line := re.search(r"Ayumi is .*\n", self.output)):
            assert self.process.is_alive(), self.output
            time.sleep(0.02)
        return line[0]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.ready().rpartition(':')[2].strip()}"

    def signal(self, number):
        os.kill(self.process.pid, number)

    def kill(self):
        """Returns what it printed."""
        self.process.kill()
        self.process.join()
        return self.output
