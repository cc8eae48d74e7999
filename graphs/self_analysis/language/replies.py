"""The short replies that are not content: unsure, none, skip and a greeting."""

import regex

from graphs.self_analysis.language.words import comparable

_LONGEST = 40
_FILLER = (
    r"(?:うーん|えー?っ?と|んー|ちょっと|やっぱり?|まだ|よく|全然|正直|本当に|ほんとに?|すみません|ごめん(?:なさい)?"
    r"|(?:特|とく|他|ほか|別)には?|もう|それも|何も)*"
)
_NONE = r"ない|無い|なし|無し|ありません|いいえ|以上|おわり|終わり|べつに|大丈夫|だいじょうぶ"
_UNSURE = (
    r"(?:わか|分か|判)(?:らない|んない|らん|らへん|んね|りません)|思い(?:つ|付)(?:かない|かん|かへん|きません)"
    r"|(?:知|し)らない|決まってい?(?:ない|ません)|不明|(?:覚|おぼ)えてい?(?:ない|ません)|忘れ(?:た|ました)|さ[あぁ]|うーん"
)
_SKIP = "(?:この(?:すてっぷ)[をは]?)?(?:すきっぷ(?:する|して|したい|します)?|skip|(?:と|飛)ば(?:す|して|したい))"
_GREETING = (
    "(?:こんにち[はわ]|こんばん[はわ]|おはよう(?:ございます)?|はじめまして|(?:よろしく)?お願いします|よろしく"
    "|自己分析[をが]?(?:したい|手伝って(?:ほしい)?|(?:始|はじ)め(?:たい|ます)|お願いします))+"
)
_ENDING = "(?:です|っす|かな|かも|ください|[ねよなあぁーw])*"
_DENIAL = regex.compile("な[いし]|無[いし]|ねえ|ねー|へん|ません|大丈夫|十分|平気|足りて|べつに|別に|いいえ")
_WANTS_CHANGE = regex.compile("[変替か]え|直[しす]|修正|訂正|違|ちが")


def is_unsure(answer: str) -> bool:
    is_only_marks = bool(regex.fullmatch("[?？…。 　]+", answer))
    return is_only_marks or _is_only(answer, rf"(?:{_FILLER}(?:{_NONE})(?:です)?)?{_FILLER}(?:{_UNSURE})")


def is_none(answer: str) -> bool:
    return _is_only(answer, f"{_FILLER}(?:{_NONE})")


def is_skip(answer: str) -> bool:
    return _is_only(answer, _SKIP)


def is_greeting(answer: str) -> bool:
    return _is_only(answer, _GREETING)


def holds_denial(text: str) -> bool:
    return bool(_DENIAL.search(text))


def asks_for_change(answer: str) -> bool:
    return bool(_WANTS_CHANGE.search(answer))


def _is_only(answer: str, pattern: str) -> bool:
    letters = regex.sub(r"[^\p{L}\p{N}]", "", comparable(answer))
    return len(letters) < _LONGEST and bool(regex.fullmatch(f"(?:{pattern}){_ENDING}", letters))
