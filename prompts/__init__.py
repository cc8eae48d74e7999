"""Every prompt and fixed text, as data files."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parent


@cache
def read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8").strip()


@cache
def table(name: str) -> Any:
    return yaml.load(read(name), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
