"""`load_agent`: from an agent file to an Agent."""

import copy
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

from graphs.core.agent import Agent, AgentOptions, Retry
from graphs.core.contract import Schema
from graphs.core.errors import AyumiError
from graphs.core.json_data import MAX_DEPTH
from graphs.core.scope import Json
from graphs.teams.files import scripts, spec
from graphs.teams.files.document import read_document
from graphs.teams.files.parts import ModelChoice, SchemaReader, beside, instructions
from graphs.teams.files.place import Place
from graphs.teams.files.project import FILE_NAMES, Project
from graphs.teams.functions import FunctionAgent
from graphs.teams.model_agent import MAX_TOOL_ROUNDS, ModelAgent
from graphs.teams.reflection import Reflection
from graphs.teams.supervisor import Supervisor
from graphs.teams.team import TeamAgent
from graphs.tools.builtin import builtin_tools
from graphs.tools.mcp import McpServer

YAML = (".yaml", ".yml")
JAVASCRIPT = (".js", ".mjs", ".cjs", ".ts", ".mts")


def load_agent(path: str | PathLike[str], *, agents: Mapping[str, Agent] | None = None) -> Agent:
    """Load an agent file, or the first agent of a project. `agents` are those that a file may list by name.

    Agent files are code: load only those that you would run as a script.
    """
    file = Path(path)
    try:
        if file.is_dir() or file.name in FILE_NAMES:
            project = Project.within(file if file.is_dir() else file.parent)
            if project is None or not project.agents:
                raise AyumiError("config", f"{file} has no aigne.yaml that lists agents. Name an agent file.")
            file = project.agents[0]
        elif not file.is_file():
            raise AyumiError("config", f"{file} does not exist. Name an agent file.")
        project = Project.around(file)
        loader = _Loader(
            ChainMap(cast("dict[str, Agent]", agents or {}), builtin_tools()),
            project.model if project else ModelChoice(),
        )
        skills = [loader.file(skill, Place(skill)) for skill in project.skills] if project else []
        is_skill = project and any(file.samefile(skill) for skill in project.skills)
        return (loader if is_skill else replace(loader, common_skills=skills, loaded={})).file(file, Place(file))
    except AyumiError as error:  # An unreadable or oversized file is a fault of the configuration too.
        error.kind = "config"
        raise


@dataclass(frozen=True)
class _Loader:
    named: Mapping[str, Agent]
    model: ModelChoice
    common_skills: list[Agent] = field(default_factory=list)
    chain: tuple[Path, ...] = ()
    """The files that led here."""
    depth: int = 0
    loaded: dict[tuple[Path, ModelChoice], Agent] = field(default_factory=dict)

    def file(self, file: Path, named_at: Place) -> Agent:
        real = file.resolve()
        if real in self.chain:
            cycle = " -> ".join(path.name for path in (*self.chain[self.chain.index(real) :], real))
            raise named_at.error(f"These files include each other in a cycle: {cycle}. Remove one reference.")
        if (real, self.model) not in self.loaded:
            data, place = _definition(file, named_at)
            self.loaded[real, self.model] = replace(self, chain=(*self.chain, real)).agent(data, place, file.stem)
        return self.loaded[real, self.model]

    def reference(self, data: Any, place: Place) -> Agent:
        if isinstance(data, str) and (Path(data).suffix or "/" in data):
            return self.file(beside(place, data), place)
        if isinstance(data, str):
            if data not in self.named:
                raise place.error(
                    f"There is no agent named {data}.{spec.nearest(data, self.named)} A file needs its ending."
                )
            return self.named[data]
        if "type" in spec.options_of(data, place):
            return self.agent(data, place, None)
        if "url" not in data:
            raise place.error("An inline agent needs `type`, and a reference needs `url`.")
        reference = spec.parse(spec.ReferenceSpec, data, place)
        agent = copy.copy(self.reference(reference.url, place))
        agent.default_input = agent.default_input | reference.default_input
        return agent

    def agent(self, data: Any, place: Place, name: str | None) -> Agent:
        builders: dict[str, tuple[type[spec.AgentSpec], Any]] = {
            "team": (spec.TeamSpec, _Loader.team),
            "ai": (spec.AiSpec, _Loader.ai),
            "supervisor": (spec.SupervisorSpec, _Loader.supervisor),
            "transform": (spec.TransformSpec, _Loader.transform),
            "function": (spec.FunctionSpec, _Loader.function),
            "mcp": (spec.McpSpec, _Loader.mcp),
        }
        if (kind := str(spec.options_of(data, place)["type"])) not in builders:
            raise (place / "type").error(f"The type {kind} is not supported. Use one of {', '.join(builders)}.")
        if self.depth >= MAX_DEPTH:
            raise place.error(f"Agents are nested more than {MAX_DEPTH} levels deep. Flatten them.")
        parsed = spec.parse(builders[kind][0], data, place)
        inner = replace(self, depth=self.depth + 1, model=self.model.overridden(parsed.model, place / "model"))
        agent: Agent = builders[kind][1](inner, parsed, place, _options(parsed, place, name or kind))
        return agent

    def team(self, team: spec.TeamSpec, place: Place, options: AgentOptions) -> Agent:
        skills, own = self._skills(team, place), _own(team)
        if team.reflection is not None:
            review = dict(spec.parse(spec.ReflectionSpec, team.reflection, place / "reflection"))
            review["reviewer"] = self.reference(review["reviewer"], place / "reflection" / "reviewer")
            with _blaming(place / "reflection"):
                own["reflection"] = Reflection(**review)
        if not skills:
            place.warn("The team has no members, and cannot be run. List them under skills.")
        with _blaming(place / "iterate_with_previous_output"):
            return TeamAgent(skills, **own, **options)

    def ai(self, ai: spec.AiSpec, place: Place, options: AgentOptions) -> Agent:
        return ModelAgent(
            instructions(ai.instructions, place / "instructions"),
            input_key=ai.input_key,
            skills=[*self._skills(ai, place), *self.common_skills],
            model=self.model.name,
            model_settings=dict(self.model.settings),
            tool_choice=ai.tool_choice,
            tool_calls_concurrency=ai.tool_calls_concurrency or MAX_TOOL_ROUNDS,
            catch_tools_error=ai.catch_tools_error,
            **options,
        )

    def supervisor(self, lead: spec.SupervisorSpec, place: Place, options: AgentOptions) -> Agent:
        members, texts = self._skills(lead, place), instructions(lead.instructions, place / "instructions")
        model: Json = {"model": self.model.name, "model_settings": dict(self.model.settings)}
        with _blaming(place):
            return Supervisor(members, texts, max_calls=lead.max_calls, max_tokens=lead.max_tokens, **model, **options)

    def transform(self, transform: spec.TransformSpec, place: Place, options: AgentOptions) -> Agent:
        with _blaming(place / "jsonata"):
            return scripts.TransformAgent(transform.jsonata, **options)

    def function(self, function: spec.FunctionSpec, place: Place, options: AgentOptions) -> Agent:
        source: Json
        match function.process:
            case str(body):
                scripts.describe_javascript(source := {"body": body}, place / "process")
            case {"keys": keys} if place.file.suffix.lower() in JAVASCRIPT:
                source = {"url": scripts.module_url(place.file), "keys": keys}
            case run if callable(run):
                return FunctionAgent(run, **options)
            case _:
                raise (place / "process").error("process must be the body of a JavaScript function, as text.")
        return scripts.JavaScriptAgent(source, function.timeout, **options)

    def mcp(self, server: spec.McpSpec, place: Place, options: AgentOptions) -> Agent:
        if not (server.url or server.command):
            raise place.error("An MCP server needs `url` or `command`.")
        return McpServer(
            {k: v for k, v in _own(server).items() if v is not None}, place.file.parent.resolve(), **options
        )

    def _skills(self, parsed: spec.AgentSpec, place: Place) -> list[Agent]:
        return [self.reference(skill, place / "skills" / index) for index, skill in enumerate(parsed.skills)]


def _definition(file: Path, named_at: Place) -> tuple[Any, Place]:
    if file.suffix.lower() in YAML:
        data, place = read_document(file)
        options = {"type": "ai"} | spec.options_of(data, place)
        return {"skills": options.pop("tools", None)} | options, place
    if file.suffix.lower() in JAVASCRIPT:
        return {"type": "function"} | scripts.describe_javascript(
            {"url": scripts.module_url(file)}, Place(file)
        ), Place(file)
    if file.suffix.lower() == ".py":
        return scripts.describe_python(file), Place(file)
    raise named_at.error(f"{file.name} is not an agent file. Use .yaml, .js or .py.")


def _options(parsed: spec.AgentSpec, place: Place, name: str) -> AgentOptions:
    retry, schemas = parsed.retry_on_error, {}
    if not isinstance(retry, bool):
        retry = Retry(**dict(spec.parse(spec.RetrySpec, retry, place / "retry_on_error")))
    for kind in ("input_schema", "output_schema"):
        if schema := SchemaReader().read(getattr(parsed, kind), place / kind):
            with _blaming(place / kind):
                schemas[kind] = Schema(schema, kind).definition
    return AgentOptions(
        name=parsed.name or name,
        description=parsed.description,
        examples=parsed.examples,
        reads=parsed.reads,
        output_key=parsed.output_key,
        promotes=parsed.promotes,
        drop=parsed.drop,
        default_input=parsed.default_input,
        input_schema=schemas.get("input_schema"),
        output_schema=schemas.get("output_schema"),
        include_input_in_output=parsed.include_input_in_output,
        retry_on_error=retry,
    )


def _own(parsed: spec.AgentSpec) -> Json:
    """The options that belong to the agent's type alone."""
    return {name: value for name, value in parsed if name not in spec.AgentSpec.model_fields}


@contextmanager
def _blaming(place: Place) -> Iterator[None]:
    try:
        yield
    except AyumiError as error:
        raise place.error(error.message) from None
