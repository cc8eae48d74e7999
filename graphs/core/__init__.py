"""The three ideas that every graph shares: Agent, Scope and Deps."""

from graphs.core.agent import Agent
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.scope import Scope

__all__ = ["Agent", "AyumiError", "Deps", "Scope"]
