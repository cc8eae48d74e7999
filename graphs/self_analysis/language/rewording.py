"""The nearest wording that the rubric would take, to be offered to the student. It adds no word of meaning."""

import regex

from graphs.core.japanese import Token, tokens
from graphs.core.text import clean

_SOFTENING = regex.compile(
    r"(?:と(?:思|おも)(?:う|います|って(?:い?ます|い?る))|です|こと|かな|んだ|[なぁーっ!！。\s笑w])+$"
)
_HOW_MUCH = ("凄い", "大事", "大切", "本当", "まじ", "超", "めちゃ", "めっちゃ", "一番", "少し", "結構")
_ENDINGS = {"なりたい": "なる", "なります": "なる", "なれたら": "なる", "なろう": "なる", "しよう": "する"}


def as_suru_or_naru(text: str) -> str | None:
    """看護師になりたい as 看護師になる, and 人を救いたい as 人を救う人になる."""
    text = _SOFTENING.sub("", clean(text))
    for ending, plain_ending in _ENDINGS.items():
        if text.endswith(ending):
            return text.removesuffix(ending) + plain_ending
    words = tokens(text)
    while words and words[-1].base in ("たい", "ます"):
        text = text.removesuffix(words.pop().surface)
    if not words:
        return None
    last = words[-1]
    if last.pos == "動詞" or last.base in ("せる", "させる", "れる", "られる"):
        text = text.removesuffix(last.surface) + last.base
        return text if last.base in ("する", "なる") else f"{text}人になる"
    if last.surface in ("に", "く"):
        return f"{text}なる"
    return f"{text}になる" if last.pos in ("名詞", "接尾辞") else None


def as_one_noun(text: str) -> str | None:
    """めっちゃうれしかった as うれしさ, and 友達を大事にすること as 友達. None where no one word has the meaning."""
    words = tokens(_SOFTENING.sub("", text))
    if any(word.normal in ("ない", "無い", "ず") for word in words):
        return None
    telling = [word for word in words if _is_telling(word) and word.normal not in _HOW_MUCH]
    if len(telling) != 1 or telling[0].pos == "動詞":
        return None
    (word,) = telling
    return f"{word.base.removesuffix('い')}さ" if word.pos == "形容詞" else word.surface


def _is_telling(word: Token) -> bool:
    is_filler = word.detail == "非自立可能" or word.normal in ("こと", "事", "感じ", "気持ち", "気分", "思う")
    return word.pos in ("名詞", "形状詞", "形容詞", "動詞") and not is_filler
