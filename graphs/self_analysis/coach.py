"""Everything that can be done to a session. Each action reads it, works out a change, and commits that once."""

import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from graphs.core.deps import Deps
from graphs.core.distress.help import help_text, helping
from graphs.core.distress.levels import WITHHELD, in_distress
from graphs.core.errors import AyumiError, ModelFaultError, UserFacingError
from graphs.core.json_data import clean_all, strings_in
from graphs.core.record import recording
from graphs.core.runtime.internals import without_checkpoints
from graphs.core.scope import Json
from graphs.core.sessions import Change, Message, Session
from graphs.core.text import MAX_TEXT_LENGTH, clean
from graphs.self_analysis import safety
from graphs.self_analysis.cards.card import Card, closed
from graphs.self_analysis.cards.editing import edited
from graphs.self_analysis.cards.filling import Filled, Form, filled
from graphs.self_analysis.cards.moods import rated
from graphs.self_analysis.cards.progress import start_picking
from graphs.self_analysis.cards.revising import saving
from graphs.self_analysis.cards.standing import confirmed, with_standings
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.graph import CoachGraph, first_open, is_ahead
from graphs.self_analysis.history import MAX_MESSAGE_LENGTH, earlier_reply, last_answer, limited, read_messages, unseen
from graphs.self_analysis.language.replies import asks_for_change
from graphs.self_analysis.language.retractions import takes_back
from graphs.self_analysis.messages import pause_message, waiting_question
from graphs.self_analysis.requests import Confirm, GoOn, Reopen, Request, Talk, requested
from graphs.self_analysis.state import Mode, SelfAnalysisState, as_values, cards_in, default_mode, state_of
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS

MAX_ID_LENGTH = 200
_RECURSION_LIMIT = 100
"""A run visits each node once. This only keeps a calling graph's lower limit from being inherited."""


class Reply(NamedTuple):
    session: Session
    message: Message


@dataclass(frozen=True)
class Coach:
    graph: CoachGraph
    deps: Deps

    async def start(self, mode: Mode | None = None, session_id: str | None = None) -> Session:
        session = self._new(session_id, mode)
        if session.mode == "interview":
            self.deps.require_model("An interview")
        return await self._commit(session, await self._asking(session, {}))

    async def get(self, session_id: str) -> Session:
        session = await self._load(session_id)
        if session is None:
            raise _not_found()
        return session

    async def delete(self, session_id: str) -> None:
        was_there = _is_id(session_id) and await self.deps.sessions.delete(self.deps.tenant, session_id)
        if not was_there:
            raise _not_found()

    async def answer(
        self, session_id: str, text: str, *, key: str | None = None, seen: int | None = None, keep: bool = False
    ) -> Reply:
        """Take one answer. Sent again with the same `key`, it gets the first reply and stores nothing.

        Here and below, `seen` is the version that the student was looking at. If it is outdated, nothing is stored.
        `keep` stores what has just been paused by mistake.
        """
        async with self._heeding(text, session_id):
            (message,) = read_messages([{"role": "user", "content": text}])
            session = await self.get(session_id)
            message = _marked(message, session, key, keep)
            try:
                repeated = _repeated(session, message)
                if not repeated and not safety.is_paused(safety.screened([message])):
                    _require_seen(session, seen)
                return repeated or await self._turn(session, [message])
            except AyumiError as error:
                if error.kind != "conflict":
                    raise
                twin = _repeated(await self.get(session_id), message)  # It may be the turn that won the race.
                if twin is None:
                    raise
                return twin

    async def converse(
        self, messages: Any, session_id: str | None, *, key: str | None = None, keep: bool = False
    ) -> Reply:
        """Take a whole history or its newest message, and start the session if it does not exist."""
        async with self._heeding(last_answer(messages), session_id):
            sent = read_messages(messages)
            stored = await self._load(session_id) if session_id else None
            session = stored or self._new(session_id)
            sent[-1] = _marked(sent[-1], session, key, keep)
            repeated = _repeated(session, sent[-1])
            if repeated:
                return repeated
            new = _unseen(session, sent)
            if not new:
                return Reply(session, session.messages[-1])
            if session.mode == "interview":
                return await self._turn(session, new)
            for answer in (message for message in new if message["role"] == "user"):  # Each fills its own slot.
                session, reply = await self._turn(session, [answer])
            return Reply(session, reply)

    async def analyze(self, messages: Any) -> Reply:
        """Read an essay or transcript into a new session, step after step, until one lacks material."""
        async with helping("\n".join(strings_in(messages)), self.deps):
            session = self._new(None, "interview")
            new = _unseen(session, read_messages(messages, MAX_TEXT_LENGTH))
            change = await self._run(session, new, whole_text=True)
            if change.messages[-1].get("paused"):  # The writer has the file: keep none of it.
                return Reply(session, change.messages[-1])
            return await self._reply(session, change)

    async def skip(self, session_id: str, name: str, *, seen: int | None = None) -> Session:
        session = await self.get(session_id)
        step = STEPS.named(name)
        _require_seen(session, seen)
        card = closed(step.saved(session.steps), skipped=True)
        return await self._commit(session, await self._saving(session, step, card))

    async def reopen(self, session_id: str, name: str, *, seen: int | None = None) -> Session:
        session = await self.get(session_id)
        step = STEPS.named(name)
        _require_seen(session, seen)
        if is_ahead(step, session.steps):
            raise UserFacingError("conflict", line("not_reached"))
        return await self._commit(session, await self._reopening(session, step))

    async def confirm(self, session_id: str, name: str, *, seen: int | None = None) -> Session:
        """Make a card's unconfirmed values the student's own. The question that is waiting stays as it is."""
        session = await self.get(session_id)
        cards = _confirming(session, [STEPS.named(name)])
        _require_seen(session, seen)
        return await self._commit(session, Change(current_step=session.current_step, steps=cards)) if cards else session

    async def edit(
        self,
        session_id: str,
        name: str,
        chat: Json,
        moods: Mapping[str, int] | None = None,
        *,
        seen: int | None = None,
        keep: bool = False,
    ) -> Session:
        """Save the student's own changes to a card. Fields that `chat` leaves out stay as they are."""
        async with self._heeding("\n".join(strings_in(chat)), session_id):
            session = await self.get(session_id)
            step = STEPS.named(name)
            chat = clean_all(chat)
            limited(json.dumps(chat, ensure_ascii=False), MAX_MESSAGE_LENGTH)
            saved = step.saved(session.steps)
            is_worrying = any(map(in_distress, set(strings_in(chat)) - set(strings_in(saved["chat"]))))
            if is_worrying and not (keep and safety.can_keep(session)):
                return await self._pause(session)
            _require_seen(session, seen)
            card = safety.with_cares(step, edited(step, saved, chat))
            if moods is not None:
                card = rated(step, card, clean_all(moods))
            change = await self._saving(session, step, closed(card) if card["complete"] else card)
            return await self._commit(session, replace(change, signal="kept") if is_worrying else change)

    async def fill(self, session_id: str, name: str, form: Form, *, seen: int, is_done: bool) -> tuple[Session, Filled]:
        """Save a step's form as it now is. In a worksheet, `is_done` closes the step whatever it lacks."""
        step = STEPS.named(name)
        async with helping("\n".join(form.finished_texts(step)), self.deps):
            session = await self.get(session_id)
            result = filled(step, step.saved(session.steps), form)
            is_current = seen == session.version
            if set(result.withheld) - set(form.unfinished):
                session = await self._pause(session)
                if not is_current:
                    return session, result._replace(is_stored=False)
            elif not is_current:
                raise UserFacingError("conflict", line("outdated"))
            card = result.card
            if card["complete"] or (is_done and session.mode == "worksheet"):
                card = closed(card, skipped=not any(step.card.leaves(card["chat"])))
            elif is_done:
                card = card | {"stale": False}
            change = await self._saving(session, step, card, in_passing=True)
            saved = await self._commit(session, replace(change, signal="kept") if form.kept else change)
            return saved, result._replace(needs_care=safety.has_new_cares(session, saved))

    async def _turn(self, session: Session, new: list[Message]) -> Reply:
        answer = new[-1]
        request = requested(session, answer["content"]) if len(new) == 1 and session.messages else None
        if request:
            change = await self._granting(session, request)
            return await self._reply(session, replace(change, messages=[answer | {"request": True}, *change.messages]))
        if session.current_step is None:
            return await self._reply(session, await self._after_the_end(session, new))
        return await self._reply(session, await self._run(session, new))

    async def _granting(self, session: Session, request: Request) -> Change:
        match request:
            case GoOn():
                return await self._asking_again(session, line("go_on"), {})
            case Talk():
                return replace(await self._asking_again(session, line("told"), {}), signal="asked")
            case Confirm(steps):
                say = line("confirmed").format(titles="」「".join(step.title for step in steps))
                return await self._asking_again(session, say, _confirming(session, steps))
            case Reopen(step) if is_ahead(step, session.steps):
                return await self._asking_again(session, line("not_reached"), {})
        return await self._reopening(session, request.step)

    async def _asking_again(self, session: Session, say: str, cards: dict[str, Card]) -> Change:
        question = waiting_question(session.messages) or (await self._asking(session, {})).messages[-1]
        unread = [name for name in question.get("read_back", ()) if name not in cards]
        again = question | {"say": say, "read_back": unread}
        again.pop("version", None)
        again.pop("care", None)
        return Change(current_step=session.current_step, messages=[again], steps=cards)

    async def _reopening(self, session: Session, step: Step) -> Change:
        card = step.saved(session.steps)
        return await self._asking(session, {step.name: card | {"progress": start_picking(card["progress"])}}, step)

    async def _run(self, session: Session, new: list[Message], *, whole_text: bool = False) -> Change:
        new = safety.screened(new)  # Already here, since a graph's input reaches any tracer.
        is_answer = not whole_text and not safety.is_paused(new)
        if is_answer and session.current_step:
            new[-1] = new[-1] | {"step": session.current_step}
        start = state_of(session) | {
            "messages": [*session.messages, *new],
            "unread": len(new),
            "whole_text": whole_text,
        }
        try:
            with recording("self-analysis turn", "workflow", self.deps.tracing.report):
                state = await self._invoke(start)
        except ModelFaultError as error:
            advice = line("model_failed").get(error.fault, line("model_failed", "lasting"))
            raise ModelFaultError(error.fault, error.remedy, for_student=advice) from None
        cards = cards_in(state["values"])
        return Change(
            current_step=state["next_step"],
            messages=state["messages"][len(session.messages) :],
            steps={name: card for name, card in cards.items() if card != session.steps.get(name)},
            notes=state["notes"],
        )

    async def _after_the_end(self, session: Session, new: list[Message]) -> Change:
        """No step is left to ask, but distress is still noticed, and the last step's turn can take a correction."""
        new = safety.screened(new)
        if safety.is_paused(new):
            return await self._pausing(session, new)
        text = new[-1]["content"]
        if session.mode == "interview" and self.deps.model and (asks_for_change(text) or takes_back(text)):
            return await self._run(replace(session, current_step=STEPS[-1].name), new)
        closing = await self._asking(session, {})
        return replace(closing, messages=[*new, *closing.messages])

    async def _saving(self, session: Session, step: Step, card: Card, *, in_passing: bool = False) -> Change:
        """Save a card outside a turn, and ask a new question if that changes what the student is to answer.

        A form saves `in_passing`, many times over. Until its step has been finished once, that is no correction.
        """
        is_first_draft = in_passing and not step.saved(session.steps)["closed"]
        written = {step.name: card} if is_first_draft else saving(session.steps, step, card)
        current = self._current(session)
        if current is step:
            change = await self._asking(session, written, None if card["closed"] else step)
            is_same_question = in_passing and _asks_the_same(session, change)
            return replace(change, messages=[]) if is_same_question else change
        change = await self._asking(session, written)
        is_in_a_reopened_step = current is not first_open(session.steps)
        if is_in_a_reopened_step or change.current_step == session.current_step:
            return Change(current_step=session.current_step, steps=written)
        return change

    async def _asking(self, session: Session, written: dict[str, Card], step: Step | None = None) -> Change:
        """Run the graph with no answer, for the question of `step` or of the first step that is open."""
        start = SelfAnalysisState(
            messages=[],
            unread=0,
            next_step=step.name if step else None,
            mode=session.mode,
            values=as_values(session.steps | written),
        )
        state = await self._invoke(start)
        return Change(current_step=state["next_step"], messages=state["messages"], steps=written)

    async def _invoke(self, start: SelfAnalysisState) -> Json:
        with without_checkpoints():
            return await self.graph.ainvoke(start, {"recursion_limit": _RECURSION_LIMIT}, context=self.deps)

    def _heeding(self, text: str, session_id: str | None) -> AbstractAsyncContextManager[None]:
        return safety.heeding(text, session_id if _is_id(session_id) else None, self.deps)

    async def _pause(self, session: Session) -> Session:
        """For distress in an edit or a form."""
        withheld = Message(role="user", content=WITHHELD, paused=True)
        return await self._commit(session, await self._pausing(session, [withheld]))

    async def _pausing(self, session: Session, screened: Sequence[Message]) -> Change:
        reply = await pause_message(self._current(session), session.steps, self.deps)
        return Change(current_step=session.current_step, messages=[*screened, reply])

    def _current(self, session: Session) -> Step | None:
        return STEPS.named(session.current_step) if session.current_step else None

    def _new(self, session_id: str | None, mode: Mode | None = None) -> Session:
        if session_id is not None and not _is_id(session_id):
            raise AyumiError("input_schema", f"A session id is text of 1 to {MAX_ID_LENGTH} printable characters.")
        id = session_id or uuid.uuid4().hex
        return Session(id=id, mode=mode or default_mode(self.deps), current_step=STEPS[0].name)

    async def _load(self, session_id: str) -> Session | None:
        session = await self.deps.sessions.load(self.deps.tenant, session_id) if _is_id(session_id) else None
        return replace(session, steps=with_standings(session.steps, session.mode)) if session else None

    async def _reply(self, session: Session, change: Change) -> Reply:
        *before, reply = change.messages
        if any("key" in message for message in before):
            reply = reply | {"version": session.version + 1}
        session = await self._commit(session, replace(change, messages=[*before, reply]))
        return Reply(session, session.messages[-1])

    async def _commit(self, session: Session, change: Change) -> Session:
        for step in STEPS:
            if step.on_save and step.name in change.steps:
                change.steps[step.name] = step.on_save(change.steps[step.name], self.deps.coaching.today())
        change = await safety.attended(session, change, self.deps)
        try:
            if not await self.deps.sessions.commit(self.deps.tenant, session, change):
                raise UserFacingError("conflict", line("outdated"))
        except AyumiError as error:
            if change.signal in ("paused", "asked"):
                await self.deps.coaching.welfare.signal(self.deps.tenant, session.id, change.signal)
                error.help = await help_text("failure", self.deps)
            raise
        return change.applied_to(session)


def _require_seen(session: Session, seen: int | None) -> None:
    if seen is not None and seen != session.version:
        raise UserFacingError("conflict", line("outdated"))


def _asks_the_same(session: Session, change: Change) -> bool:
    """Within a step of an interview, the model's question stands."""
    waiting = waiting_question(session.messages)
    if waiting is None or change.current_step != session.current_step:
        return False
    return session.mode == "interview" or waiting["content"] == change.messages[-1]["content"]


def _confirming(session: Session, steps: Sequence[Step]) -> dict[str, Card]:
    """The cards that confirming changes."""
    cards = {step.name: confirmed(session.steps[step.name]) for step in steps if step.name in session.steps}
    return {name: card for name, card in cards.items() if card != session.steps[name]}


def _marked(message: Message, session: Session, key: str | None, keep: bool) -> Message:
    if key is not None:
        message = message | {"key": key}
    return message | {"kept": True} if keep and safety.can_keep(session) else message


def _repeated(session: Session, sent: Message) -> Reply | None:
    reply = earlier_reply(session.messages, sent)
    return Reply(session, reply) if reply else None


def _unseen(session: Session, sent: list[Message]) -> list[Message]:
    new = unseen(session.messages, sent)
    limited("".join(message["content"] for message in new), MAX_TEXT_LENGTH)
    return new


def _is_id(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH and clean(value) == value


def _not_found() -> AyumiError:
    return UserFacingError("not_found", "セッションが見つかりません。IDを確かめるか、新しく始めてください。")
