"""Noticing a misspelt setting, which would otherwise do nothing in silence."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from app.doctor.findings import Finding
from app.platform.settings import Settings


def check_variables() -> Iterator[Finding]:
    known = [f"AYUMI_{name.upper()}" for name, field in Settings.model_fields.items() if not field.validation_alias]
    for name in sorted(os.environ):
        if name.startswith("AYUMI_") and name not in known:
            nearest = "".join(f" Did you mean {match}?" for match in get_close_matches(name, known, n=1))
            yield Finding("warning", "Settings", f"{name} is not a setting.{nearest}")
