"""The graph that decides: a node for each stage."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.routing import History, Selection
from graphs.core.text import MAX_TEXT_LENGTH, clean, length
from graphs.router.context import Context, detect_project, success_rates
from graphs.router.decision import Decision, decide
from graphs.router.decompose import Task, calculate_complexity, decompose_into_subtasks, find_tasks
from graphs.router.documentation import Documentation
from graphs.router.explain import generate_selection_reasoning
from graphs.router.intents import DISTRESS, NONE, Intents, analyze_task_intent, detect_special_case
from graphs.router.scoring import enhance_intent_with_context, rank_agents
from graphs.router.tables import agent_table
from graphs.router.taught import Lesson, Taught

Update = dict[str, Any]


class RouterState(TypedDict, total=False):
    text: str
    started: float
    special_case: str | None
    history: History
    intents: Intents
    context: Context
    whole: Task
    tasks: list[Task]
    complexity: float
    subtasks: list[Task]
    decision: Decision


class Decider:
    def __init__(self, lessons: Callable[[], Sequence[Lesson]]) -> None:
        """`lessons` gives the examples of users' own agents."""
        self._lessons, self._documentation = lessons, Documentation()
        self._taught = lru_cache(maxsize=64)(Taught)
        reading = self.special_cases, self.intents, self.context, self.scores, self.complexity
        self._stages = {stage.__name__: stage for stage in (*reading, self.plan, self.reasoning, self.metrics)}

    async def special_cases(self, state: RouterState, deps: Deps) -> Update:
        started, text = time.perf_counter(), checked(state["text"])
        return {"text": text, "started": started, "special_case": detect_special_case(text)}

    async def intents(self, state: RouterState, deps: Deps) -> Update:
        history, own = await deps.routing.history(deps.tenant), self._lessons()
        known = {None, *agent_table()["capabilities"], *(lesson.agent for lesson in own)}
        lessons = (*own, *(Lesson(text, agent, True) for text, agent in history.corrections if agent in known))
        taught = self._taught(lessons) if lessons else None
        intents = analyze_task_intent(state["text"], state["special_case"], taught)
        return {"history": history, "intents": intents, "context": Context(taught=taught)}

    async def context(self, state: RouterState, deps: Deps) -> Update:
        project, shares, documentation = detect_project(deps.workspace), state["intents"].shares, ""
        # What a student says of themselves is never sent to a documentation service.
        if "context7" in deps.mcp_servers and shares.get(NONE, 0) + shares.get("self_analysis", 0) < 0.2:
            documentation = await self._documentation.find(state["text"], project.libraries, deps)
        rates = success_rates(state["history"].runs)
        return {"context": replace(state["context"], project=project, success_rates=rates, documentation=documentation)}

    async def scores(self, state: RouterState, deps: Deps) -> Update:
        shares = enhance_intent_with_context(state["intents"], state["context"])
        return {"whole": Task(state["text"], rank_agents(shares, state["context"]))}

    async def complexity(self, state: RouterState, deps: Deps) -> Update:
        # A request that is already known whole, or a cry for help, is not cut up.
        is_whole = state["special_case"] == DISTRESS or state["intents"].is_taught
        tasks = [] if is_whole else find_tasks(state["text"], state["context"])
        return {"tasks": tasks, "complexity": calculate_complexity(state["text"], tasks), "subtasks": []}

    async def plan(self, state: RouterState, deps: Deps) -> Update:
        subtasks = decompose_into_subtasks(state["tasks"])
        return {"subtasks": subtasks if len(subtasks) > 1 else []}

    async def reasoning(self, state: RouterState, deps: Deps) -> Update:
        parts = state["whole"], state["subtasks"], state["intents"]
        reasoning = generate_selection_reasoning(*parts, state["special_case"])
        return {"decision": decide(*parts, state["complexity"], reasoning)}

    async def metrics(self, state: RouterState, deps: Deps) -> Update:
        decision, seconds = state["decision"], time.perf_counter() - state["started"]
        selection = Selection(decision["agent"], state["whole"].ranking.intent, decision["confidence"], seconds)
        await deps.routing.record(deps.tenant, [selection])
        return {}

    async def run(self, text: str, deps: Deps) -> RouterState:
        """The nodes by plain calls, since LangGraph's steps would cost several times what the decision does."""
        state: Any = {"text": text}
        for name, stage in self._stages.items():
            if name != "plan" or _after_complexity(state) == "plan":
                state |= await stage(state, deps)
        return state  # type: ignore[no-any-return]

    def build_graph(self) -> CompiledStateGraph[RouterState, Deps, RouterState, RouterState]:
        graph = StateGraph(RouterState, Deps)
        for name, stage in self._stages.items():
            graph.add_node(name, _with_deps(stage))
        for source, target in pairwise([START, *self._stages, END]):
            if source != "complexity":
                graph.add_edge(source, target)
        graph.add_conditional_edges("complexity", _after_complexity, ["plan", "reasoning"])
        return graph.compile(name="decide", checkpointer=False)


def checked(text: object) -> str:
    if isinstance(text, str) and len(text) > MAX_TEXT_LENGTH and length(text) > MAX_TEXT_LENGTH:
        raise AyumiError("too_large", f"The request is longer than {MAX_TEXT_LENGTH:,} characters.")
    if not (isinstance(text, str) and (text := clean(text))):
        raise AyumiError("input_schema", "The request must be text, and not empty.")
    return text


def _after_complexity(state: RouterState) -> str:
    return "plan" if state["complexity"] >= agent_table()["complexity"]["plan_from"] else "reasoning"


def _with_deps(stage: Callable[[RouterState, Deps], Awaitable[Update]]) -> Callable[..., Awaitable[Update]]:
    async def node(state: RouterState, runtime: Runtime[Deps]) -> Update:
        return await stage(state, runtime.context or Deps())

    return node
