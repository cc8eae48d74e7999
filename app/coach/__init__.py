"""Students' sessions with the coach: their store, routes, pages, reports and commands."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.coach.orchestrator import SelfAnalysisOrchestrator

__all__ = ["SelfAnalysisOrchestrator"]


def __getattr__(name: str) -> object:
    """Every `ayumi` command imports this package, and most have no use for the coach, which is slow to import."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from app.coach import orchestrator

    return getattr(orchestrator, name)
