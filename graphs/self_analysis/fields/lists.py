"""Fields that hold a list: what all of them share, and the lists of texts."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from graphs.core.scope import Json
from graphs.self_analysis.dialogue import NONE, line
from graphs.self_analysis.fields.asked import Asked, Known, Slot, UnreadableError
from graphs.self_analysis.fields.field import Field, Part
from graphs.self_analysis.fields.rules import Demand, Rule
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.replies import is_none
from graphs.self_analysis.language.splitting import into_phrases, into_sentences, into_words


@dataclass(frozen=True, kw_only=True)
class Items(Asked):
    least: int
    most: int | None = None
    more: str = ""
    """The question once the list has been started. `{short}` stands for the number of items still needed."""

    shape = "Items"

    @property
    @abstractmethod
    def item(self) -> Field: ...

    @property
    def may_stay_empty(self) -> bool:
        return self.least == 0

    @property
    def takes_none(self) -> bool:
        return self.may_stay_empty

    def schema(self) -> Json:
        return {"type": "array", "items": self.item.schema()}

    def demands(self, value: Any) -> Iterator[Demand]:
        if not isinstance(value, list):
            yield Demand("リストで書いてください")
        elif self.most and len(value) > self.most:
            yield Demand(f"{self.most}個までにしてください（いまは{len(value)}個です）")
        elif not self.is_filled(value):
            yield Demand(f"あと{self.least - len(value)}つ必要です", "missing")

    def parts(self, value: Any) -> list[Part]:
        if not isinstance(value, list):
            return []
        return [Part(index, self.item, item) for index, item in enumerate(value)]

    def part(self, value: Any, key: str) -> Part | None:
        """The place after the last item is where one is added."""
        places = {str(index): Part(index, self.item, item) for index, item in enumerate([*(value or ()), None])}
        return places.get(key)

    def is_filled(self, value: Any) -> bool:
        return value is not None and len(value) >= self.least

    def question(self, slot: Slot) -> str:
        if slot.value and self.more:
            return self.more.format(entry=slot.entry, short=self.least - len(slot.value))
        return super().question(slot)

    def offered(self, slot: Slot, known: Known) -> Sequence[str]:
        return [NONE] if self.may_stay_empty else super().offered(slot, known)

    def _rebuilt(self, value: Any, parts: dict[str | int, Any]) -> Any:
        kept = [item for item in parts.values() if item is not None]
        return None if value and not kept else kept  # An emptied list is "not said yet", not "none".


@dataclass(frozen=True, kw_only=True)
class Texts(Items):
    """A list of texts. Its kinds differ in where an answer is split."""

    rule: Rule | None = None
    """For each text."""

    holds_words: ClassVar[bool] = False

    @cached_property
    def item(self) -> Text:
        return Text(self.label, role=self.role, rule=self.rule)

    @property
    def takes_several(self) -> bool:
        return self.role != "advice"

    @abstractmethod
    def split(self, answer: str) -> list[str]: ...

    def read(self, answer: str, slot: Slot, known: Known) -> list[str]:
        """A list that is still too short keeps what it has."""
        if self.may_stay_empty and is_none(answer):
            return []
        items = self.split(answer)
        if not items:
            raise UnreadableError(line("unreadable", "empty"))
        if slot.filled or self.is_filled(items):
            return items
        return list(dict.fromkeys([*(slot.value or []), *items]))


class Sentences(Texts):
    """A comma in them is only a pause."""

    def split(self, answer: str) -> list[str]:
        return into_sentences(answer)


class Phrases(Texts):
    def split(self, answer: str) -> list[str]:
        return into_phrases(answer)


class Words(Texts):
    holds_words = True

    def split(self, answer: str) -> list[str]:
        words = into_words(answer)
        if words and all(word.isdecimal() for word in words):
            raise UnreadableError(line("unreadable", "words"))
        return words
