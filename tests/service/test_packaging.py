"""The image's steps, run natively: no Docker engine is needed."""

import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
import yaml

from tests.support.jobs import Job
from tests.support.programs import AYUMI, ROOT, free_port
from tests.support.students import WORKSHEET, Visit

DOCKERFILE = (ROOT / "Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@pytest.fixture
def installed(tmp_path):
    """A wheel built from just the files that the Dockerfile copies, and unpacked outside the checkout."""
    source = tmp_path / "source"
    source.mkdir()
    for name in " ".join(re.findall(r"^COPY (.*) \S+$", DOCKERFILE, re.MULTILINE)).split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path / "site", source], check=True)
    return tmp_path / "site"


def test_the_container_is_not_root_and_is_published_on_loopback_alone():
    assert int(re.search(r"^USER (\d+)$", DOCKERFILE, re.MULTILINE)[1]) > 0
    assert SERVICES["ayumi"]["ports"] == ["127.0.0.1:8000:8000"]
    assert "ports" not in SERVICES["postgres"]


async def test_the_composed_commands_serve_the_installed_wheel(installed, postgres, serve, tmp_path):
    port = str(free_port())
    env = dict(pair.split("=") for pair in re.search(r"^ENV (.*)$", DOCKERFILE, re.MULTILINE)[1].split()) | {
        "AYUMI_DATA_DIR": str(tmp_path),
        "AYUMI_DATABASE_URL": postgres.new_database(),
        "PGPORT": str(postgres.port),
        "PYTHONPATH": str(installed),
        "PATH": os.pathsep.join(map(str, [installed / "bin", postgres.bin, AYUMI.parent])),
    }

    def run(command):
        command = [part.replace("8000", port) for part in command]
        return subprocess.run(command, env=env, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    assert str(installed) in run(["python", "-c", "import prompts; print(prompts.ROOT)"])
    server, _ = [
        serve(env=env, command=[part.replace("8000", port) for part in SERVICES[name]["command"]], cwd=tmp_path)
        for name in ("ayumi", "worker")
    ]
    async with httpx.AsyncClient(base_url=server.url) as http:
        visit = await Visit.begin(http)
        await visit.fill(*WORKSHEET["FUTURE"])
        assert WORKSHEET["FUTURE"][0] in await visit.report("html")
        for path in ("/", f"/s/{visit.id}", "/help", "/static/chat.js"):
            assert (await http.get(path)).status_code == 200
        routed = await Job.submit(http, "router", {"message": "自己分析を手伝って"})
        assert (await routed.until("succeeded"))["output"]["agents"] == ["self-analysis"]
    for name in ("postgres", "ayumi"):
        run(SERVICES[name]["healthcheck"]["test"][1:])
