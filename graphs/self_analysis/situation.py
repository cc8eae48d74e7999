"""What a turn starts from, and what it ends in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from graphs.core.sessions import Message, Note
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.dialogue import Ask
from graphs.self_analysis.language.replies import is_none, is_unsure
from graphs.self_analysis.language.testimony import Testimony
from graphs.self_analysis.step import Step


@dataclass(frozen=True, kw_only=True)
class Situation:
    """A step at the moment an answer arrives."""

    session_id: str
    mode: str
    step: Step
    cards: Cards
    earlier: Sequence[Message]
    unread: Sequence[Message]
    """This turn's messages: one answer, or an imported history or text."""
    whole_text: bool
    today: date

    @property
    def card(self) -> Card:
        return self.step.saved(self.cards)

    @property
    def answer(self) -> str:
        return self.unread[-1]["content"]

    @property
    def stuck(self) -> bool:
        """Whether this is at least the second わからない in a row."""
        before = _answers(self.earlier)
        if not before or before[-1].get("step") != self.step.name:
            return False
        return self._says_nothing(before[-1]["content"]) and self._says_nothing(self.answer)

    @cached_property
    def testimony(self) -> Testimony:
        here = list(self.card.get("edits", []))
        elsewhere = [edit for card in self.cards.values() for edit in card.get("edits", [])]
        for message in _answers([*self.earlier, *self.unread]):
            if message.get("step", self.step.name) == self.step.name:
                here.append(message["content"])
            else:
                elsewhere.append(message["content"])
        return Testimony(here, elsewhere, self.today, unsure=is_unsure(self.answer))

    def _says_nothing(self, answer: str) -> bool:
        return is_unsure(answer) or (is_none(answer) and not self.step.deniable)


@dataclass(frozen=True)
class Stay:
    """The step has more to ask."""

    card: Card
    ask: Ask
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class Finish:
    """The step is over, and its card is closed."""

    card: Card
    ask: Ask | None = None
    """A model's last question, which opens the step that directly follows."""
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class Pause:
    """The student may be in distress. The card stays as it is."""

    unread: Sequence[Message]
    """This turn's messages, without the words that must not be kept."""


Outcome = Stay | Finish | Pause


def _answers(messages: Sequence[Message]) -> list[Message]:
    return [message for message in messages if message["role"] == "user" and not message.get("paused")]
