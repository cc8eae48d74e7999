"""What a check found."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "warning", "mend"]
    subject: str
    text: str
    settings: dict[str, str | int] = field(default_factory=dict)
    """The variables to set, with their values."""
