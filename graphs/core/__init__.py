"""The three ideas that every graph shares: Agent, Scope and Deps."""

from graphs.core.agent import Agent, Retry
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.events import fold
from graphs.core.scope import Scope

__all__ = ["Agent", "AyumiError", "AyumiWarning", "Deps", "Retry", "Scope", "fold"]
