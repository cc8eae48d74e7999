"""Which of the model's own words are fit to show or to keep: its question, what it says before that, and its notes."""

import regex

import prompts
from graphs.core.japanese import comparable
from graphs.core.sessions import Note
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.interview.grounding import Grounded
from graphs.self_analysis.language.asides import asks_a_question, asks_for_their_story
from graphs.self_analysis.situation import Situation

MAX_QUESTION_LENGTH = 300
MAX_SAY_LENGTH = 200
_CLAIMS_A_CHANGE = regex.compile("(?:直|修正|訂正|変更|消|削除)し(?:まし|てお)|変え(?:まし|てお)")
_CLOSING_QUESTIONS = regex.compile(r"[^。！!\n]*[？?]\s*$")
_RAW_REPLY = regex.compile(r"[{}]|```|\bcot\b")


def usable_question(grounded: Grounded, situation: Situation) -> str | None:
    """A question that was written for a card which we did not accept would ask for the wrong thing."""
    step = situation.step
    checked = grounded.checked
    written_for = step.card.without(checked.draft.reply.chat, {fault.path for fault in checked.broken})
    lacked = [slot.path for slot in step.unsaid(written_for)]
    lacks_the_same = lacked == [slot.path for slot in step.unsaid(grounded.settled.accepted)]
    question: str = checked.draft.reply.chat["question"]
    is_going_round = [pair.question for pair in situation.dialogue_here[-2:]] == [question] * 2
    is_usable = not checked.broken and lacks_the_same and len(question) <= MAX_QUESTION_LENGTH and not is_going_round
    return question if is_usable and _is_fit_to_show(question, grounded, situation) else None


def usable_say(grounded: Grounded, situation: Situation) -> str:
    """What the coach heard, or its answer to the student. It may retell a rejected value in other words."""
    if asks_for_their_story(situation.answer) and not situation.whole_text:
        return str(line("not_for_you"))
    checked = grounded.checked
    say = checked.draft.reply.say
    if not say:
        return ""
    rests_on_a_falsehood = bool(checked.rejections or grounded.struck or checked.corrected.refused)
    if _CLAIMS_A_CHANGE.search(say) and not checked.corrected.changes:
        rests_on_a_falsehood |= grounded.settled.card["chat"] == situation.step.content(situation.card["chat"])
    if not rests_on_a_falsehood and len(say) <= MAX_SAY_LENGTH and _is_fit_to_show(say, grounded, situation):
        statements = _CLOSING_QUESTIONS.sub("", say).strip()  # The turn's one question follows.
        if statements:
            return statements
    return str(line("no_answer")) if asks_a_question(situation.answer) else ""


def usable_notes(grounded: Grounded, situation: Situation) -> list[Note]:
    draft = grounded.checked.draft
    notes = []
    for note in draft.notes:
        inventions = situation.testimony.inventions(note["content"], advice=True)
        if all(word.isascii() for word in inventions):  # A memo may name steps and fields, which no student gave.
            notes.append(note)
    if draft.reply.cot:
        notes.append(Note(step=situation.step.name, kind="cot", content=draft.reply.cot))
    return [note for note in notes if not _repeats_a_rejection(note["content"], grounded)]


def _is_fit_to_show(text: str, grounded: Grounded, situation: Situation) -> bool:
    is_raw = bool(_RAW_REPLY.search(text))
    is_from_the_sample = f'"{text}"' in prompts.read(situation.step.prompt)  # It is about another student.
    is_untrue = _repeats_a_rejection(text, grounded) or situation.testimony.inventions(text, advice=True)
    return not (is_raw or is_from_the_sample or is_untrue)


def _repeats_a_rejection(text: str, grounded: Grounded) -> bool:
    rejected = [word for rejection in grounded.checked.rejections for word in rejection.words]
    rejected += [str(leaf.value) for leaf in grounded.struck]
    return any(comparable(word) in comparable(text) for word in rejected)
