"""What both modes share: the fixed questions, the shape of a turn, and the short answers that are not content."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import regex

import prompts
from graphs.core.sessions import Note
from graphs.self_analysis.cards import Card
from graphs.self_analysis.fields import Slot
from graphs.self_analysis.japanese import comparable
from graphs.self_analysis.schemas import Step

SKIP = "スキップ"

_FILLER = (
    r"(?:うーん|えー?っ?と|んー|ちょっと|やっぱり?|まだ|よく|全然|正直|本当に|ほんとに?|すみません|ごめん(?:なさい)?"
    r"|(?:特|とく|他|ほか|別)には?|もう|それも|何も)*"
)
_NONE = r"ない|無い|なし|無し|ありません|いいえ|以上|おわり|終わり|べつに|大丈夫|だいじょうぶ"
_UNSURE = (
    r"(?:わか|分か|判)(?:らない|んない|らん|らへん|んね|りません)|思い(?:つ|付)(?:かない|かん|かへん|きません)"
    r"|(?:知|し)らない|決まってい?(?:ない|ません)|不明|(?:覚|おぼ)えてい?(?:ない|ません)|忘れ(?:た|ました)|さ[あぁ]|うーん"
)


class Ask(NamedTuple):
    question: str
    choices: Sequence[str] = ()
    multiple: bool = False

    def after(self, remark: str) -> "Ask":
        return self._replace(question=f"{remark}\n{self.question}")


@dataclass(frozen=True)
class Turn:
    """What one answer did to its step."""

    card: Card
    finished: bool = False
    ask: Ask | None = None
    """The next question, or None for the fixed one that opens the next step."""
    notes: Sequence[Note] = ()


def line(*keys: str) -> Any:
    """A fixed text from `questions.yaml`."""
    found = prompts.table("self_analysis/questions.yaml")
    for key in keys:
        found = found[key]
    return found


def question_for(step: Step, slot: Slot) -> str:
    """The fixed question that fills a slot, or adds to a list that has been started."""
    texts = line(step, "fields", slot.name)
    text: str = texts["more"] if slot.value and "more" in texts else texts["ask"]
    short = getattr(slot.field, "least", 0) - len(slot.value) if isinstance(slot.value, list) else 0
    return text.format(entry=slot.entry, short=short)


def is_unsure(answer: str) -> bool:
    is_only_marks = bool(regex.fullmatch("[?？…。 　]+", answer))
    return is_only_marks or _is_only(answer, rf"(?:{_FILLER}(?:{_NONE})(?:です)?)?{_FILLER}(?:{_UNSURE})")


def is_none(answer: str) -> bool:
    return _is_only(answer, f"{_FILLER}(?:{_NONE})")


def is_skip(answer: str) -> bool:
    return _is_only(
        answer,
        "(?:この(?:すてっぷ)[をは]?)?(?:すきっぷ(?:する|して|したい|します)?|skip|(?:と|飛)ば(?:す|して|したい))",
    )


def is_greeting(answer: str) -> bool:
    return _is_only(
        answer,
        "(?:こんにち[はわ]|こんばん[はわ]|おはよう(?:ございます)?|はじめまして|(?:よろしく)?お願いします|よろしく"
        "|自己分析[をが]?(?:したい|手伝って(?:ほしい)?|(?:始|はじ)め(?:たい|ます)|お願いします))+",
    )


def _is_only(answer: str, pattern: str) -> bool:
    letters = regex.sub(r"[^\p{L}\p{N}]", "", comparable(answer))
    return len(letters) < 40 and bool(
        regex.fullmatch(f"(?:{pattern})(?:です|っす|かな|かも|ください|[ねよなあぁーw])*", letters)
    )
