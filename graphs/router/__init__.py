"""The router: it picks an agent or a plan for a request, says why, and runs it."""

from graphs.router.agent import Router
from graphs.router.decision import Decision

__all__ = ["Decision", "Router"]
