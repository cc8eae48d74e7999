"""The end of an interview turn: the step is over when its card is full, and otherwise there is a next question."""

from dataclasses import replace

from graphs.self_analysis.cards.card import Card, closed
from graphs.self_analysis.cards.progress import Progress, for_next_question
from graphs.self_analysis.dialogue import NONE, NOTHING_LACKS, SKIP, Ask, line
from graphs.self_analysis.fields.asked import Slot
from graphs.self_analysis.fields.paths import dotted
from graphs.self_analysis.interview.choices import choices_for
from graphs.self_analysis.interview.completion import asks_for_more, ends_step
from graphs.self_analysis.interview.consequences import consequences
from graphs.self_analysis.interview.grounding import Grounded
from graphs.self_analysis.interview.speaking import usable_notes, usable_question, usable_say
from graphs.self_analysis.situation import Finish, Situation, Stay


def after_interview(grounded: Grounded, situation: Situation) -> Stay | Finish:
    others = consequences(grounded.checked.corrected, situation)
    return replace(
        _outcome(grounded, situation),
        say=[*filter(None, [usable_say(grounded, situation)]), *others.remarks],
        others=others.cards,
        corrected=others.corrected,
        notes=usable_notes(grounded, situation),
    )


def _outcome(grounded: Grounded, situation: Situation) -> Stay | Finish:
    step = situation.step
    card = grounded.settled.card
    question = usable_question(grounded, situation)
    may_ask_again = not card["progress"].get("asked_again") and not situation.whole_text
    if grounded.lost and may_ask_again:
        return _stay(card, Ask(line("miswritten").format(sentence=grounded.lost)), {"asked_again": True}, situation)
    if ends_step(grounded.checked, grounded.settled, situation):
        is_about_this_step = bool(step.unsaid(card["chat"])) or step.is_still_asked_about(question or "")
        return Finish(closed(card), Ask(question) if question and not is_about_this_step else None)

    missing = step.unsaid(card["chat"])
    if not missing:
        if asks_for_more(grounded.checked, situation):
            return _stay(card, Ask(question or line("any_more"), [NONE]), {"asked_for_more": True}, situation)
        return _stay(card, Ask(question or line("say_again")), {}, situation)
    if step.lacks_only_more_entries(card["chat"]) and not grounded.checked.is_broken:
        return _stay(card, Ask(missing[0].question, [NONE]), {"asked_for_more": True}, situation)
    return _stay(card, *_asking_for(missing, question, grounded, situation), situation)


def _asking_for(
    missing: list[Slot], question: str | None, grounded: Grounded, situation: Situation
) -> tuple[Ask, Progress]:
    """The question for a card that lacks something, and what to remember of it when its answer comes."""
    settled = grounded.settled
    if situation.is_at_a_loss:
        return _offering(missing[0], question, situation)
    if settled.doubts_none:
        return Ask(line("any_at_all"), [NOTHING_LACKS]), {"offered": dotted(missing[0].path)}
    for slot in missing:
        quote = next((quote for path, quote in settled.emptied.items() if path[: len(slot.path)] == slot.path), None)
        if quote:
            ask = Ask(line("you_said").format(quote=quote.rstrip("。")) + slot.question)
            return ask, {"asked_anew": dotted(slot.path)}
    return Ask(question or missing[0].question), {}


def _offering(slot: Slot, question: str | None, situation: Situation) -> tuple[Ask, Progress]:
    """Something to pick: answers that fill the slot, or else ways into the step's subject."""
    step = situation.step
    question = question or (step.easier if situation.stuck else slot.question)
    choices = choices_for(slot, situation)
    if choices:
        offer = line("offer_choices").format(label=slot.field.label)
        ask = Ask(f"{question}\n{offer}", choices, slot.field.takes_several)
    else:
        is_blank = not any(step.card.leaves(situation.card["chat"]))
        ask = Ask(question, step.leads if is_blank else ())
    if situation.stuck:
        ask = Ask(f"{ask.question}\n{line('offer_skip')}", [*ask.choices, SKIP], ask.multiple)
    return ask, {"offered": dotted(slot.path)} if choices else {}


def _stay(card: Card, ask: Ask, progress: Progress, situation: Situation) -> Stay:
    """A card is not complete until it has been closed once."""
    is_complete = card["complete"] and situation.card["complete"]
    return Stay(card | {"complete": is_complete, "progress": for_next_question(card["progress"], progress)}, ask)
