"""A skill as an Agent. Its prompt is built from the scope, which holds no more of the skill than is in use.

Level 1, `metadata.<id>`, stays. Level 2, `content.<id>`, is the body, and level 3, `resources.<id>`, the latest pages.
"""

import re
from functools import cached_property
from os import PathLike
from pathlib import Path

from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.graph import END, START
from langgraph.types import Overwrite
from pydantic import BaseModel, PositiveInt, ValidationError

import prompts
from graphs.core.artifacts import MemoryArtifacts
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.llm import Exchange, ask_model
from graphs.core.masking import PERSONAL, mask_all
from graphs.core.record import Call, collecting, recording
from graphs.core.scope import Json
from graphs.core.text import as_text, clean
from graphs.skills.manifest import Manifest, manifest_in, read_manifest
from graphs.skills.resources import Resources
from graphs.teams.delegation import Action, actions_in, tool_schema, transcript
from graphs.teams.graph_agent import GraphAgent
from graphs.teams.state import Node, TeamGraph, TeamState, Update, compiled, new_graph
from graphs.teams.templates import Template

MAX_ACTIONS = 30
PAGES_KEPT = 3

_DONE, _PENDING = "skill.done", "skill.pending"
_INPUT = {"type": "object", "properties": {"message": {"type": "string"}}, "required": ["message"]}


class _Read(BaseModel):
    path: str
    page: PositiveInt = 1


class _Run(BaseModel):
    path: str
    arguments: list[str] = []


class _Write(BaseModel):
    path: str
    content: str


_TOOLS: dict[str, type[_Read | _Run | _Write]] = {"read_resource": _Read, "run_script": _Run, "write_file": _Write}


def load_skill(path: str | PathLike[str], *, library: Path | None = None) -> "SkillAgent":
    """Load a folder with a SKILL.md. It may read files in `library`, by default only its own."""
    file = Path(path) if Path(path).is_file() else manifest_in(Path(path))
    if file is None:
        raise AyumiError("config", f"{path} has no SKILL.md.")
    return SkillAgent(read_manifest(file.absolute()), library or file.absolute().parent)


class SkillAgent(GraphAgent):
    """Takes `{message}`, and gives `{message, request, artifacts}`."""

    kind = "agent"
    may_wait = True

    def __init__(self, manifest: Manifest, library: Path) -> None:
        # A request is like one part of a description, and hardly ever like the whole of it.
        parts = [part for part in re.split(r"[。;]|\.\s|,\s(?:or|and)\s", manifest.description) if len(part) > 8]
        super().__init__(name=manifest.name, description=manifest.description, examples=parts, input_schema=_INPUT)
        self.manifest, self._library = manifest, library
        self._content, self._pages = f"content.{self.name}", f"resources.{self.name}"

    def summary(self, output: Json) -> str:
        return str(output["message"]) + "".join(f"\n[File: {name}]" for name in output["artifacts"])

    async def _disclose(self, state: TeamState, frame: Frame) -> Update:
        frame.deps.require_model("A skill")
        with recording("load_skill", "tool") as call:
            content = {"body": self.manifest.body, "files": self._resources(frame).names()}
            content["self_analysis"] = await self._self_analysis(state["values"], frame.deps)
            call["details"], call["writes"] = {"skill": self.name, "level": 2}, [self._content]
        metadata = {f"metadata.{self.name}": {"name": self.name, "description": self.description}}
        return {
            "values": metadata | {self._content: content, self._pages: {}, _DONE: [], _PENDING: []},
            "record": [call],
        }

    async def _think(self, state: TeamState, frame: Frame) -> Update:
        values, texts = state["values"], prompts.table("skill.yaml")
        made, request = [*await self._resources(frame).artifacts.load()], values.get("request", values["message"])
        shown = {"name": self.name, "artifacts": made, "request": request != values["message"] and request}
        done = [
            (step, step["result"] or values[self._pages].get(step["page"], texts["released"])) for step in values[_DONE]
        ]
        system = SystemMessage(self._template.render(values[self._content] | shown))
        left = MAX_ACTIONS - len(done)
        tools = [tool_schema(name, texts["tools"][name], shape.model_json_schema()) for name, shape in _TOOLS.items()]
        with collecting() as record:
            messages = [system, HumanMessage(values["message"]), *transcript(done)]
            reply = await ask_model(messages, Exchange(deps=frame.deps, tools=tools if left else ()))
        if actions := actions_in(reply)[:left]:
            return {"values": {_PENDING: actions}, "record": record}
        return {"output": {"message": str(reply.text), "request": request, "artifacts": made}, "record": record}

    async def _act(self, state: TeamState, frame: Frame) -> Update:
        values = state["values"]
        (action, *pending), pages, step = values[_PENDING], values[self._pages], {"page": "", "result": ""}
        try:
            with collecting() as record, recording(action["tool"], "tool") as call:
                call["details"] = {"skill": self.name}
                step["result"] = await self._perform(action, self._resources(frame), call)
                if frame.deps.trace_content:
                    call["content"] = {"input": action["arguments"], "output": step["result"]}
        except AyumiError as error:
            if error.kind == "limit":
                raise
            step["result"] = f"Failed: {error.message}"
        else:
            if action["tool"] == "read_resource":
                call["writes"], page = [self._pages], f"{len(values[_DONE])} {action['arguments']['path']}"
                pages, step = dict([*pages.items(), (page, step["result"])][-PAGES_KEPT:]), {"page": page, "result": ""}
        return {
            "values": {self._pages: pages, _DONE: [*values[_DONE], action | step], _PENDING: pending},
            "record": record,
        }

    async def _release(self, state: TeamState, frame: Frame) -> Update:
        used = (self._content, self._pages, _DONE, _PENDING)
        return {"values": Overwrite({key: value for key, value in state["values"].items() if key not in used})}

    @cached_property
    def graph(self) -> TeamGraph:
        def onward(state: TeamState) -> str:
            return "release" if "output" in state else "act" if state["values"][_PENDING] else "think"

        steps = {"disclose": self._disclose, "think": self._think, "act": self._act, "release": self._release}
        nodes = [Node(name, step) for name, step in steps.items()]
        graph = new_graph(nodes).add_edge(START, "disclose").add_edge("disclose", "think").add_edge("release", END)
        graph.add_conditional_edges("think", onward, ["act", "release"])
        graph.add_conditional_edges("act", onward, ["act", "think"])
        return compiled(graph, nodes, self.name)

    @staticmethod
    async def _perform(action: Action, resources: Resources, call: Call) -> str:
        try:
            given = _TOOLS[action["tool"]].model_validate(action["arguments"])
        except (KeyError, ValidationError):
            raise AyumiError("input_schema", "No tool has that name and those arguments.") from None
        if isinstance(given, _Write):
            return await resources.write(given.path, given.content)
        call["details"] |= {"level": 3, "resource": given.path}
        if isinstance(given, _Run):
            return await resources.run(given.path, given.arguments)
        return resources.page(given.path, given.page)

    async def _self_analysis(self, values: Json, deps: Deps) -> str:
        """The cards of the session in the scope, for a skill whose metadata asks for them."""
        metadata, session_id = self.manifest.fields.get("metadata"), values.get("session_id")
        if not (isinstance(metadata, dict) and metadata.get("reads") == "self-analysis" and session_id):
            return ""
        if (session := await deps.sessions.load(deps.tenant, clean(str(session_id)))) is None:
            raise AyumiError("not_found", "There is no session with that session_id.")
        cards = {
            step: {k: v for k, v in card["chat"].items() if k != "question"} for step, card in session.steps.items()
        }
        return as_text({"today": deps.today(), **mask_all(cards, only=PERSONAL)})

    def _resources(self, frame: Frame) -> Resources:
        return Resources(
            self.manifest.file.parent, self._library, frame.deps, frame.deps.artifacts or MemoryArtifacts()
        )

    @cached_property
    def _template(self) -> Template:
        return Template(prompts.table("skill.yaml")["instructions"])
