"""Recorded cases played through the real coach. The model answers as recorded, and its audit objects to nothing."""

import json
from dataclasses import dataclass, field, replace
from datetime import date

from app.coach.reports.formats import FORMATS
from app.coach.reports.sheet import Cover
from graphs.core.deps import Coaching
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import build_graph
from graphs.self_analysis.steps import STEPS
from tests.support.model import Says

GRAPH = build_graph()


def coach_on(deps, today=date(2026, 12, 26)):
    return Coach(GRAPH, replace(deps, coaching=Coaching(today=lambda: today)))


def always(model, reply):
    """The same reply to a turn and to its repair."""
    model.otherwise = lambda _: Says(json.dumps(reply, ensure_ascii=False))


def at(chat, path):
    for key in path.split("."):
        if isinstance(chat, list):
            chat = chat[int(key)] if int(key) < len(chat) else None
        elif chat is not None:
            chat = chat.get(key)
    return chat


async def standing_after(case, model, deps, **extra):
    """What becomes of a grounding case's value: `own`, `unconfirmed`, `suggested`, or `lost`."""
    coach = coach_on(deps)
    session = await coach.start()
    while session.current_step != case["step"]:
        session = await coach.skip(session.id, session.current_step)
    *earlier, last = case["said"]
    always(model, {"chat": {"question": "もう少し教えていただけますか？"}})
    for said in earlier:
        await coach.answer(session.id, said)
    always(model, {"chat": case["chat"], **extra})
    card = (await coach.answer(session.id, last)).session.steps[case["step"]]
    path = case["path"]
    if at(card["chat"], path) != at(case["chat"], path):
        return "lost"
    return "unconfirmed" if path in card["unconfirmed"] else "suggested" if path in card["suggestions"] else "own"


@dataclass
class Replayed:
    session: object = None
    turns: int = 0
    asked_again: list = field(default_factory=list)
    """The questions for something that the model had already written down."""

    def report(self, format):
        return FORMATS[format].render(self.session, Cover())


async def replay(interview, model, deps, **options):
    """A recorded turn is left out once its step is over: it answered a question that is no longer asked."""
    coach = coach_on(deps, **options)
    played = Replayed(await coach.start())
    for turn in interview["turns"]:
        step = STEPS.named(turn["step"])
        while played.session.current_step and STEPS.named(played.session.current_step).order < step.order:
            played.session = await coach.skip(played.session.id, played.session.current_step)
        if played.session.current_step != step.name:
            continue
        reply = next((reply for reply in turn["replies"] if "chat" in reply), {"chat": {}})
        always(model, reply)
        played.session, message = await coach.answer(played.session.id, turn["student"])
        played.turns += 1
        if played.session.current_step == step.name:
            still_open = {slot.path for slot in step.unsaid(step.content(step.card.tidied(reply["chat"])))}
            if any(slot.path not in still_open for slot in step.unsaid(message["chat"])[:1]):
                played.asked_again.append(message["content"])
    return played
