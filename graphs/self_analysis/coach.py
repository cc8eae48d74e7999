"""Everything that can be done to a session. Each action reads it, works out a change, and commits that once."""

import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, ModelFaultError, UserFacingError
from graphs.core.json_data import clean_all
from graphs.core.record import recording
from graphs.core.runtime.internals import without_checkpoints
from graphs.core.scope import Json
from graphs.core.sessions import Change, Message, Session
from graphs.core.text import MAX_TEXT_LENGTH, clean
from graphs.self_analysis.cards import card_of, closed, dated, edited, first_open, rated, saving
from graphs.self_analysis.dialogue import Ask, line
from graphs.self_analysis.graph import (
    PREFIX,
    CoachGraph,
    Mode,
    SelfAnalysisState,
    cards_in,
    coach_message,
    default_mode,
    opening,
    pause_message,
)
from graphs.self_analysis.history import MAX_MESSAGE_LENGTH, limited, read_messages, unseen
from graphs.self_analysis.rubric import step_named
from graphs.self_analysis.safety import WITHHELD, in_distress
from graphs.self_analysis.schemas import Step

MAX_ID_LENGTH = 200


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
        return await self._commit(session, self._moving(session, Step.FUTURE, {}))

    async def get(self, session_id: str) -> Session:
        if session := await self._load(session_id):
            return session
        raise _not_found()

    async def delete(self, session_id: str) -> None:
        if not (_is_id(session_id) and await self.deps.sessions.delete(self.deps.tenant, session_id)):
            raise _not_found()

    async def answer(self, session_id: str, text: str, *, key: str | None = None) -> Reply:
        """Take one answer. Sent again with the same `key`, it gets the first reply and stores nothing."""
        (message,) = read_messages([{"role": "user", "content": text}])
        session = await self.get(session_id)
        if key is not None:
            message["key"] = key
        try:
            return _earlier_reply(session, message) or await self._turn(session, [message])
        except AyumiError as error:
            # The turn that won the race may have been this one's twin.
            if error.kind == "conflict" and (reply := _earlier_reply(await self.get(session_id), message)):
                return reply
            raise

    async def converse(self, messages: Any, session_id: str | None, *, key: str | None = None) -> Reply:
        """Take a whole history or its newest message, and start the session if it does not exist."""
        sent = read_messages(messages)
        session = (await self._load(session_id) if session_id else None) or self._new(session_id)
        if key is not None:
            sent[-1]["key"] = key
        if reply_before := _earlier_reply(session, sent[-1]):
            return reply_before
        new = unseen(session.messages, sent)
        limited("".join(message["content"] for message in new), MAX_TEXT_LENGTH)
        if not new:
            return Reply(session, session.messages[-1])
        if session.mode == "interview":
            return await self._turn(session, new)
        for answer in (message for message in new if message["role"] == "user"):  # Each fills its own slot.
            session, reply = await self._turn(session, [answer])
        return Reply(session, reply)

    async def analyze(self, messages: Any) -> Reply:
        """Read an essay or transcript into a new session, step after step, until one lacks material."""
        sent = unseen([], read_messages(messages, MAX_TEXT_LENGTH))
        limited("".join(message["content"] for message in sent), MAX_TEXT_LENGTH)
        session = self._new(None)
        if _distressed(sent := [_screened(message) for message in sent]):  # The writer has the file: keep none of it.
            return Reply(session, pause_message(Step.FUTURE, {}, self.deps))
        self.deps.require_model("Analyzing a text")
        return await self._turn(session, sent, whole_text=True)

    async def skip(self, session_id: str, name: str) -> Session:
        session, step = await self.get(session_id), step_named(name)
        card = closed(card_of(session.steps, step), skipped=True)
        return await self._commit(session, self._saving(session, step, card))

    async def reopen(self, session_id: str, name: str) -> Session:
        session, step = await self.get(session_id), step_named(name)
        reached = first_open(session.steps)
        if reached and step in reached.later and step not in session.steps:
            raise UserFacingError("conflict", "そのステップには、まだ進んでいません。")
        card = card_of(session.steps, step)
        card = card | {"progress": {name: kept for name, kept in card["progress"].items() if name != "target"}}
        card["progress"]["picking"] = True
        return await self._commit(session, self._moving(session, step, {step.value: card}))

    async def edit(self, session_id: str, name: str, chat: Json, moods: Mapping[str, int] | None = None) -> Session:
        """Save the student's own changes to a card. Fields that `chat` leaves out stay as they are."""
        session, step = await self.get(session_id), step_named(name)
        text = limited(json.dumps(chat := clean_all(chat), ensure_ascii=False), MAX_MESSAGE_LENGTH)
        if in_distress(text.replace("\\n", "\n").replace('"', "\n")):
            return (await self._pause(session, [WITHHELD])).session
        card = edited(step, card_of(session.steps, step), chat)
        card = card if moods is None else rated(card, clean_all(moods))
        return await self._commit(session, self._saving(session, step, closed(card) if card["complete"] else card))

    async def _turn(self, session: Session, new: Sequence[Message], *, whole_text: bool = False) -> Reply:
        new = [_screened(message) for message in new]
        if _distressed(new):
            return await self._pause(session, new)
        if session.current_step is None:
            change = Change(current_step=None, messages=[*new, coach_message(Ask(line("done")), None, {}, None)])
        else:
            if not whole_text:
                new[-1]["step"] = session.current_step
            try:
                change = await self._run(session, new, whole_text)
            except ModelFaultError as error:
                if error.fault != "self_harm":
                    raise ModelFaultError(error.fault, error.remedy, for_student=_advice(error)) from None
                if whole_text:
                    return Reply(session, pause_message(Step.FUTURE, {}, self.deps))
                return await self._pause(session, [*map(_filtered, new)])
        return Reply(await self._commit(session, change), change.messages[-1])

    async def _run(self, session: Session, new: list[Message], whole_text: bool) -> Change:
        if session.mode == "interview":
            self.deps.require_model("This session is an interview, which")
        start = state_of(session) | {
            "messages": [*session.messages, *new],
            "unread": len(new),
            "whole_text": whole_text,
        }
        with recording("self-analysis turn", "workflow", self.deps.tracing.report), without_checkpoints():
            state = await self.graph.ainvoke(start, {"recursion_limit": len(Step) + 2}, context=self.deps)
        return Change(
            current_step=state["next_step"],
            messages=state["messages"][len(session.messages) :],
            steps={name: card for name, card in cards_in(state["values"]).items() if card != session.steps.get(name)},
            notes=state["notes"],
        )

    async def _pause(self, session: Session, new: Sequence[Message]) -> Reply:
        reply = pause_message(_current(session), session.steps, self.deps)
        change = Change(current_step=session.current_step, messages=[*new, reply])
        return Reply(await self._commit(session, change), reply)

    def _saving(self, session: Session, step: Step, card: Any) -> Change:
        """Save a card outside a turn, and ask a new question if that changes what the student is to answer."""
        written, current = saving(session.steps, step, card), _current(session)
        cards = session.steps | written
        revisiting = current not in (step, first_open(session.steps))
        following = current if revisiting or (current is step and not card["closed"]) else first_open(cards)
        if following is current is not step:
            return Change(current_step=session.current_step, steps=written)
        return self._moving(session, following, written)

    def _moving(self, session: Session, step: Step | None, written: Json) -> Change:
        cards, name = session.steps | written, step and step.value
        message = coach_message(opening(step, session.mode, cards, self.deps), step, cards, name)
        return Change(current_step=name, messages=[message], steps=written)

    def _new(self, session_id: str | None, mode: Mode | None = None) -> Session:
        if session_id is not None and not _is_id(session_id):
            raise AyumiError("input_schema", f"A session id is text of 1 to {MAX_ID_LENGTH} printable characters.")
        return Session(id=session_id or uuid.uuid4().hex, mode=mode or default_mode(self.deps), current_step="FUTURE")

    async def _load(self, session_id: str) -> Session | None:
        return await self.deps.sessions.load(self.deps.tenant, session_id) if _is_id(session_id) else None

    async def _commit(self, session: Session, change: Change) -> Session:
        if Step.REFLECT in change.steps:
            change.steps[Step.REFLECT] = dated(change.steps[Step.REFLECT], self.deps.coaching.today())
        if not await self.deps.sessions.commit(self.deps.tenant, session, change):
            raise UserFacingError(
                "conflict", "別の画面で先に更新されました。最新の質問を確かめて、もう一度送ってください。"
            )
        return change.applied_to(session)


def state_of(session: Session) -> SelfAnalysisState:
    return SelfAnalysisState(
        messages=list(session.messages),
        session_id=session.id,
        next_step=session.current_step,
        mode=session.mode,
        values={PREFIX + name: card for name, card in session.steps.items()},
    )


def _current(session: Session) -> Step | None:
    return Step(session.current_step) if session.current_step else None


def _screened(message: Message) -> Message:
    """A copy of the message, without its words if they show distress."""
    return _withheld(message) if in_distress(message["content"]) else message.copy()


def _withheld(message: Message) -> Message:
    return message | {"content": WITHHELD["content"], "paused": True}


def _filtered(message: Message) -> Message:
    """The filter does not say which of the new answers it was."""
    return _withheld(message) | {"filtered": True} if message["role"] == "user" else message


def _advice(error: ModelFaultError) -> str:
    """What the student can do about it."""
    texts = line("model_failed")
    return str(texts.get(error.fault, texts["lasting"]))


def _distressed(screened: Sequence[Message]) -> bool:
    return any(message["role"] == "user" and message.get("paused") for message in screened)


def _earlier_reply(session: Session, sent: Message) -> Reply | None:
    for place, stored in enumerate(session.messages if "key" in sent else ()):
        if stored.get("key") == sent["key"]:
            # Words that a provider's filter withheld are not there to compare.
            if stored["content"] != _screened(sent)["content"] and not stored.get("filtered"):
                raise AyumiError("conflict", "This Idempotency-Key was used for a different answer. Use a new one.")
            return Reply(session, session.messages[place + 1])
    return None


def _is_id(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH and clean(value) == value


def _not_found() -> AyumiError:
    return UserFacingError("not_found", "セッションが見つかりません。IDを確かめるか、新しく始めてください。")
