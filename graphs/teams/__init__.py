"""Teams of agents, composed in Python or loaded from agent files."""

from graphs.teams.files.loader import load_agent
from graphs.teams.functions import FunctionAgent
from graphs.teams.model_agent import ModelAgent
from graphs.teams.modes import ProcessMode
from graphs.teams.reflection import Reflection
from graphs.teams.supervisor import Supervisor
from graphs.teams.team import TeamAgent

__all__ = ["FunctionAgent", "ModelAgent", "ProcessMode", "Reflection", "Supervisor", "TeamAgent", "load_agent"]
