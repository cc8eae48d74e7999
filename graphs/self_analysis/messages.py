"""The coach's own messages."""

from collections.abc import Sequence
from datetime import date

from graphs.core.deps import Deps
from graphs.core.distress.help import help_text
from graphs.core.sessions import Message
from graphs.self_analysis.cards.card import Cards
from graphs.self_analysis.dialogue import GO_ON, Ask, line
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps import STEPS
from graphs.self_analysis.worksheet.page import Page


def opening(step: Step | None, mode: str, cards: Cards, today: date) -> Ask:
    """The fixed question with which a step starts, or starts again. With no step left, the closing words."""
    if step is None:
        return Ask(line("done") if mode == "worksheet" else _closing(cards))
    if mode == "worksheet":
        ask = Page.of(step, cards, today).ask()
        if not cards:
            ask = ask.after(line("ways_round"))
        return ask if step.name in cards else ask.after(step.intro)
    if step.saved(cards)["complete"]:
        return Ask(line("reopened").format(title=step.title))
    return Ask(step.opener)


def coach_message(ask: Ask, shown: Step | None, cards: Cards, asked: Step | None) -> Message:
    """A question of the step `asked`, with the card of the step `shown`."""
    chat = shown.saved(cards)["chat"] if shown else {}
    message = Message(
        role="assistant",
        content=ask.question,
        chat=chat | {"question": ask.question},
        next_step=asked.name if asked else None,
    )
    if shown:
        message["step"] = shown.name
    if ask.choices:
        message["choices"] = list(ask.choices)
        message["multiple"] = ask.multiple
    return message


async def pause_message(step: Step | None, cards: Cards, deps: Deps) -> Message:
    return coach_message(Ask(await help_text("pause", deps), [GO_ON]), step, cards, step) | {"paused": True}


def spoken(message: Message) -> str:
    """All that the coach says in a message, for a client that shows one text."""
    return "\n".join(filter(None, [message.get("say"), message["content"]]))


def waiting_question(messages: Sequence[Message]) -> Message | None:
    """The coach's last message, unless that was a pause, which leaves the one before it standing."""
    asked = (message for message in reversed(messages) if message["role"] == "assistant")
    return next((message for message in asked if not message.get("paused")), None)


def _closing(cards: Cards) -> str:
    actions = (step.next_action(step.saved(cards)) for step in STEPS if step.next_action)
    action = next(filter(None, actions), None)
    return "\n".join([line("done"), line("next_action").format(action=action) if action else line("next_talk")])
