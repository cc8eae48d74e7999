"""Members' names as the names of a graph's nodes."""

from collections import Counter
from collections.abc import Sequence

from langgraph.graph import END, START

from graphs.core.agent import Agent


def node_name(name: str) -> str:
    """Without the characters that LangGraph reserves."""
    return name.replace(":", "-").replace("|", "-") or "member"


def node_names(members: Sequence[Agent], taken: Sequence[str] = ()) -> list[str]:
    """Each is unique: a second `check` becomes `check-2`."""
    used = Counter([*taken, START, END])
    names = []
    for member in members:
        wanted = node_name(member.name)
        name = wanted
        while used[name]:
            used[wanted] += 1
            name = f"{wanted}-{used[wanted]}"
        used[name] += 1
        names.append(name)
    return names
