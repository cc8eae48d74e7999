"""What the model is told on a turn: the step's prompt, the saved steps and the latest exchanges, and no more."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import dropwhile
from typing import cast

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, merge_message_runs

import prompts
from graphs.core.masking import PERSONAL, mask, mask_all
from graphs.core.sessions import Message
from graphs.self_analysis.cards import Card, Cards, card_of, content
from graphs.self_analysis.dialogue import is_none, is_unsure, line
from graphs.self_analysis.schemas import CARDS, Step
from graphs.self_analysis.testimony import Testimony
from graphs.self_analysis.years import school_year

RECENT_MESSAGES = 12
RECENT_MESSAGE_LENGTH = 1_000


@dataclass(frozen=True, kw_only=True)
class Situation:
    """A step at the moment an answer arrives."""

    session_id: str
    step: Step
    cards: Cards
    earlier: Sequence[Message]
    unread: Sequence[Message]
    """This turn's messages: one answer, or an imported history or text."""
    whole_text: bool
    today: date

    @property
    def card(self) -> Card:
        return card_of(self.cards, self.step)

    @property
    def answer(self) -> str:
        return self.unread[-1]["content"]

    @property
    def stuck(self) -> bool:
        """Whether this is at least the second わからない in a row."""
        before = [m["content"] for m in _answers(self.earlier)[-1:] if m.get("step") == self.step]
        blank = (is_unsure(text) or (is_none(text) and self.step is not Step.GAP) for text in (*before, self.answer))
        return bool(before) and all(blank)

    def testimony(self) -> Testimony:
        here = list(self.card.get("edits", []))
        elsewhere = [edit for card in self.cards.values() for edit in card.get("edits", [])]
        for message in _answers([*self.earlier, *self.unread]):
            (here if message.get("step", self.step) == self.step else elsewhere).append(message["content"])
        return Testimony(here, elsewhere, self.today, unsure=is_unsure(self.answer))


def instructions(situation: Situation) -> str:
    step, today = situation.step, situation.today
    saved = {CARDS[s].label: content(s, situation.cards[s]["chat"]) for s in Step if s in situation.cards and s != step}
    hints = {"whole_text": situation.whole_text, "stuck": situation.stuck, "reopened": situation.card["closed"]}
    return prompts.read("self_analysis/turn.md").format(
        coach=prompts.read("self_analysis/coach.md"),
        step=prompts.read(f"self_analysis/{step.lower()}.md"),
        today=f"{today.year}年{today.month}月（{school_year(today)}年度）",
        saved=json.dumps(mask_all(saved, only=PERSONAL), ensure_ascii=False),
        draft=json.dumps(mask_all(content(step, situation.card["chat"]), only=PERSONAL), ensure_ascii=False),
        hints="\n".join(line("hints", name) for name, applies in hints.items() if applies),
    )


def dialogue(situation: Situation) -> list[AnyMessage]:
    """The latest exchanges as alternating turns that start with the student's, as some chat templates demand."""
    recent = [message for message in situation.earlier if not message.get("paused")][-RECENT_MESSAGES:]
    turns = [(message["role"], mask(message["content"], PERSONAL)[:RECENT_MESSAGE_LENGTH]) for message in recent]
    turns += [(message["role"], mask(message["content"], PERSONAL)) for message in situation.unread]
    kept = dropwhile(lambda turn: turn[0] != "user", turns)
    messages = [HumanMessage(text) if role == "user" else AIMessage(text) for role, text in kept]
    return cast("list[AnyMessage]", merge_message_runs(messages))


def _answers(messages: Sequence[Message]) -> list[Message]:
    return [message for message in messages if message["role"] == "user" and not message.get("paused")]
