"""An interview turn: ask the model, hold its reply to the rubric and to the student's words, and decide what next."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import regex
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from pydantic import BaseModel, ValidationError

from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.json_data import clean_all
from graphs.core.model.faults import StoppedReplyError, UnusableReplyError
from graphs.core.model.loop import ToolLoop
from graphs.core.model.reading import parse_object
from graphs.core.record import current_call
from graphs.core.scope import Json
from graphs.core.sessions import Note
from graphs.self_analysis import briefing
from graphs.self_analysis.briefing import Situation
from graphs.self_analysis.cards import Card, content, in_year_order, revised, unsaid
from graphs.self_analysis.dialogue import SKIP, Ask, Turn, is_unsure, line, question_for
from graphs.self_analysis.fields import OPTIONAL_ROLES, dotted, leaves, overlay, without
from graphs.self_analysis.grounding import attribute, ground
from graphs.self_analysis.japanese import comparable
from graphs.self_analysis.rubric import Violation, check_rubric
from graphs.self_analysis.schemas import CARDS, Step, reply_schema
from graphs.self_analysis.step_agent import build_step_agent
from graphs.self_analysis.testimony import Testimony
from graphs.tools.notes import NoteExchange

MAX_QUESTION_LENGTH = 300
_DENIAL = regex.compile("な[いし]|無[いし]|ねえ|ねー|へん|ません|大丈夫|十分|平気|足りて|べつに|別に|いいえ")
_WANTS_CHANGE = regex.compile("[変替か]え|直[しす]|修正|訂正|違|ちが")
_NOT_A_QUESTION = regex.compile(r"[{}]|```|\bcot\b")


class _Reply(BaseModel):
    cot: str | None = None
    chat: Json


class _Checked(NamedTuple):
    reply: _Reply
    faults: list[Violation]


class _WrongShapeError(UnusableReplyError):
    def __init__(self) -> None:
        super().__init__("not_json")


async def take_turn(situation: Situation, deps: Deps, loop: ToolLoop) -> Turn:
    step, testimony = situation.step, situation.testimony()
    exchange = NoteExchange(
        deps=deps,
        schema=reply_schema(step),
        tools_optional=True,
        turns_optional=True,
        session_id=situation.session_id,
        step=step.value,
    )
    reply, faults = await _consult(situation, exchange, loop)

    broken = [fault for fault in faults if fault.severity == "hard" and fault.field != "question"]
    offered = without(CARDS[step], reply.chat, {fault.path for fault in broken})
    draft = content(step, situation.card["chat"])
    grounded, invented, miswritten = ground(step, offered, draft, testimony)
    _record(inventions=len(set(invented)))
    if grounded.get("gaps") == [] and (is_unsure(situation.answer) or not _DENIAL.search("\n".join(testimony.here))):
        grounded["gaps"] = None  # Only the student can say that there are none.
    if grounded.get("gaps") == [] and situation.card["closed"]:
        draft["gaps"] = None  # They have come back to withdraw them.
    ask_again = miswritten and not situation.card["progress"].get("asked_again") and not situation.whole_text
    kept = {name: None for name, value in grounded.items() if ask_again and isinstance(value, list) and draft[name]}
    card = revised(step, situation.card, overlay(draft, grounded | kept))
    card["sources"], card["suggestions"] = attribute(step, card["chat"], testimony)

    question = _fit_to_show(reply.chat["question"], testimony, invented)
    if broken or [slot.path for slot in unsaid(step, offered)] != [slot.path for slot in unsaid(step, grounded)]:
        question = None  # It was written for a card that we did not accept.
    if ask_again:
        card |= {"complete": situation.card["complete"], "progress": card["progress"] | {"asked_again": True}}
        turn = Turn(card, ask=Ask(line("miswritten").format(sentence=miswritten)))
    else:
        essential = any(fault.role not in OPTIONAL_ROLES for fault in broken)
        turn = _decide(situation, card, question, said_all=not unsaid(step, grounded), broken=essential)
    # A memo may name steps and fields, which no student gave.
    notes = [n for n in exchange.written if all(map(str.isascii, testimony.inventions(n["content"], advice=True)))]
    notes += [Note(step=step.value, kind="cot", content=reply.cot)] if reply.cot else []
    return replace(turn, notes=[note for note in notes if not _repeats(note["content"], invented)])


async def _consult(situation: Situation, exchange: NoteExchange, loop: ToolLoop) -> _Checked:
    """Ask the model, and once more if its reply is stopped, has the wrong shape or breaks the rubric."""
    opening = situation.step in (Step.GAP, Step.REFLECT) and situation.step not in situation.cards
    instructions, dialogue = briefing.instructions(situation), briefing.dialogue(situation)
    last_try = replace(exchange, second_try=False)

    async def ask(
        instructions: str, messages: list[AnyMessage], exchange: NoteExchange, plan: bool = False
    ) -> _Checked:
        result = await build_step_agent(loop, messages, exchange, plan=plan).ainvoke({"input": instructions})
        return _read(situation, result["output"])

    _record(first_try=False)
    try:
        first = await ask(instructions, dialogue, exchange, plan=opening or exchange.deps.coaching.planning == "always")
    except (StoppedReplyError, _WrongShapeError):
        return await ask(f"{instructions}\n{line('hints', 'unreadable')}", dialogue, last_try)
    if not first.faults:
        _record(first_try=not exchange.flaws)
        return first
    faults = "\n".join(_described(fault, first.reply.chat) for fault in first.faults)
    answer = json.dumps(first.reply.model_dump(), ensure_ascii=False)
    repair: list[AnyMessage] = [AIMessage(answer), HumanMessage(line("hints", "repair").format(faults=faults))]
    try:
        return await ask(instructions, [*dialogue, *repair], last_try)
    except (StoppedReplyError, UnusableReplyError):
        return first


def _described(fault: Violation, chat: Json) -> str:
    """With the value itself, since a small model cannot find it from a label."""
    value: Any = chat
    for key in fault.path:
        value = value[key]
    shown = f"（いまは「{value}」）" if isinstance(value, str | int | float) else ""
    return f"- {dotted(fault.path)}{shown}: {fault.message}"


def _record(**details: int) -> None:
    """Say in the step's entry of the record how the model did."""
    if call := current_call():
        call.setdefault("details", {}).update(details)


def _read(situation: Situation, text: str) -> _Checked:
    try:
        reply = _Reply.model_validate(clean_all(parse_object(text)))
    except (ValidationError, AyumiError):
        raise _WrongShapeError from None
    if not isinstance(reply.chat.get("question"), str) or not reply.chat["question"]:
        raise _WrongShapeError
    reply.chat = in_year_order(reply.chat) | {"uniq_score": None}
    # Wording that has passed with a warning is not sent for repair on every later turn.
    settled = {path for path, _, value in leaves(CARDS[situation.step], situation.card["chat"]) if str(value) in text}
    violations = check_rubric(situation.step, reply.chat)
    return _Checked(
        reply, [v for v in violations if v.severity == "hard" or (v.severity == "soft" and v.path not in settled)]
    )


def _fit_to_show(question: str, testimony: Testimony, invented: list[str]) -> str | None:
    raw = len(question) > MAX_QUESTION_LENGTH or _NOT_A_QUESTION.search(question)
    return None if raw or _repeats(question, invented) or testimony.inventions(question, advice=True) else question


def _repeats(text: str, invented: list[str]) -> bool:
    return any(comparable(word) in comparable(text) for word in invented)


def _decide(situation: Situation, card: Card, question: str | None, *, said_all: bool, broken: bool) -> Turn:
    step, missing = situation.step, unsaid(situation.step, card["chat"])
    changed = card["chat"] != content(step, situation.card["chat"])
    # A reopened card is complete from the start, and must wait for its correction.
    if not missing and not broken and (changed or (said_all and not _WANTS_CHANGE.search(situation.answer))):
        return Turn(card, finished=True, ask=Ask(question) if question else None)
    if [slot.path for slot in missing] == [("gaps",)] and missing[0].value and not broken:
        if card["progress"].get("asked_for_more") or situation.whole_text:
            return Turn(card, finished=True)
        card, question = card | {"progress": card["progress"] | {"asked_for_more": True}}, None
    card["complete"] &= not broken or situation.card["complete"]
    if situation.stuck:
        return Turn(card, ask=Ask(f"{question or line(step, 'easier')}\n{line('offer_skip')}", [SKIP]))
    return Turn(card, ask=Ask(question or (question_for(step, missing[0]) if missing else line("say_again"))))
