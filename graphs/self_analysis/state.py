"""The state of the coach's graph."""

import operator
from typing import Annotated, Literal

from graphs.core.deps import Deps
from graphs.core.scope import Json, Scope
from graphs.core.sessions import Message, Note, Session
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.cards.standing import with_standings
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS

Mode = Literal["interview", "worksheet"]

_PREFIX = "self_analysis."


class SelfAnalysisState(Scope, total=False):
    """Each step's card is the scope value `self_analysis.<STEP>`."""

    messages: Annotated[list[Message], operator.add]
    session_id: str
    next_step: str | None
    """The step that the next answer goes to, or None when all are done."""
    mode: str
    unread: int
    """How many of the last messages are new: one, unless a history or a text is being imported.

    With 0 there is no answer, and the run only asks a question: that of `next_step`, or else of the first open step.
    """
    whole_text: bool
    """Whether to run on through the steps, for as long as the unread messages hold material."""
    notes: Annotated[list[Note], operator.add]


def default_mode(deps: Deps) -> Mode:
    return "worksheet" if deps.model is None else "interview"


def state_of(session: Session) -> SelfAnalysisState:
    return SelfAnalysisState(
        messages=list(session.messages),
        session_id=session.id,
        next_step=session.current_step,
        mode=session.mode,
        values=as_values(session.steps),
    )


def situation_in(state: SelfAnalysisState, step: Step, deps: Deps) -> Situation:
    split = len(state["messages"]) - state.get("unread", 1)
    mode = state.get("mode") or default_mode(deps)
    return Situation(
        session_id=state.get("session_id", ""),
        mode=mode,
        step=step,
        cards=with_standings(cards_in(state["values"]), mode),
        earlier=state["messages"][:split],
        unread=state["messages"][split:],
        whole_text=state.get("whole_text", False),
        today=deps.coaching.today(),
    )


def as_values(cards: Cards) -> Json:
    return {_PREFIX + name: card for name, card in cards.items()}


def cards_in(values: Json) -> dict[str, Card]:
    return {name: values[_PREFIX + name] for name in STEPS.names if _PREFIX + name in values}
