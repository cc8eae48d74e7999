"""Asking the model for a draft of the card, and for its one repair."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from pydantic import BaseModel, ValidationError

from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.json_data import clean_all
from graphs.core.model.faults import StoppedReplyError, UnusableReplyError
from graphs.core.model.reading import parse_object
from graphs.core.scope import Json
from graphs.core.sessions import Note
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.paths import dotted, value_at
from graphs.self_analysis.fields.rules import Violation
from graphs.self_analysis.interview import briefing
from graphs.self_analysis.interview.step_agent import plan_and_execute
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS
from graphs.tools.notes import NoteExchange


class Reply(BaseModel):
    cot: str | None = None
    chat: Json


@dataclass(frozen=True, kw_only=True)
class Draft:
    text: str
    """The reply as the model wrote it."""
    reply: Reply
    notes: Sequence[Note]
    is_first_try: bool
    """Whether nothing has had to be asked for twice."""
    may_be_repaired: bool
    faults: Sequence[Violation] = ()


class _WrongShapeError(UnusableReplyError):
    def __init__(self) -> None:
        super().__init__("not_json")


async def consult(situation: Situation, deps: Deps) -> Draft:
    """A reply that is stopped or has the wrong shape is asked for once more, in place of a repair."""
    deps.require_model("Analyzing a text" if situation.whole_text else "This session is an interview, which")
    step = situation.step
    instructions = briefing.instructions(situation)
    dialogue = briefing.dialogue(situation)
    exchange = _exchange(situation, deps)
    is_first_turn = step.name not in situation.cards
    plans = deps.coaching.planning == "always" or (step.plans_first_turn and is_first_turn)
    try:
        return _draft(await plan_and_execute(instructions, dialogue, exchange, plans=plans), step, exchange)
    except (StoppedReplyError, _WrongShapeError):
        last_try = replace(exchange, second_try=False)
        text = await plan_and_execute(f"{instructions}\n{line('hints', 'unreadable')}", dialogue, last_try)
        return _draft(text, step, last_try)


async def repair(draft: Draft, situation: Situation, deps: Deps) -> Draft:
    """Show the model its faults. If it gives nothing readable, the draft stands."""
    faults = "\n".join(_described(fault, draft.reply.chat) for fault in draft.faults)
    computed = [name for step in STEPS for name, field in step.fields.items() if field.role == "computed"]
    shown = {"cot": draft.reply.cot, "chat": draft.reply.chat | dict.fromkeys(computed)}
    dialogue: list[AnyMessage] = [
        *briefing.dialogue(situation),
        AIMessage(json.dumps(shown, ensure_ascii=False)),
        HumanMessage(line("hints", "repair").format(faults=faults)),
    ]
    last_try = replace(_exchange(situation, deps), second_try=False, written=list(draft.notes))
    try:
        text = await plan_and_execute(briefing.instructions(situation), dialogue, last_try)
        return _draft(text, situation.step, last_try)
    except (StoppedReplyError, UnusableReplyError):
        return replace(draft, notes=last_try.written, is_first_try=False, may_be_repaired=False)


def _exchange(situation: Situation, deps: Deps) -> NoteExchange:
    return NoteExchange(
        deps=deps,
        schema=briefing.reply_schema(situation.step),
        tools_optional=True,
        turns_optional=True,
        session_id=situation.session_id,
        step=situation.step.name,
    )


def _draft(text: str, step: Step, exchange: NoteExchange) -> Draft:
    try:
        reply = Reply.model_validate(clean_all(parse_object(text)))
    except (ValidationError, AyumiError):
        raise _WrongShapeError from None
    question = reply.chat.get("question")
    if not question or not isinstance(question, str):
        raise _WrongShapeError
    return Draft(
        text=text,
        reply=Reply(cot=reply.cot, chat=step.card.tidied(reply.chat)),
        notes=exchange.written,
        is_first_try=exchange.second_try and not exchange.flaws,
        may_be_repaired=exchange.second_try,
    )


def _described(fault: Violation, chat: Json) -> str:
    """With the value itself, since a small model cannot find it from a label."""
    value = value_at(chat, fault.path)
    shown = f"（いまは「{value}」）" if isinstance(value, str | int | float) else ""
    return f"- {dotted(fault.path)}{shown}: {fault.message}"
