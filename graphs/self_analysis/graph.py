"""The coach's graph: six steps as nodes, entered at the step that the session has reached."""

import operator
from collections.abc import Awaitable, Callable
from typing import Annotated, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphs.core.deps import Deps
from graphs.core.model.loop import ToolLoop
from graphs.core.record import recording
from graphs.core.scope import Json, Scope
from graphs.core.sessions import Message, Note
from graphs.self_analysis import interview, worksheet
from graphs.self_analysis.briefing import Situation
from graphs.self_analysis.cards import Card, Cards, card_of, closed, first_open, no_gaps, saving
from graphs.self_analysis.dialogue import Ask, Turn, is_skip, line
from graphs.self_analysis.safety import in_distress, pause_text
from graphs.self_analysis.schemas import CARDS, Step
from graphs.self_analysis.step_agent import build_note_loop

Mode = Literal["interview", "worksheet"]

PREFIX = "self_analysis."
"""Each step's card is the scope value `self_analysis.<STEP>`."""


class SelfAnalysisState(Scope, total=False):
    messages: Annotated[list[Message], operator.add]
    session_id: str
    next_step: str | None
    """The step that the next answer goes to, or None when all are done."""
    mode: str
    unread: int
    """How many of the last messages are new: one, unless a history or a text is being imported."""
    whole_text: bool
    """Whether to run on through the steps, for as long as the unread messages hold material."""
    notes: Annotated[list[Note], operator.add]


CoachGraph = CompiledStateGraph[SelfAnalysisState, Deps, SelfAnalysisState, SelfAnalysisState]


def default_mode(deps: Deps) -> Mode:
    return "worksheet" if deps.model is None else "interview"


def cards_in(values: Json) -> dict[str, Card]:
    return {step.value: values[PREFIX + step] for step in Step if PREFIX + step in values}


def opening(step: Step | None, mode: str, cards: Cards, deps: Deps) -> Ask:
    """The fixed question with which a step starts, or starts again."""
    if step is None:
        return Ask(line("done"))
    if mode == "worksheet":
        ask = worksheet.opening(step, cards, deps.coaching.today())
        return ask if step in cards else ask.after(line(step, "intro"))
    again = card_of(cards, step)["complete"]
    return Ask(line("reopened").format(title=CARDS[step].label) if again else line(step, "opener"))


def coach_message(ask: Ask, step: Step | None, cards: Cards, next_step: str | None) -> Message:
    chat = (card_of(cards, step)["chat"] if step else {}) | {"question": ask.question}
    message = Message(role="assistant", content=ask.question, chat=chat, next_step=next_step)
    if step:
        message["step"] = step.value
    if ask.choices:
        message["choices"], message["multiple"] = list(ask.choices), ask.multiple
    return message


def pause_message(step: Step | None, cards: Cards, deps: Deps) -> Message:
    return coach_message(Ask(pause_text(deps)), step, cards, step and step.value) | {"paused": True}


def _step_node(step: Step, loop: ToolLoop) -> Callable[..., Awaitable[SelfAnalysisState]]:
    async def node(state: SelfAnalysisState, runtime: Runtime[Deps]) -> SelfAnalysisState:
        deps = runtime.context or Deps()
        mode, split = state.get("mode") or default_mode(deps), len(state["messages"]) - state.get("unread", 1)
        situation = Situation(
            session_id=state.get("session_id", ""),
            step=step,
            cards=cards_in(state["values"]),
            earlier=state["messages"][:split],
            unread=state["messages"][split:],
            whole_text=state.get("whole_text", False),
            today=deps.coaching.today(),
        )
        if in_distress(situation.answer):  # The service has checked; a caller of the bare graph may not have.
            return {"messages": [pause_message(step, situation.cards, deps)], "next_step": step.value}
        with recording(step.value) as call:
            if skipped := is_skip(situation.answer) and not situation.whole_text:
                turn = Turn(situation.card, finished=True)
            elif mode == "worksheet":
                turn = worksheet.take_turn(situation)
            else:
                turn = await interview.take_turn(situation, deps, loop)
        card = closed(turn.card, skipped=skipped) if turn.finished else turn.card
        update = _conclude(situation, turn, card, mode, deps)
        call["writes"] = [*update["values"]]
        update["record"] = [call]
        return update

    return node


def _conclude(situation: Situation, turn: Turn, card: Card, mode: str, deps: Deps) -> SelfAnalysisState:
    """Save the card, move on if the step is finished, and ask the next question."""
    step, written = situation.step, saving(situation.cards, situation.step, card)
    cards = {**situation.cards, **written}
    following = first_open(cards) if turn.finished else step
    expected = Step.REFLECT if step is Step.GAP and no_gaps(cards) else next(iter(step.later), None)
    # A model's closing question opens the step that usually follows, which after a correction may be the wrong one.
    ask = turn.ask if turn.ask and following in (step, expected) else opening(following, mode, cards, deps)
    written[step.value] = card | {"chat": card["chat"] | {"question": ask.question}}
    next_step = following and following.value
    runs_on = situation.whole_text and following is expected is not None
    return {
        "values": {PREFIX + name: saved for name, saved in written.items()},
        "messages": [] if runs_on else [coach_message(ask, step, cards, next_step)],
        "next_step": next_step,
        "notes": list(turn.notes),
    }


async def _entry(state: SelfAnalysisState) -> str:
    unanswered = state["messages"] and state["messages"][-1]["role"] == "user"
    return (state.get("next_step") or first_open(cards_in(state["values"])) or END) if unanswered else END


async def _onward(state: SelfAnalysisState) -> str:
    """The turn ends with the coach's question. A step that has asked none hands the text to the next."""
    return END if state["messages"][-1]["role"] == "assistant" else state["next_step"] or END


def build_graph() -> CoachGraph:
    loop = build_note_loop()
    graph = StateGraph(SelfAnalysisState, context_schema=Deps)
    graph.add_conditional_edges(START, _entry, [*(step.value for step in Step), END])
    for step in Step:
        graph.add_node(step.value, _step_node(step, loop))
        onward = step.later[: 2 if step is Step.GAP else 1]  # GAP goes straight to REFLECT when there are no gaps.
        graph.add_conditional_edges(step.value, _onward, [*(later.value for later in onward), END])
    return graph.compile(name="self-analysis", checkpointer=False)
