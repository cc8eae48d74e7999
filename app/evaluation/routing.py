"""The router's decisions against a labelled file."""

from pathlib import Path
from typing import TypedDict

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


class Tally(TypedDict):
    right: int
    of: int


class Miss(TypedDict):
    line: int
    expected: list[str]
    chosen: list[str]


class RoutingScore(TypedDict):
    requests: Tally
    plans: Tally
    misses: list[Miss]


async def score_routing(file: Path, catalog: Catalog) -> RoutingScore:
    """How many single requests and plans were routed as labelled, and the lines that were not."""
    requests = Tally(right=0, of=0)
    plans = Tally(right=0, of=0)
    misses = []
    for number, row in read_rows(file):
        try:
            accepted = _accepted(row, catalog)
            decision = await catalog.router.route(row["text"])
        except AyumiError as error:
            raise AyumiError(error.kind, f"{file}:{number}: {error.message}") from None
        if "agents" in row:
            tally = plans
            chosen = [step["agent"] or NONE for step in decision["plan"]] or [NONE]
        else:
            tally = requests
            chosen = [decision["agent"] or NONE]
        tally["of"] += 1
        if chosen in accepted:
            tally["right"] += 1
        else:
            misses.append(Miss(line=number, expected=accepted[0], chosen=chosen))
    if requests["of"] + plans["of"] == 0:
        raise AyumiError("input_schema", f"{file} has no requests.")
    return RoutingScore(requests=requests, plans=plans, misses=misses)


def _accepted(row: Json, catalog: Catalog) -> list[list[str]]:
    """Every sequence of agents that counts as right."""
    try:
        labels = _Labels.model_validate(row)
    except ValidationError:
        raise AyumiError("input_schema", _LABELS) from None
    if ("agent" in row) == ("agents" in row):
        raise AyumiError("input_schema", _LABELS)
    accepted = [labels.agents] if labels.agents else [[name or NONE] for name in (labels.agent, *labels.also_ok)]
    unknown = {name for names in accepted for name in names} - {NONE, *catalog}
    if unknown:
        raise AyumiError("not_found", f"There is no agent named {min(unknown)!r}. See `ayumi agents`.")
    return accepted
