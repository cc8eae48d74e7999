"""A supervisor: a model decides which members to call, and each works in a child scope."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Unpack

from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage
from langgraph.graph import END, START

import prompts
from graphs.core.agent import Agent, AgentOptions
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.llm import Exchange, ask_model
from graphs.core.record import Budget, BudgetSpentError, collecting, spending, tokens
from graphs.core.scope import Json
from graphs.core.text import as_text, bounded
from graphs.teams.delegation import actions_in, tool_names, tool_schema, transcript
from graphs.teams.functions import Member, as_agent
from graphs.teams.graph_agent import GraphAgent
from graphs.teams.modes import node_names
from graphs.teams.state import Node, TeamGraph, TeamState, Update, compiled, new_graph
from graphs.teams.templates import Template

MAX_SUMMARY_LENGTH = 2_000
MAX_CALLS = 1_000

_CALLS, _PENDING, _PROMOTED = "supervisor.calls", "supervisor.pending", "supervisor.promoted"
_BOOKKEEPING = ("supervisor.", "metadata.")


class Supervisor(GraphAgent):
    """Takes `{message}`, and gives the model's answer as `message`, with the keys that its members promoted."""

    kind = "agent"

    def __init__(
        self,
        skills: Sequence[Member],
        instructions: str | Sequence[tuple[str, Template]] = (),
        *,
        max_calls: int = 10,
        max_tokens: int | None = None,
        model: str | None = None,
        model_settings: Json | None = None,
        **options: Unpack[AgentOptions],
    ) -> None:
        super().__init__(**AgentOptions(name="supervisor") | options)
        if not skills or not 1 <= max_calls <= MAX_CALLS or (max_tokens is not None and max_tokens < 1):
            needs = f"a member, max_calls from 1 to {MAX_CALLS:,}, and a positive max_tokens if any"
            raise AyumiError("config", f"The supervisor {self.name} needs {needs}.")
        self.skills, self.max_calls, self.max_tokens = [as_agent(s) for s in skills], max_calls, max_tokens or math.inf
        self._instructions = [Template(instructions)] if isinstance(instructions, str) else [t for _, t in instructions]
        self._model, self._settings = model, model_settings or {}
        names = tool_names(node_names(self.skills, taken=["begin", "decide"]))
        self._members = dict(zip(names, self.skills, strict=True))

    @property
    def parameters(self) -> Json:
        return _with_message(super().parameters)

    async def _begin(self, state: TeamState, frame: Frame) -> Update:
        roster = {f"metadata.{m.name}": {"name": m.name, "description": m.description} for m in self.skills}
        return {"values": roster | {_CALLS: [], _PENDING: [], _PROMOTED: []}}

    async def _decide(self, state: TeamState, frame: Frame) -> Update:
        values, deps = state["values"], frame.deps.with_model(self._model)
        if tokens(*state["record"]) >= self.max_tokens:
            results = [call["summary"] for call in values[_CALLS] if not call["failed"]]
            return _finish(values, results[-1] if results else "", "max_tokens")
        if values[_PENDING]:  # One reply may ask for several members.
            return {}
        left = self.max_calls - len(values[_CALLS])
        tools = [
            tool_schema(name, values[f"metadata.{member.name}"]["description"], _with_message(member.parameters))
            for name, member in self._members.items()
        ]
        exchange = Exchange(deps=deps, settings=self._settings, tools=tools if left else ())
        with collecting() as record:
            reply = await ask_model(self._messages(values), exchange)
        if actions := actions_in(reply)[:left]:
            return {"values": {_PENDING: actions}, "record": record}
        return _finish(values, str(reply.text), None if left else "max_calls") | {"record": record}

    async def _delegate(self, member: Agent | None, state: TeamState, frame: Frame) -> Update:
        values, budget = state["values"], Budget(tokens=self.max_tokens - tokens(*state["record"]))
        action, *pending = values[_PENDING]
        promoted: Json = {}
        with collecting() as record, spending(budget):
            try:
                if member is None:
                    raise AyumiError("not_found", "There is no such member.")
                child = frame.inner(resumable=frame.resumable)
                output, _ = await member.perform(_given(member, values, action["arguments"]), child)
                promoted = {key: output[key] for key in member.declared_keys if key in output}
                summary, failed = bounded(member.summary(output), MAX_SUMMARY_LENGTH), False
            except AyumiError as error:
                if error.kind == "config" or (isinstance(error, BudgetSpentError) and error.budget is not budget):
                    raise
                summary, failed = f"Failed: {error.message}", True
        call = {**action, "summary": summary, "failed": failed, "wrote": [*promoted]}
        book = {_CALLS: [*values[_CALLS], call], _PENDING: pending, _PROMOTED: [*values[_PROMOTED], *promoted]}
        return {"values": promoted | book, "record": record}

    def _messages(self, values: Json) -> list[AnyMessage]:
        own = [template.render(values) for template in self._instructions]
        keys = ", ".join(key for key in values if key != "message" and not key.startswith(_BOOKKEEPING))
        system = "\n\n".join(filter(None, [prompts.read("supervisor.md"), *own, keys and f"The scope's keys: {keys}"]))
        request = values.get("message") or {k: v for k, v in values.items() if not k.startswith(_BOOKKEEPING)}
        done = [(call, call["summary"]) for call in values[_CALLS]]
        return [SystemMessage(system), HumanMessage(as_text(request)), *transcript(done)]

    def _next(self, state: TeamState) -> str:
        if "output" in state:
            return END
        name: str = state["values"][_PENDING][0]["tool"]
        return name if name in self._members else "unknown member"

    @cached_property
    def graph(self) -> TeamGraph:
        members = {**self._members, "unknown member": None}
        steps = [Node(n, partial(self._delegate, m), partial(getattr, m, "graph", None)) for n, m in members.items()]
        nodes = [Node("begin", self._begin), Node("decide", self._decide), *steps]
        graph = new_graph(nodes).add_edge(START, "begin").add_edge("begin", "decide")
        graph.add_conditional_edges("decide", self._next, [*members, END])
        for name in members:
            graph.add_edge(name, "decide")
        return compiled(graph, nodes, self.name)


def _with_message(parameters: Json) -> Json:
    """A member that declares no input takes its task as a message."""
    return (
        parameters
        if parameters.get("properties")
        else {"type": "object", "properties": {"message": {"type": "string"}}}
    )


def _given(member: Agent, values: Json, arguments: Json) -> Json:
    """The child's view: the parent's values and the task. The model cannot replace a value that the member `reads`."""
    seen = {key: value for key, value in values.items() if not key.startswith(_BOOKKEEPING)}
    allowed = _with_message(member.parameters)["properties"]
    kept = seen.keys() & set(member.reads or ()) - {"message"}
    return seen | {key: value for key, value in arguments.items() if key in allowed and key not in kept}


def _finish(values: Json, message: str, stopped: str | None) -> Update:
    output = {key: values[key] for key in values[_PROMOTED]} | {"message": message}
    return {"output": output | {"stopped": stopped} if stopped else output}
