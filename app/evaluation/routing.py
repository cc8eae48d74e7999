"""The router's decisions against a labelled file."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.platform.terminal.files import read_rows
from graphs.catalog import Catalog
from graphs.core.errors import AyumiError
from graphs.core.scope import Json
from graphs.router.intents import NONE

_LABELS = 'a line needs either "agent" (a name, "none" or null; "also_ok" may list others) or "agents" (a list).'


class _Labels(BaseModel):
    agent: str | None = None
    also_ok: list[str | None] = []
    agents: list[str] = []


async def score_routing(file: Path, catalog: Catalog) -> Json:
    """How many single requests and plans were routed as labelled, and the lines that were not."""
    score: Json = {"requests": {"right": 0, "of": 0}, "plans": {"right": 0, "of": 0}, "misses": []}
    for number, row in read_rows(file):
        try:
            accepted, decision = _accepted(row, catalog), await catalog.router.route(row["text"])
        except AyumiError as error:
            raise AyumiError(error.kind, f"{file}:{number}: {error.message}") from None
        if "agents" in row:
            tally, chosen = score["plans"], [step["agent"] for step in decision["plan"]] or [NONE]
        else:
            tally, chosen = score["requests"], [decision["agent"] or NONE]
        tally["of"] += 1
        if chosen in accepted:
            tally["right"] += 1
        else:
            score["misses"].append({"line": number, "expected": accepted[0], "chosen": chosen})
    if not score["requests"]["of"] + score["plans"]["of"]:
        raise AyumiError("input_schema", f"{file} has no requests.")
    return score


def _accepted(row: Json, catalog: Catalog) -> list[list[str]]:
    """Every sequence of agents that counts as right."""
    try:
        labels = _Labels.model_validate(row)
    except ValidationError:
        raise AyumiError("input_schema", _LABELS) from None
    if ("agent" in row) == ("agents" in row):
        raise AyumiError("input_schema", _LABELS)
    accepted = [labels.agents] if labels.agents else [[name or NONE] for name in (labels.agent, *labels.also_ok)]
    if unknown := {name for names in accepted for name in names} - {NONE, *catalog}:
        raise AyumiError("not_found", f"There is no agent named {min(unknown)!r}. See `ayumi agents`.")
    return accepted
