"""Skills in the Agent Skills format, as Agents that disclose their content only as it is needed."""

from graphs.skills.agent import load_skill

__all__ = ["load_skill"]
