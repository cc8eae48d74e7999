"""The fields that one question fills, and the slots that they make in a card."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Literal, NamedTuple

from graphs.self_analysis.cards.card import Cards
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.field import Field
from graphs.self_analysis.fields.paths import Path
from graphs.self_analysis.language.testimony import Testimony

Control = Literal["boxes", "one", "several", "menu"]
"""How a form takes a value: typed, or as one chip or several, or from a menu."""


class UnreadableError(Exception):
    """An answer that does not fit its question. The argument tells the student what would."""


class Known(NamedTuple):
    """What a worksheet knows besides the answer."""

    cards: Cards
    today: date
    grade: int | None = None


class Slot(NamedTuple):
    """A part of a card that one question can fill."""

    path: Path
    field: "Asked"
    value: Any
    entry: str | None = None
    """The name of the list entry that the slot belongs to."""

    @property
    def filled(self) -> bool:
        return self.field.is_filled(self.value)

    @property
    def names_entry(self) -> bool:
        return self.entry is not None and self.value == self.entry

    @property
    def question(self) -> str:
        return self.field.question(self)


class Leaf(NamedTuple):
    """One text or number in a card."""

    path: Path
    field: "Single"
    value: Any


@dataclass(frozen=True, kw_only=True)
class Asked(Field):
    ask: str = ""
    """The fixed question. `{entry}` stands for the name of the list entry in question."""
    hint: str = ""
    """Shown in the form, and the reply to わからない."""
    example: str = ""
    """Shown in the form, beside the box and never in it."""
    choices: Sequence[str] = ()
    derive_choices: Callable[[Cards], list[str]] | None = None
    """Answers drawn from the earlier cards, for the student to confirm."""
    heads_card: bool = False
    """Whether the rest of the card is about this field, and is passed over with it."""

    holds_entries: ClassVar[bool] = False

    @property
    def takes_several(self) -> bool:
        """Whether several choices make up one answer."""
        return False

    @property
    def is_in_their_words(self) -> bool:
        """Whether any reply at all would be written down, as it would not for a number or a choice."""
        return True

    @property
    def control(self) -> Control:
        return "boxes"

    def options(self, today: date) -> Mapping[Any, str]:
        """The values that its control offers, with their names."""
        return {}

    @property
    def takes_none(self) -> bool:
        """Whether ない is an answer to write down."""
        return self.role == "advice"

    @abstractmethod
    def read(self, answer: str, slot: Slot, known: Known) -> Any:
        """The slot's new value, or an `UnreadableError`."""

    def slots(self, value: Any, path: Path = (), entry: str | None = None) -> Iterator[Slot]:
        yield Slot(path, self, value, entry)

    def questions(self) -> Iterator[str]:
        if self.ask:
            yield self.ask

    def is_filled(self, value: Any) -> bool:
        return value is not None

    def is_open(self, value: Any) -> bool:
        """Whether a worksheet has still to ask about it."""
        return not self.is_filled(value)

    def needs_grade(self, slot: Slot) -> bool:
        """Whether its choices depend on the student's school year."""
        return False

    def question(self, slot: Slot) -> str:
        return (self.ask or line("ask_for")).format(entry=slot.entry, label=self.label)

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        return self.derive_choices(known.cards) if self.derive_choices else self.choices

    def refusal(self, message: str) -> str:
        """What a worksheet says to an answer that breaks a hard rule."""
        return message


@dataclass(frozen=True)
class Single(Asked):
    """A text or a number."""

    mark: ClassVar[str] = "提案"
    """Shown beside a value that the student did not give."""

    @property
    def is_told(self) -> bool:
        """Whether it is a part of the student's story, in words."""
        return False

    @abstractmethod
    def spell(self, value: Any) -> str:
        """The value as a person reads it."""

    @abstractmethod
    def inventions(self, value: Any, testimony: Testimony) -> list[str]:
        """What a model put in the value that the student never gave."""

    @abstractmethod
    def source(self, value: Any, testimony: Testimony) -> str | None:
        """The student's sentence behind the value."""

    def leaves(self, value: Any, path: Path = ()) -> Iterator[Leaf]:
        if value is not None:
            yield Leaf(path, self, value)
