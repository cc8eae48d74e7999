"""What the student has said, and the two questions asked of it: did they give this, and in which sentence?"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from graphs.core.text import one_width
from graphs.self_analysis.japanese import Token, comparable, sentences, tokens
from graphs.self_analysis.lexicon import lexicon
from graphs.self_analysis.quantities import GRADE, YEAR, Quantity, plain, quantities, year_within_school
from graphs.self_analysis.years import derivable_years

_DENIED = regex.compile(
    r"(じゃ|[はもにをがで]{0,2})(でき|し|なれ|なら|取れ|とれ|届か|行け|出られ)?(な[いくか]|ませ|ず)|[はをも]逃"
)
_WISHED = regex.compile(r"[^。、]{0,5}?(た[いく]|たかった|目指|めざ|が目標)")
_SOMEONE_ELSE = regex.compile(r"(?<=(友達|友だち|友人|親友|先輩|後輩|兄|姉|弟|妹|相手)[がは][^。、]{0,6})")
_PAST = regex.compile(r"[^。]*?((?<!い)た(?![いくめらりだ])|[いん]だ(?!け)|いた(?![いくめらりだ])|経験|実績)")
_FORM_UNITS = {"字", "段階", "語", "文", "行"}
_DOSE_UNITS = {"", "個", "回", "分", "秒", "時間", "時", "日", "週", "か月", "年", "ページ", "人", "社", "校"}
_LARGEST_RATING = 7
_DISTINCTIVE = regex.compile(r"\p{Han}|[a-z0-9]")
_LATIN = regex.compile(r"[A-Za-z][A-Za-z0-9]*")
_INSTITUTION = regex.compile(
    r"高校|高等学校|中学校?|小学校|大学|学園|学院|保育園|幼稚園|病院|クリニック|銀行|新聞|商事|工業|株式会社|財団|杯"
)
_CLAUSE = regex.compile(r".+?(?:[、，　]|(?<!\d),|けど、?|けれども?、?|$)")
_MOSTLY = 0.6
_PARTLY = 0.3


@dataclass(frozen=True)
class Testimony:
    here: Sequence[str]
    """The answers given in the current step, and imported texts, which speak to every step."""
    elsewhere: Sequence[str]
    today: date
    unsure: bool = False
    """Whether the latest answer was わからない."""

    def inventions(self, text: str, *, advice: bool = False) -> list[str]:
        """The numbers, names and achievements in `text` that the student never gave.

        Advice and questions may propose an amount (週に1つ) or a goal, but not report one.
        """
        return [
            *self._numbers(plain(text), advice),
            *self._names(one_width(text)),
            *self.achievements(text, advice=advice),
        ]

    def achievements(self, text: str, *, advice: bool = False) -> Iterator[str]:
        text = one_width(text)
        for name, match in lexicon().achievements(text):
            goal = advice and name in lexicon().goals and not _PAST.match(text, match.end())
            stance, given = _stance(text, match), self._stances.get(name, set())
            hoped = "wished" in given and not _PAST.match(text, match.end())
            if not (goal or hoped or "done" in given or (given and stance != "done")):
                yield match[0]

    def supports(self, text: str, *, beside: str = "") -> bool:
        """Whether the student said what is at the heart of `text`, rather than merely touching on its topic.

        Words that `beside` has already used are no support: a padded gap borrows from the gaps before it.
        """
        words, taken = self._words(text), comparable(beside)
        here = comparable("\n".join(self.here))
        if comparable(text) in here or _share(words, here) == 1:
            return True
        fresh = [word for word in words if word.topical and not word.is_in(taken)]
        if any(word.is_in(here) for word in fresh) and _share(words, self._everything) >= _PARTLY:
            return True
        return not self.unsure and any(_share(words, comparable(said)) >= _MOSTLY for said in self.elsewhere)

    def source(self, text: str) -> str | None:
        """The sentence that best supports `text`; the latest, so that a correction wins."""
        words = self._words(text)
        topical = _topical(words)
        related = [(sentence, form) for sentence, form in self._sentences if any(w.is_in(form) for w in topical)]
        return max(reversed(related), key=lambda found: _share(words, found[1]))[0] if related else None

    def quote(self, text: str) -> str | None:
        """The latest sentence that holds `text` word for word."""
        wanted = comparable(text)
        return next((sentence for sentence, form in reversed(self._sentences) if wanted in form), None)

    def stating(self, value: float, unit: str) -> str | None:
        """The latest sentence that states this year, or this many days."""
        for sentence, found in self._stated:
            if (found.value, found.unit) == (value, unit) or (unit == "日" and _same_span(found.days, value)):
                return sentence
        return None

    def ratings(self) -> Counter[float]:
        """The bare numbers of this step's answers."""
        return Counter(q.value for answer in self.here for q in quantities(plain(answer)) if q.unit in ("", "点"))

    def allows_year(self, year: float) -> bool:
        return any((q.value, q.unit) == (year, YEAR) for q in self._quantities) or year in self._derived_years

    def _numbers(self, text: str, advice: bool) -> Iterator[str]:
        for claim in quantities(text):
            proposed = claim.unit in _FORM_UNITS or (
                claim.unit in _DOSE_UNITS
                and (claim.value <= _LARGEST_RATING or claim.unit not in ("", "人", "年"))
                and (text[claim.end - 1] == "つ" or not _PAST.match(text, claim.end))
            )
            if not (advice and proposed) and not self._gave(claim):
                yield text[claim.start : claim.end]

    def _gave(self, claim: Quantity) -> bool:
        if claim.unit == YEAR:
            return self.allows_year(claim.value)
        if claim.value == 1 and claim.unit not in ("位", "級", "段", "年", "月", "%", GRADE):
            return True  # 一人で, ひとつ and 週1回 for 毎週 are turns of phrase.
        return any(_covers(given, claim) for given in self._quantities)

    def _names(self, text: str) -> Iterator[str]:
        words = tokens(text)
        surfaces = [word.surface for word in words]
        for place, word in enumerate(words, 1):
            if _is_name(word, "".join(surfaces[place : place + 2])) and not self._named(word):
                yield word.surface

    def _named(self, word: Token) -> bool:
        # A word in the alphabet may have been given in katakana: エクセル for Excel.
        spellings = (word.surface, word.normal, *([word.reading] if word.surface.isascii() and word.reading else []))
        return any(comparable(form) in self._everything for form in spellings) or word.normal in self._normal_forms

    @cached_property
    def _words(self) -> Callable[[str], list["_Word"]]:
        """Each value is asked about several times. The cache goes with the turn, as it holds a student's words."""
        return cache(_content_words)

    @cached_property
    def _sentences(self) -> list[tuple[str, str]]:
        return [(sentence, comparable(sentence)) for sentence in sentences(self._text)]

    @cached_property
    def _stated(self) -> list[tuple[str, Quantity]]:
        return [(sentence, found) for sentence, _ in self._sentences[::-1] for found in quantities(plain(sentence))]

    @cached_property
    def _text(self) -> str:
        return "\n".join((*self.elsewhere, *self.here))

    @cached_property
    def _everything(self) -> str:
        return comparable(self._text)

    @cached_property
    def _normal_forms(self) -> set[str]:
        return {word.normal for word in tokens(self._text)}

    @cached_property
    def _quantities(self) -> list[Quantity]:
        return list(quantities(plain(self._text), generous=True))

    @cached_property
    def _derived_years(self) -> set[int]:
        return derivable_years(sentences(self._text), self.today)

    @cached_property
    def _stances(self) -> dict[str, set[str]]:
        """Each achievement that the student named or implied, and how they spoke of it."""
        text, stances = one_width(self._text), defaultdict[str, set[str]](set)
        for name, match in lexicon().achievements(text, said=True):
            if text.startswith(("じゃなくて", "ではなく"), match.end()):
                stances[name].clear()  # A correction takes back what was said before.
            for implied in lexicon().implied_by(name):
                stances[implied].add(_stance(text, match))
        return stances


def excerpt(sentence: str, text: str) -> str:
    """The clauses of a student's sentence that `text` was drawn from, without whatever else they confided in it."""
    if text in sentence:
        return text
    words = _topical(_content_words(text))
    shares = [(clause, _share(words, comparable(clause))) for clause in _CLAUSE.findall(sentence)]
    enough = max(share for _, share in shares) / 2
    runs = groupby(shares, key=lambda found: found[1] >= enough)
    return "…".join("".join(clause for clause, _ in run).rstrip("、，, 　") for drawn, run in runs if drawn)


def _stance(text: str, mention: regex.Match[str]) -> str:
    if _DENIED.match(text, mention.end()) or _SOMEONE_ELSE.match(text, mention.start()):
        return "denied"
    return "wished" if _WISHED.match(text, mention.end()) else "done"


def _covers(given: Quantity, claim: Quantity) -> bool:
    if _same_span(given.days, claim.days):
        return True
    if {given.unit, claim.unit} == {GRADE, "年"}:  # 2年のとき and 高2
        grade, year = (given, claim) if given.unit == GRADE else (claim, given)
        return year_within_school(grade.value) == year.value
    # A small bare number is a rating or a bullet, and gives no licence for 5人 or 3位.
    loose = not claim.unit or (not given.unit and given.value > _LARGEST_RATING)
    return given.value == claim.value and (given.unit == claim.unit or loose)


def _same_span(days: float | None, other: float | None) -> bool:
    """12か月 is 1年, though they are five days apart; but 21日 is not 20日."""
    return days is not None and other is not None and abs(days - other) <= (days * 0.02 if days > 31 else 0)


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
    return word.unknown and bool(regex.fullmatch(r"[\p{Katakana}ー]{3,}", word.surface))


class _Word(NamedTuple):
    spellings: set[str]
    topical: bool

    def is_in(self, text: str) -> bool:
        return any(spelling in text for spelling in self.spellings)


def _content_words(text: str) -> list[_Word]:
    """Each noun, verb and adjective, with the spellings by which to find it: inflected words by their stems."""
    words, parts = [], tokens(text)
    for place, word in enumerate(parts):
        inflected = word.pos in ("動詞", "形容詞")
        if word.pos in ("名詞", "形状詞", "副詞") or (inflected and word.detail != "非自立可能"):
            forms = {comparable(form) for form in (word.surface, word.normal, word.reading)}
            stems = {form[:-1] for form in forms} | {comparable(word.surface)} if inflected else forms
            # One or two kana would be found inside any sentence, so a short word is read with its neighbour.
            pairs = {comparable(a.reading + b.reading) for a, b in pairwise(parts[max(place - 1, 0) : place + 2])}
            usable = {s for s in stems if _DISTINCTIVE.search(s) or len(s) > 2} | {p for p in pairs if len(p) > 3}
            words.append(_Word(usable | {comparable(word.surface)}, word.normal not in lexicon().generic))
    return words or [_Word({comparable(text)}, True)]


def _topical(words: list[_Word]) -> list[_Word]:
    return [word for word in words if word.topical] or words


def _share(words: list[_Word], text: str) -> float:
    return sum(word.is_in(text) for word in words) / len(words)
