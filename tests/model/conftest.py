import pytest

from app.platform.models import configured_model
from app.platform.settings import Settings
from graphs.core import Agent, Deps
from graphs.skills import load_skill
from graphs.teams import ModelAgent, Supervisor
from tests.support.streams import streamed

both_ways = pytest.mark.parametrize("run", [Agent.ainvoke, streamed], ids=["whole", "streamed"])


def shelf(_):
    "Count the loaves."
    return {"text": "12 loaves"}


@pytest.fixture
def declared(model):
    """Deps for the scripted server, under more settings."""
    return lambda **settings: Deps(model=configured_model(Settings(**settings)))


@pytest.fixture(params=["model agent", "supervisor", "skill"])
def worker(request, write):
    """Each kind of agent that calls tools."""
    if request.param == "skill":
        return load_skill(write({"baker/SKILL.md": "---\ndescription: Counts.\n---\nCount the loaves."}))
    return Supervisor([shelf]) if request.param == "supervisor" else ModelAgent("Count.", skills=[shelf])
