"""What the model is told on a turn: the step's prompt, the saved steps and the latest exchanges, and no more."""

import json
from collections.abc import Iterator
from itertools import dropwhile
from typing import cast

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, merge_message_runs

import prompts
from graphs.core.contract import closed_object
from graphs.core.masking import PERSONAL, mask, mask_all
from graphs.core.scope import Json
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.language.years import school_year
from graphs.self_analysis.situation import Situation
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS

RECENT_MESSAGES = 12
RECENT_MESSAGE_LENGTH = 1_000


def instructions(situation: Situation) -> str:
    step = situation.step
    today = situation.today
    others = [other for other in STEPS if other.name in situation.cards and other is not step]
    saved = {other.title: other.content(situation.cards[other.name]["chat"]) for other in others}
    return prompts.read("self_analysis/turn.md").format(
        coach=prompts.read("self_analysis/coach.md"),
        step=prompts.read(step.prompt),
        today=f"{today.year}年{today.month}月（{school_year(today)}年度）",
        saved=_masked_json(saved),
        draft=_masked_json(step.content(situation.card["chat"])),
        hints="\n".join(_hints(situation)),
    )


def dialogue(situation: Situation) -> list[AnyMessage]:
    """The latest exchanges as alternating turns that start with the student's, as some chat templates demand."""
    recent = [message for message in situation.earlier if not message.get("paused")][-RECENT_MESSAGES:]
    turns = [(message["role"], mask(message["content"], PERSONAL)[:RECENT_MESSAGE_LENGTH]) for message in recent]
    turns += [(message["role"], mask(message["content"], PERSONAL)) for message in situation.unread]
    kept = dropwhile(lambda turn: turn[0] != "user", turns)
    messages = [HumanMessage(text) if role == "user" else AIMessage(text) for role, text in kept]
    return cast("list[AnyMessage]", merge_message_runs(messages))


def reply_schema(step: Step) -> Json:
    chat = closed_object(step.card.schema()["properties"] | {"question": {"type": "string"}})
    return {"title": step.name, **closed_object({"cot": {"type": "string"}, "chat": chat})}


def _hints(situation: Situation) -> Iterator[str]:
    if situation.whole_text:
        yield line("hints", "whole_text")
    if situation.stuck:
        yield line("hints", "stuck")
    if situation.card["closed"]:
        yield line("hints", "reopened")
    # A small model copies the draft's nulls turn after turn, and asks about something else.
    missing = [dotted(slot.path) for slot in situation.step.unsaid(situation.card["chat"])]
    is_begun = situation.step.name in situation.cards
    if missing and is_begun:
        yield line("hints", "missing").format(paths="、".join(missing))


def _masked_json(data: Json) -> str:
    return json.dumps(mask_all(data, only=PERSONAL), ensure_ascii=False)
