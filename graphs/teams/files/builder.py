"""From the options in a file to an Agent, with the agents that it refers to."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from graphs.core.agent import Agent, AgentOptions
from graphs.core.contract import Schema
from graphs.core.json_data import MAX_DEPTH
from graphs.core.retry import Retry
from graphs.core.scope import Json
from graphs.teams.files import scripts, spec
from graphs.teams.files.document import read_document
from graphs.teams.files.model_choice import ModelChoice
from graphs.teams.files.parts import SchemaReader, beside, instructions
from graphs.teams.files.place import Place
from graphs.teams.functions import FunctionAgent
from graphs.teams.model_agent import MAX_TOOL_ROUNDS, ModelAgent
from graphs.teams.reflection import Reflection
from graphs.teams.supervisor import Supervisor
from graphs.teams.team import TeamAgent
from graphs.tools.mcp import LocalServer, McpServer, RemoteServer

YAML = (".yaml", ".yml")
JAVASCRIPT = (".js", ".mjs", ".cjs", ".ts", ".mts")


@dataclass(frozen=True)
class Builder:
    """What a file inherits from the files that led to it, and a method for each type of agent."""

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
        if isinstance(data, str):
            return self._file_or_name(data, place)
        if "type" in spec.options_of(data, place):
            return self.agent(data, place, None)
        if "url" not in data:
            raise place.error("An inline agent needs `type`, and a reference needs `url`.")
        reference = spec.parse(spec.ReferenceSpec, data, place)
        agent = copy.copy(self.reference(reference.url, place))
        agent.default_input = agent.default_input | reference.default_input
        return agent

    def agent(self, data: Any, place: Place, name: str | None) -> Agent:
        builders: dict[str, tuple[type[spec.AgentSpec], Callable[..., Agent]]] = {
            "team": (spec.TeamSpec, Builder.team),
            "ai": (spec.AiSpec, Builder.ai),
            "supervisor": (spec.SupervisorSpec, Builder.supervisor),
            "transform": (spec.TransformSpec, Builder.transform),
            "function": (spec.FunctionSpec, Builder.function),
            "mcp": (spec.McpSpec, Builder.mcp),
        }
        kind = str(spec.options_of(data, place)["type"])
        if kind not in builders:
            raise (place / "type").error(f"The type {kind} is not supported. Use one of {', '.join(builders)}.")
        if self.depth >= MAX_DEPTH:
            raise place.error(f"Agents are nested more than {MAX_DEPTH} levels deep. Flatten them.")
        spec_type, build = builders[kind]
        parsed = spec.parse(spec_type, data, place)
        inner = replace(self, depth=self.depth + 1, model=self.model.overridden(parsed.model, place / "model"))
        return build(inner, parsed, place, _options(parsed, place, name or kind))

    def team(self, team: spec.TeamSpec, place: Place, options: AgentOptions) -> Agent:
        skills = self._skills(team, place)
        own = {name: value for name, value in team if name not in spec.AgentSpec.model_fields}
        if team.reflection is not None:
            review = dict(spec.parse(spec.ReflectionSpec, team.reflection, place / "reflection"))
            review["reviewer"] = self.reference(review["reviewer"], place / "reflection" / "reviewer")
            with (place / "reflection").blamed():
                own["reflection"] = Reflection(**review)
        if not skills:
            place.warn("The team has no members, and cannot be run. List them under skills.")
        with (place / "iterate_with_previous_output").blamed():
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
        members = self._skills(lead, place)
        texts = instructions(lead.instructions, place / "instructions")
        with place.blamed():
            return Supervisor(
                members,
                texts,
                max_calls=lead.max_calls,
                max_tokens=lead.max_tokens,
                model=self.model.name,
                model_settings=dict(self.model.settings),
                **options,
            )

    def transform(self, transform: spec.TransformSpec, place: Place, options: AgentOptions) -> Agent:
        with (place / "jsonata").blamed():
            return scripts.TransformAgent(transform.jsonata, **options)

    def function(self, function: spec.FunctionSpec, place: Place, options: AgentOptions) -> Agent:
        match function.process:
            case str(body):
                source = scripts.Source(body=body)
                scripts.describe_javascript(source, place / "process")  # Finds a syntax error now.
            case {"keys": keys} if place.file.suffix.lower() in JAVASCRIPT:
                source = scripts.Source(url=scripts.module_url(place.file), keys=keys)
            case run if callable(run):
                return FunctionAgent(run, **options)
            case _:
                raise (place / "process").error("process must be the body of a JavaScript function, as text.")
        return scripts.JavaScriptAgent(source, function.timeout, **options)

    def mcp(self, server: spec.McpSpec, place: Place, options: AgentOptions) -> Agent:
        if server.url:
            return McpServer(RemoteServer(server.url, server.transport), **options)
        if server.command:
            folder = place.file.parent.resolve()
            return McpServer(LocalServer(server.command, server.args, folder, server.env), **options)
        raise place.error("An MCP server needs `url` or `command`.")

    def _file_or_name(self, text: str, place: Place) -> Agent:
        is_path = Path(text).suffix or "/" in text
        if is_path:
            return self.file(beside(place, text), place)
        if text not in self.named:
            hint = spec.nearest(text, self.named)
            raise place.error(f"There is no agent named {text}.{hint} A file needs its ending.")
        return self.named[text]

    def _skills(self, parsed: spec.AgentSpec, place: Place) -> list[Agent]:
        return [self.reference(skill, place / "skills" / index) for index, skill in enumerate(parsed.skills)]


def _definition(file: Path, named_at: Place) -> tuple[Any, Place]:
    if file.suffix.lower() in YAML:
        data, place = read_document(file)
        options = {"type": "ai"} | spec.options_of(data, place)
        return {"skills": options.pop("tools", None)} | options, place
    if file.suffix.lower() in JAVASCRIPT:
        scripts.warn_unless_utf_8(file)
        exported = scripts.describe_javascript(scripts.Source(url=scripts.module_url(file)), Place(file))
        return {"type": "function"} | exported, Place(file)
    if file.suffix.lower() == ".py":
        return scripts.describe_python(file), Place(file)
    raise named_at.error(f"{file.name} is not an agent file. Use .yaml, .js or .py.")


def _options(parsed: spec.AgentSpec, place: Place, name: str) -> AgentOptions:
    retry = parsed.retry_on_error
    if not isinstance(retry, bool):
        retry = Retry(**dict(spec.parse(spec.RetrySpec, retry, place / "retry_on_error")))
    return AgentOptions(
        name=parsed.name or name,
        description=parsed.description,
        examples=parsed.examples,
        reads=parsed.reads,
        output_key=parsed.output_key,
        promotes=parsed.promotes,
        drop=parsed.drop,
        default_input=parsed.default_input,
        input_schema=_schema(parsed.input_schema, "input_schema", place),
        output_schema=_schema(parsed.output_schema, "output_schema", place),
        include_input_in_output=parsed.include_input_in_output,
        retry_on_error=retry,
    )


def _schema(data: Any, kind: Literal["input_schema", "output_schema"], place: Place) -> Json | None:
    schema = SchemaReader().read(data, place / kind)
    if schema is None:
        return None
    with (place / kind).blamed():
        return Schema(schema, kind).definition
