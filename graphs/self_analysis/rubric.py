"""The rubric: every count, type, length, order, ending and wording that a finished step must have."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from graphs.core.errors import AyumiError
from graphs.core.text import clean, length
from graphs.self_analysis.fields import Field, Group, Items, Number, Path, Role, Rule, Text, role_of
from graphs.self_analysis.schemas import CARDS, Step, chat_fields

Severity = Literal["missing", "hard", "soft"]
"""Something not said yet or too few of it; something wrong; or wording that a dictionary doubts."""

_NUMBER_HINTS = {
    "year": "西暦4けたの数字にしてください（例：2024）",
    "days": "何日後かを数字で入れてください（例：30）",
}


@dataclass(frozen=True)
class Violation:
    path: Path
    message: str
    severity: Severity
    role: Role

    @property
    def field(self) -> str:
        """The top-level key of `chat`."""
        return str(self.path[0]) if self.path else "chat"


def check_rubric(step: str, chat: Any) -> list[Violation]:
    """Judge a finished `chat`. An empty list means that it passes."""
    return list(check(chat_fields(step_named(step)), chat))


def check_draft(step: Step, chat: Any) -> list[Violation]:
    """Judge a card in the editor. Saving sorts the timeline and works out the score; two lists may stay empty."""
    excused = {("uniq_score",), ("tips",), ("alt_taglines",)}
    found = check(CARDS[step], chat)
    return [v for v in found if v.path not in excused and (v.path, v.severity) != (("timeline",), "hard")]


def step_named(name: str) -> Step:
    try:
        return Step(name.upper())
    except ValueError:
        raise AyumiError("not_found", f"There is no such step. The steps are {', '.join(Step)}.") from None


def check(field: Field, value: Any, path: Path = ()) -> Iterator[Violation]:
    if value is None or (isinstance(value, str) and not clean(value)):
        yield Violation(path, f"「{field.label}」がまだ書かれていません。", "missing", role_of(field))
        return
    for demand, severity in _demands(field, value):
        yield Violation(path, f"「{field.label}」は{demand}。", severity, role_of(field))
    if isinstance(field, Group) and isinstance(value, dict):
        for name, child in field.fields.items():
            yield from check(child, value.get(name), (*path, name))
    elif isinstance(field, Items) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from check(field.item, item, (*path, index))


def _demands(field: Field, value: Any) -> Iterator[tuple[str, Severity]]:
    match field, value:
        case Text() as text, str():
            yield from _text_demands(text, clean(value))
        case Items() as items, list():
            yield from _count_demands(items, len(value))
            yield from _rule_demands(items.rule, value)
        case Number(role=role, low=low, high=high), _:
            whole = role != "computed"
            if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
                yield _NUMBER_HINTS.get(role, f"{low}〜{high}の{'整数' if whole else '数'}にしてください"), "hard"
        case Group(), dict():
            pass
        case _:
            yield {Text: "文字", Items: "リスト"}.get(type(field), "項目ごとの形") + "で書いてください", "hard"


def _text_demands(field: Text, text: str) -> Iterator[tuple[str, Severity]]:
    if field.limit and (count := length(text)) > field.limit:
        yield f"{field.limit}字以内にしてください（いまは{count}字です）", "hard"
    if field.options and text not in field.options:
        yield f"{'、'.join(f'{name}（{key}）' for key, name in field.options.items())}から選んでください", "hard"
    yield from _rule_demands(field.rule, text)


def _count_demands(field: Items, count: int) -> Iterator[tuple[str, Severity]]:
    if field.most and count > field.most:
        yield f"{field.most}個までにしてください（いまは{count}個です）", "hard"
    elif count < field.least and not (field.or_none and count == 0):
        yield f"あと{field.least - count}つ必要です", "missing"


def _rule_demands(rule: Rule | None, value: Any) -> Iterator[tuple[str, Severity]]:
    if rule and not rule.holds(value):
        yield rule.demand, "soft" if rule.soft else "hard"
