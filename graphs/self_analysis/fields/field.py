"""What every kind of field can do: be judged, be walked, and be described to a model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from graphs.core.scope import Json
from graphs.core.text import clean
from graphs.self_analysis.fields.paths import Path
from graphs.self_analysis.fields.rules import Demand, Role, Violation

if TYPE_CHECKING:
    from graphs.self_analysis.fields.asked import Leaf, Slot


class Part(NamedTuple):
    """A member of a group, or an item of a list."""

    key: str | int
    field: "Field"
    value: Any


@dataclass(frozen=True)
class Field(ABC):
    label: str
    _: KW_ONLY
    role: Role = "fact"
    optional: bool = False
    """Whether it is on a card only if the student happens to give it. Nobody asks for it."""

    heading: str = ""
    """In a form, it starts a group of related fields."""

    shape: ClassVar[Literal["Text", "Number", "Group", "Items"]]
    """The JSON that it holds, which is all that the form's script needs to know."""

    @property
    def may_stay_empty(self) -> bool:
        return False

    @abstractmethod
    def schema(self) -> Json:
        """The shape alone. Given counts or lengths, a server would pad or cut the student's words to fit them."""

    @abstractmethod
    def demands(self, value: Any) -> Iterator[Demand]:
        """What the value itself fails to meet. It may be any JSON but null."""

    @abstractmethod
    def slots(self, value: Any, path: Path = (), entry: str | None = None) -> Iterator["Slot"]:
        """The slots of a well-typed value, in the order of asking."""

    @abstractmethod
    def questions(self) -> Iterator[str]:
        """The fixed questions that it declares, with those of the fields within it."""

    def parts(self, value: Any) -> list[Part]:
        return []

    def part(self, value: Any, key: str) -> Part | None:
        """The part that one key of a dotted path names, even if it has no value yet."""
        return None

    def check(self, value: Any, path: Path = ()) -> Iterator[Violation]:
        is_blank = isinstance(value, str) and not clean(value)
        if value is None or is_blank:
            yield Violation(path, f"「{self.label}」がまだ書かれていません。", "missing", self.role)
            return
        for demand in self.demands(value):
            yield Violation(path, f"「{self.label}」は{demand.wording}。", demand.severity, self.role)
        for part in self.parts(value):
            yield from part.field.check(part.value, (*path, part.key))

    def leaves(self, value: Any, path: Path = ()) -> Iterator["Leaf"]:
        """Every text and number that a well-typed value holds."""
        for part in self.parts(value):
            yield from part.field.leaves(part.value, (*path, part.key))

    def without(self, value: Any, dropped: Collection[Path], path: Path = ()) -> Any:
        """Copy a value in its declared shape, less the dropped paths and the entries that they leave nameless."""
        if path in dropped or value in (None, ""):
            return None
        kept = {part.key: part.field.without(part.value, dropped, (*path, part.key)) for part in self.parts(value)}
        return self._rebuilt(value, kept)

    def tidied(self, value: Any) -> Any:
        """Any JSON, with what code sees to (an order, a score) out of the rubric's way."""
        return value

    def untidied(self) -> "Field":
        """The field that judges a value which has yet to be tidied."""
        return self

    def _rebuilt(self, value: Any, parts: dict[str | int, Any]) -> Any:
        return value
