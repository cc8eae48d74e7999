"""The names of people, places and products in a text."""

from collections.abc import Iterator

import regex

from graphs.core.japanese import Token, tokens
from graphs.self_analysis.language.lexicon import lexicon

_LATIN = regex.compile(r"[A-Za-z][A-Za-z0-9]*")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]{3,}")
_INSTITUTION = regex.compile(
    r"高校|高等学校|中学校?|小学校|大学|学園|学院|保育園|幼稚園|病院|クリニック|銀行|新聞|商事|工業|株式会社|財団|杯"
)


def names(text: str) -> Iterator[Token]:
    words = tokens(text)
    for place, word in enumerate(words):
        following = "".join(later.surface for later in words[place + 1 : place + 3])
        if _is_name(word, following):
            yield word


def is_brand(word: str) -> bool:
    """TOEIC, JavaScript or Google, as opposed to Leadership."""
    has_inner_capital = any(letter.isupper() for letter in word[1:])
    return has_inner_capital or (word.istitle() and tokens(word)[0].detail == "固有名詞")


def _is_name(word: Token, following: str) -> bool:
    if word.normal in lexicon().common or word.surface in lexicon().common:
        return False
    if _LATIN.fullmatch(word.surface):
        return len(word.surface) > 1 and not word.surface.islower()
    if word.pos == "名詞" and word.detail != "数詞" and _INSTITUTION.match(following):
        return True  # ひまわり病院
    if following.startswith(("ちゃん", "くん")) and word.pos == "名詞" and word.normal not in "婆爺兄姉父母赤":
        return True
    if word.detail == "固有名詞":
        return len(word.surface) > 1 or following.startswith(("さん", "先生", "先輩", "君", "教授", "氏"))
    return word.unknown and bool(_KATAKANA.fullmatch(word.surface))
