"""How long a command takes to start, beside importing LangGraph."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.table import Row
from tests.support.programs import AYUMI


def measure():
    def seconds(*command):
        started = time.perf_counter()
        subprocess.run(
            command,
            env=os.environ | {"AYUMI_DATA_DIR": folder, "PYTHONDONTWRITEBYTECODE": ""},
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - started

    commands = [
        (sys.executable, "-c", "import langgraph.graph"),
        (AYUMI, "--help"),
        (AYUMI, "route", "型エラーを直して"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        _, *rounds = [[seconds(*command) for command in commands] for _ in range(8)]
    base, *ours = map(statistics.median, zip(*rounds, strict=True))
    for name, took, target in zip(("--help", "route"), ours, (0.5, 2), strict=True):
        yield Row(f"`ayumi {name}` / `import langgraph.graph`", f"{took:.2f} / {base:.2f} s", took / base, target)
