"""What a step declares, and a table of steps. Each module of `steps/` holds one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import prompts
from graphs.core.errors import AyumiError
from graphs.core.scope import Json
from graphs.self_analysis.cards.card import Card, Cards, blank_card
from graphs.self_analysis.fields.asked import Slot
from graphs.self_analysis.fields.entries import Entries
from graphs.self_analysis.fields.field import Field
from graphs.self_analysis.fields.group import Group
from graphs.self_analysis.fields.numbers import Score
from graphs.self_analysis.fields.rules import OPTIONAL_ROLES, Rule
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.layout.blocks import Block, Closing
from graphs.self_analysis.layout.essay import Contribution
from graphs.self_analysis.layout.view import View


class Bypass(NamedTuple):
    """A conditional edge past a step, from the one before it."""

    when: Callable[[Cards], bool]
    reason: str
    """Shown in place of the step."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Step:
    name: str
    """In capitals. It names the graph's node, the stored card and the schema of the model's reply."""
    order: int
    """Steps follow one another from the lowest to the highest."""
    title: str
    fields: Mapping[str, Field]
    """The card, in the order of asking. It is complete when every field that is the student's to give is filled."""
    bypass: Bypass | None = None
    on_save: Callable[[Card, date], Card] | None = None

    # In an interview
    prompt: str
    """Its file, under `prompts/`."""
    opener: str
    easier: str
    """The question for a student who is stuck, if the model's cannot be shown."""
    leads: Sequence[str] = ()
    """First answers to pick from, for a student who has none."""
    question_rule: Rule | None = None
    plans_first_turn: bool = False

    # In a worksheet
    intro: str
    seed: Callable[[Cards, date], Json] | None = None
    """What the card starts with, from the earlier ones."""
    copies: Callable[[Cards], Sequence[str | None]] | None = None
    """The texts that it seeds or offers from the earlier cards. One that is still on the card follows a correction."""
    minutes: int = 5
    """About how long its form takes."""

    # Afterwards
    layout: Callable[[View], Iterable[Block]]
    """Its part of the sheet, once anything is on the card."""
    essay: Sequence[Contribution] = ()
    closing: Callable[[Card], Closing | None] | None = None
    next_action: Callable[[Card], str | None] | None = None
    """What the student has said that they will do first, for the last words of an interview."""

    @cached_property
    def card(self) -> Group:
        return Group(self.title, fields=self.fields)

    @cached_property
    def chat(self) -> Group:
        """The card and the question that follows it."""
        return Group(self.title, fields={**self.fields, "question": Text("質問", rule=self.question_rule)})

    @property
    def deniable(self) -> list[str]:
        """The lists of which the student may say that there is nothing to put in them."""
        return [name for name, field in self.fields.items() if isinstance(field, Entries) and field.or_none]

    def saved(self, cards: Cards) -> Card:
        """Its card among a session's, or a blank one."""
        return cards.get(self.name) or blank_card(dict.fromkeys(self.fields))

    def content(self, chat: Json) -> Json:
        """A well-typed chat in its declared shape, without its question, and with what code derives."""
        shaped: Json = self.card.without(chat, ())
        return shaped | {name: field.compute(shaped) for name, field in self.fields.items() if isinstance(field, Score)}

    def unsaid(self, chat: Json) -> list[Slot]:
        """The slots that the student has yet to fill. Labels and advice are not theirs to give."""
        return [slot for slot in self.card.slots(chat) if not slot.filled and slot.field.role not in OPTIONAL_ROLES]

    def is_still_asked_about(self, question: str) -> bool:
        """Whether a model's question asks for more entries of a list, and does not open the next step."""
        return any(field.is_asked_for_by(question) for field in self.fields.values() if isinstance(field, Entries))

    def lacks_only_more_entries(self, chat: Json) -> bool:
        """One or two honest gaps are too few for the rubric, and are a whole answer all the same."""
        missing = self.unsaid(chat)
        return len(missing) == 1 and missing[0].field.holds_entries and bool(missing[0].value)


class Steps:
    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = sorted(steps, key=lambda step: step.order)
        self.names = [step.name for step in self._steps]
        for before, step in pairwise(self._steps):
            if before.order == step.order:
                raise AyumiError("config", f"The steps {before.name} and {step.name} have the same order.")
        for step in self._steps:
            if not (prompts.ROOT / step.prompt).is_file():
                raise AyumiError("config", f"The step {step.name} has no prompt at prompts/{step.prompt}.")

    def __iter__(self) -> Iterator[Step]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: int) -> Step:
        return self._steps[index]

    def named(self, name: str) -> Step:
        if name.upper() not in self.names:
            raise AyumiError("not_found", f"There is no such step. The steps are {', '.join(self.names)}.")
        return self._steps[self.names.index(name.upper())]

    def number(self, step: Step) -> int:
        """Its place as a student counts it, from 1."""
        return self._steps.index(step) + 1

    def after(self, step: Step) -> list[Step]:
        return self._steps[self.number(step) :]
