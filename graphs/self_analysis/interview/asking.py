"""Asking the model for a draft of the card, and for its repair."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from pydantic import ValidationError

from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, ModelFaultError
from graphs.core.json_data import clean_all
from graphs.core.masking import PERSONAL, mask
from graphs.core.model.exchange import log
from graphs.core.model.faults import StoppedReplyError, UnusableReplyError
from graphs.core.model.reading import parse_object
from graphs.core.sessions import Note
from graphs.self_analysis.cards.standing import wording
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.interview.briefing import Briefing, brief
from graphs.self_analysis.interview.concern import stop_at_concern
from graphs.self_analysis.interview.reply import Reply, covers, reply_schema
from graphs.self_analysis.interview.step_agent import plan_and_execute
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS
from graphs.tools.notes import NoteExchange


@dataclass(frozen=True, kw_only=True)
class Draft:
    briefing: Briefing
    reply: Reply
    quotes: Mapping[str, str]
    """The model's evidence, by the wording of each value. Paths change when a list is sorted."""
    notes: Sequence[Note]
    is_first_try: bool
    """Whether nothing has had to be asked for twice."""
    may_be_repaired: bool


class Objection(NamedTuple):
    """What a model is told about a value that it has to mend."""

    path: str
    value: Any
    reason: str

    def __str__(self) -> str:
        """With the value itself, since a small model cannot find it from a label."""
        shown = f"（いまは「{self.value}」）" if isinstance(self.value, str | int | float) else ""
        return f"- {self.path}{shown}: {self.reason}"


class _WrongShapeError(UnusableReplyError):
    def __init__(self) -> None:
        super().__init__("not_json")


async def consult(situation: Situation, deps: Deps) -> Draft:
    """A reply that is stopped or has the wrong shape is asked for once more, in place of a repair."""
    deps.require_model("Analyzing a text" if situation.whole_text else "This session is an interview, which")
    step = situation.step
    briefing = await brief(situation, deps)
    exchange = _exchange(situation, deps)
    is_first_turn = step.name not in situation.cards
    plans = deps.coaching.planning == "always" or (step.plans_first_turn and is_first_turn)
    try:
        text = await plan_and_execute(briefing.instructions, briefing.dialogue, exchange, plans=plans)
        return _draft(text, step, briefing, exchange)
    except (StoppedReplyError, _WrongShapeError):
        last_try = replace(exchange, second_try=False)
        instructions = f"{briefing.instructions}\n{line('hints', 'unreadable')}"
        return _draft(await plan_and_execute(instructions, briefing.dialogue, last_try), step, briefing, last_try)


async def repair(draft: Draft, objections: Iterable[Objection], situation: Situation, deps: Deps) -> Draft | None:
    """Show the model what is wrong. None if it gives nothing usable: the turn can go on without."""
    computed = [name for step in STEPS for name, field in step.fields.items() if field.role == "computed"]
    shown = draft.reply.model_dump(exclude_none=True)
    shown["chat"] = {name: None if name in computed else value for name, value in draft.reply.chat.items()}
    request = line("hints", "repair").format(faults="\n".join(map(str, objections)))
    dialogue: list[AnyMessage] = [
        *draft.briefing.dialogue,
        AIMessage(mask(json.dumps(shown, ensure_ascii=False), PERSONAL)),
        HumanMessage(mask(request, PERSONAL)),
    ]
    last_try = replace(_exchange(situation, deps), second_try=False, written=list(draft.notes))
    try:
        text = await plan_and_execute(draft.briefing.instructions, dialogue, last_try)
        repaired = _draft(text, situation.step, draft.briefing, last_try)
    except ModelFaultError as error:
        if error.fault == "self_harm":
            raise
        log.warning("The repair of a card failed (%s), and the turn goes on without it.", error.fault)
        return None
    # A model that mends one value seldom repeats the rest of its reply.
    corrections = repaired.reply.corrections or draft.reply.corrections
    reply = repaired.reply.model_copy(update={"corrections": corrections})
    return replace(repaired, reply=reply, quotes={**draft.quotes, **repaired.quotes})


def _exchange(situation: Situation, deps: Deps) -> NoteExchange:
    return NoteExchange(
        deps=deps,
        schema=reply_schema(situation.step),
        on_answer=partial(stop_at_concern, situation=situation),
        tools_optional=True,
        turns_optional=True,
        session_id=situation.session_id,
        step=situation.step.name,
    )


def _draft(text: str, step: Step, briefing: Briefing, exchange: NoteExchange) -> Draft:
    try:
        reply = Reply.model_validate(clean_all(parse_object(text)))
    except (ValidationError, AyumiError):
        raise _WrongShapeError from None
    question = reply.chat.get("question")
    if not question or not isinstance(question, str):
        raise _WrongShapeError
    quotes = {
        wording(leaf): evidence.quote
        for evidence in sorted(reply.evidence or (), key=lambda evidence: len(evidence.path))
        for leaf in step.card.leaves(reply.chat)
        if evidence.quote and covers(evidence.path, dotted(leaf.path))
    }
    return Draft(
        briefing=briefing,
        reply=reply.model_copy(update={"chat": step.card.tidied(reply.chat), "evidence": None}),
        quotes=quotes,
        notes=exchange.written,
        is_first_try=exchange.second_try and not exchange.flaws,
        may_be_repaired=exchange.second_try,
    )
