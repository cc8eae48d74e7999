"""A worksheet turn: with no model, the student fills each slot of the card in answer to a fixed question.

The card itself says what to ask next. Its `progress` adds: `passed`, the slots to leave as they are; `warned`, the
answer whose wording was queried; `picking` and `target`, for a correction; and `grade`, for working out years.
"""

from datetime import date
from typing import Any

import regex

from graphs.core.scope import Json
from graphs.core.text import length, one_width
from graphs.self_analysis import answers
from graphs.self_analysis.answers import UnreadableError
from graphs.self_analysis.briefing import Situation
from graphs.self_analysis.cards import Card, Cards, card_of, content, in_year_order, revised
from graphs.self_analysis.dialogue import SKIP, Ask, Turn, is_greeting, is_none, is_unsure, line, question_for
from graphs.self_analysis.fields import Items, Number, Slot, Text, dotted, put, slots, without
from graphs.self_analysis.rubric import check
from graphs.self_analysis.schemas import CARDS, Step
from graphs.self_analysis.years import candidate_years, grades, school_year, stated_years

PASS = "この質問をとばす"
KEEP = "このまま進む"
REMOVE = "削除"
NONE = "ない"


def opening(step: Step, cards: Cards, today: date) -> Ask:
    return _Sheet(step, cards, today).ask()


def take_turn(situation: Situation) -> Turn:
    sheet, answer = _Sheet(situation.step, situation.cards, situation.today), situation.answer
    if answer in ("戻る", "もどる", "直す"):
        sheet.progress = {name: kept for name, kept in sheet.progress.items() if name != "target"} | {"picking": True}
        return Turn(sheet.card(), ask=sheet.ask())
    if is_greeting(answer):
        return Turn(sheet.card(), ask=sheet.ask())
    if is_unsure(answer) and sheet.may_stay_empty:
        answer = NONE
    if is_unsure(answer):
        ask = sheet.ask()
        if situation.stuck:
            ask = Ask(f"{ask.question}\n{line('offer_pass')}", [*ask.choices, PASS, SKIP], ask.multiple)
        return Turn(sheet.card(), ask=ask.after(sheet.hint()))
    try:
        sheet.accept(answer)
    except UnreadableError as error:
        return Turn(sheet.card(), ask=sheet.ask().after(str(error)))
    if sheet.picking or sheet.pending():
        return Turn(sheet.card(), ask=sheet.ask())
    return Turn(revised(situation.step, sheet.saved, in_year_order(sheet.chat)), finished=True)


class _Sheet:
    """A working copy of one step's card."""

    def __init__(self, step: Step, cards: Cards, today: date) -> None:
        self.step, self.cards, self.today = step, cards, today
        self.saved = card_of(cards, step)
        self.chat = content(step, self.saved["chat"] if step in cards else self._seed())
        self.progress = dict(self.saved["progress"])

    def card(self) -> Card:
        card = revised(self.step, self.saved, self.chat)
        return card | {"chat": self.chat, "complete": card["complete"] and card["closed"], "progress": self.progress}

    @property
    def picking(self) -> bool:
        return bool(self.progress.get("picking") and self._filled())

    @property
    def may_stay_empty(self) -> bool:
        return not self.picking and (slot := self.pending()) is not None and getattr(slot.field, "least", None) == 0

    def pending(self) -> Slot | None:
        """The slot to ask about: the one being corrected, or else the first that is open."""
        if target := self.progress.get("target"):
            return next((slot for slot in self._slots() if dotted(slot.path) == target), None)
        passed = self.progress.get("passed", [])
        return next((slot for slot in self._slots() if dotted(slot.path) not in passed and _is_open(slot)), None)

    def ask(self) -> Ask:
        if self.picking or (slot := self.pending()) is None:
            names = [f"{number}. {_title(slot)}" for number, slot in enumerate(self._filled(), 1)]
            return Ask(line("pick"), [*names, KEEP])
        if self._needs_grade(slot):
            return Ask(line("grade", "ask"), line("grade", "choices"))
        correcting = "target" in self.progress and not slot.holds_entries
        question = question_for(self.step, slot._replace(value=None) if correcting else slot)
        ask = Ask(
            question,
            self._choices(slot),
            isinstance(slot.field, Items) and slot.role != "advice" and not slot.holds_entries,
        )
        return ask._replace(choices=[REMOVE]) if correcting and _names_entry(slot) else ask

    def hint(self) -> str:
        slot = self.pending()
        texts = line(self.step, "fields", slot.name) if slot else {}
        return str(texts.get("hint", line("no_hurry")))

    def accept(self, answer: str) -> None:
        if self.picking or (slot := self.pending()) is None:
            return self._pick(answer)
        self.progress.pop("picking", None)
        if self._needs_grade(slot) and not stated_years(answer):
            if not grades(answer) and answer != line("grade", "choices")[-1]:
                raise UnreadableError(line("unreadable", "option"))
            self.progress["grade"] = next(iter(grades(answer)), None)
            return None
        passed = [path for path in self.progress.get("passed", []) if path != dotted(slot.path)]
        if answer in (PASS, "パス") or (slot.holds_entries and is_none(answer)):
            # Without the sentence, there is nothing to rate.
            passed += [dotted(s.path) for s in (self._slots() if slot.name == "vision" else [slot])]
            if slot.name == "gaps" and slot.value is None and is_none(answer):
                self.chat = put(self.chat, slot.path, [])
        elif answer == REMOVE and _names_entry(slot):
            self.chat, passed = without(CARDS[self.step], self.chat, {slot.path}), []
        else:
            self._fill(slot, answer)
        self.progress["passed"] = passed
        self.progress.pop("target", None)
        return None

    def _fill(self, slot: Slot, answer: str) -> None:
        if answer == REMOVE:
            raise UnreadableError(line("unreadable", "remove"))
        if is_none(answer) and slot.role != "advice" and slot.name != "who":
            raise UnreadableError(f"{self.hint()}\n{line('offer_pass')}")
        years = self._years(answer) if slot.role == "year" and not stated_years(answer) else []
        value = years[0] if len(years) == 1 else answers.read(slot, answer, self.today)
        self._vet(slot, value, answer)
        self.chat = content(self.step, put(self.chat, slot.path, value))

    def _vet(self, slot: Slot, value: Any, answer: str) -> None:
        violations = [v for v in check(slot.field, value) if v.severity != "missing"]
        if hard := [v.message for v in violations if v.severity == "hard" and not _is_order(slot, v.path)]:
            raise UnreadableError(line("unreadable", "skills") if slot.name == "skills" else hard[0])
        if slot.holds_entries or self.progress.get("warned") == answer:
            return
        for doubt in (violation for violation in violations if violation.severity == "soft"):
            item = value[doubt.path[0]] if doubt.path else None
            if item is None or item not in (slot.value or ()):  # One that is in the list has been queried, and kept.
                self.progress["warned"] = answer
                which = line("doubted").format(item=item) if item else ""
                raise UnreadableError(which + doubt.message + line("insist"))

    def _pick(self, answer: str) -> None:
        filled, number = self._filled(), regex.match(r"[0-9]{1,4}", one_width(answer))
        named = [s for n, s in enumerate(filled, 1) if (n == int(number[0]) if number else answer == s.field.label)]
        if named:
            self.progress["target"] = dotted(named[0].path)
        elif answer != KEEP and not is_none(answer):
            raise UnreadableError(line("unreadable", "option"))
        if self.saved["complete"]:
            self.progress["passed"] = [dotted(slot.path) for slot in self._slots()]
        self.progress.pop("picking", None)

    def _slots(self) -> list[Slot]:
        return [slot for slot in slots(CARDS[self.step], self.chat) if slot.role != "computed"]

    def _filled(self) -> list[Slot]:
        passed = self.progress.get("passed", [])
        return [slot for slot in self._slots() if slot.value is not None or dotted(slot.path) in passed]

    def _seed(self) -> Json:
        """The episode is the first event of the timeline."""
        episode = card_of(self.cards, Step.MOTIVATION)["chat"]["episode"] or {}
        if self.step is not Step.HISTORY or not (episode.get("what") and episode.get("when")):
            return {}
        return {"timeline": [answers.event(f"{episode['what']}（{episode['when']}）") | {"detail": episode["how"]}]}

    def _needs_grade(self, slot: Slot) -> bool:
        return slot.role == "year" and "grade" not in self.progress and bool(grades(slot.entry or ""))

    def _years(self, text: str) -> list[int]:
        grade = self.progress.get("grade")
        return candidate_years(text, this_year=self.today.year, offset=grade and school_year(self.today) - grade)

    def _choices(self, slot: Slot) -> list[str]:
        """A menu, or answers derived from earlier ones for the student to confirm."""
        match slot.field:
            case Number(role="year"):
                return [f"{year}年" for year in self._years(slot.entry or "")]
            case Number(role="rating", low=low, high=high):
                return [str(number) for number in range(low, high + 1)]
            case Text(options=dict() as options):
                return list(options.values())
            case Items(least=least, or_none=or_none) if least == 0 or or_none or (slot.holds_entries and slot.value):
                return [NONE]
        return self._derived(slot.name) or list(line(self.step, "fields", slot.name).get("choices", []))

    def _derived(self, name: str) -> list[str]:
        chats: dict[str, Any] = {step: card_of(self.cards, step)["chat"] for step in Step}
        match name:
            case "skills":
                return list(line("skills").values())
            case "strengths":
                skills = [skill for event in chats[Step.HISTORY]["timeline"] or [] for skill in event["skills"] or []]
                return [line("skills").get(skill, skill) for skill in dict.fromkeys(skills)]
            case "growth_edges":
                return [
                    gap["gap"] for gap in sorted(chats[Step.GAP]["gaps"] or [], key=lambda g: -(g["severity"] or 0))
                ]
            case "summary":
                episode = chats[Step.MOTIVATION]["episode"] or {}
                parts = (episode.get("what"), episode.get("insight"), chats[Step.FUTURE]["future"])
                joined = "".join(f"{part.rstrip('。！!')}。" for part in parts if part)
                return [joined] if 0 < length(joined) <= 140 else []
        return []


def _is_open(slot: Slot) -> bool:
    """A list of entries stays open for more until it is full or the student says that is all."""
    if slot.holds_entries and slot.value:
        return len(slot.value) != getattr(slot.field, "most", None)
    return not slot.filled


def _is_order(slot: Slot, path: tuple[Any, ...]) -> bool:
    """Events may come in any order: they are sorted when the step closes."""
    return slot.name == "timeline" and not path


def _names_entry(slot: Slot) -> bool:
    return slot.entry is not None and slot.value == slot.entry


def _title(slot: Slot) -> str:
    if slot.holds_entries:
        return f"{slot.field.label}を追加"
    if not slot.entry:
        return slot.field.label
    return f"{slot.entry[:12]}{'…' if len(slot.entry) > 12 else ''}：{slot.field.label}"
