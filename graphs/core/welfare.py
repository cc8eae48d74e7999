"""What the coach tells a school about a student, and what the school offers them."""

from typing import Literal, Protocol

Signal = Literal["paused", "care", "asked", "kept"]
"""The first three raise a flag. `kept` says that the student has kept the answer that was last paused."""


class Welfare(Protocol):
    """Neither method fails: help must show when all else has."""

    async def signal(self, tenant: str, session_id: str, signal: Signal) -> None:
        """For a signal that has no stored `Change` to go with."""

    async def counsellor(self, tenant: str) -> str:
        """How to reach the school's own, if it has said."""


class NoSchool:
    async def signal(self, tenant: str, session_id: str, signal: Signal) -> None:
        return None

    async def counsellor(self, tenant: str) -> str:
        return ""
