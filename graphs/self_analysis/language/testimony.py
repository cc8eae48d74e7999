"""What the student has said, and the two questions asked of it: did they give this, and in which sentence?"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from typing import Literal

import regex

from graphs.core.text import one_width
from graphs.self_analysis.language.lexicon import lexicon
from graphs.self_analysis.language.likeness import Word, content_words, share, topical
from graphs.self_analysis.language.names import names
from graphs.self_analysis.language.quantities import GRADE, YEAR, Quantity, plain, quantities, year_within_school
from graphs.self_analysis.language.words import Token, comparable, sentences, tokens
from graphs.self_analysis.language.years import derivable_years

_DENIED = regex.compile(
    r"(じゃ|[はもにをがで]{0,2})(でき|し|なれ|なら|取れ|とれ|届か|行け|出られ)?(な[いくか]|ませ|ず)|[はをも]逃"
)
_WISHED = regex.compile(r"[^。、]{0,5}?(た[いく]|たかった|目指|めざ|が目標)")
_SOMEONE_ELSE = regex.compile(r"(?<=(友達|友だち|友人|親友|先輩|後輩|兄|姉|弟|妹|相手)[がは][^。、]{0,6})")
_PAST = regex.compile(r"[^。]*?((?<!い)た(?![いくめらりだ])|[いん]だ(?!け)|いた(?![いくめらりだ])|経験|実績)")
_FORM_UNITS = {"字", "段階", "語", "文", "行"}
_DOSE_UNITS = {"", "個", "回", "分", "秒", "時間", "時", "日", "週", "か月", "年", "ページ", "人", "社", "校"}
_LARGEST_RATING = 7
_MOSTLY = 0.6
_PARTLY = 0.3

_Stance = Literal["done", "wished", "denied"]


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
        unknown_names = [word.surface for word in names(one_width(text)) if not self._named(word)]
        return [*self._numbers(plain(text), advice), *unknown_names, *self._achievements(one_width(text), advice)]

    def supports(self, text: str, *, beside: str = "") -> bool:
        """Whether the student said what is at the heart of `text`, rather than merely touching on its topic.

        Words that `beside` has already used are no support: a padded gap borrows from the gaps before it.
        """
        words = self._words(text)
        here = comparable("\n".join(self.here))
        if comparable(text) in here or share(words, here) == 1:
            return True
        taken = comparable(beside)
        is_begun_here = any(word.topical and word.is_in(here) and not word.is_in(taken) for word in words)
        if is_begun_here and share(words, self._everything) >= _PARTLY:
            return True
        return not self.unsure and any(share(words, comparable(said)) >= _MOSTLY for said in self.elsewhere)

    def source(self, text: str) -> str | None:
        """The sentence that best supports `text`; the latest, so that a correction wins."""
        words = self._words(text)
        subjects = topical(words)
        shares = {
            sentence: share(words, form)
            for sentence, form in reversed(self._sentences)
            if any(word.is_in(form) for word in subjects)
        }
        return max(shares, key=lambda sentence: shares[sentence], default=None)

    def quote(self, text: str) -> str | None:
        """The latest sentence that holds `text` word for word."""
        wanted = comparable(text)
        return next((sentence for sentence, form in reversed(self._sentences) if wanted in form), None)

    def stating(self, value: float, unit: str | None = None) -> str | None:
        """The latest sentence that states this number: of the given unit, or of any."""
        for sentence, found in self._stated:
            is_same = found.value == value and unit in (None, found.unit)
            if is_same or (unit == "日" and _same_span(found.days, value)):
                return sentence
        return None

    def ratings(self) -> Counter[float]:
        """The bare numbers of this step's answers."""
        return Counter(q.value for answer in self.here for q in quantities(plain(answer)) if q.unit in ("", "点"))

    def allows_year(self, year: float) -> bool:
        return any((q.value, q.unit) == (year, YEAR) for q in self._quantities) or year in self._derived_years

    def _numbers(self, text: str, advice: bool) -> Iterator[str]:
        for claim in quantities(text):
            is_allowed = advice and _is_proposed(claim, text)
            if not is_allowed and not self._gave(claim):
                yield text[claim.start : claim.end]

    def _achievements(self, text: str, advice: bool) -> Iterator[str]:
        for name, match in lexicon().achievements(text):
            given = self._stances.get(name, set())
            is_aim = "wished" in given or (advice and name in lexicon().goals)
            is_still_ahead = is_aim and not _PAST.match(text, match.end())
            claims_no_more = bool(given) and _stance(text, match) != "done"
            if not ("done" in given or is_still_ahead or claims_no_more):
                yield match[0]

    def _gave(self, claim: Quantity) -> bool:
        if claim.unit == YEAR:
            return self.allows_year(claim.value)
        if claim.value == 1 and claim.unit not in ("位", "級", "段", "年", "月", "%", GRADE):
            return True  # 一人で, ひとつ and 週1回 for 毎週 are turns of phrase.
        return any(_covers(given, claim) for given in self._quantities)

    def _named(self, word: Token) -> bool:
        spellings = [word.surface, word.normal]
        if word.surface.isascii() and word.reading:  # It may have been given in katakana: エクセル for Excel.
            spellings.append(word.reading)
        return any(comparable(form) in self._everything for form in spellings) or word.normal in self._normal_forms

    @cached_property
    def _words(self) -> Callable[[str], list[Word]]:
        """Each value is asked about several times. The cache goes with the turn, as it holds a student's words."""
        return cache(content_words)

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
    def _stances(self) -> dict[str, set[_Stance]]:
        """Each achievement that the student named or implied, and how they spoke of it."""
        text = one_width(self._text)
        stances = defaultdict[str, set[_Stance]](set)
        for name, match in lexicon().achievements(text, said=True):
            if text.startswith(("じゃなくて", "ではなく"), match.end()):
                stances[name].clear()  # A correction takes back what was said before.
            for implied in lexicon().implied_by(name):
                stances[implied].add(_stance(text, match))
        return stances


def _is_proposed(claim: Quantity, text: str) -> bool:
    """Whether a number is the form that an answer should take (30字), or an amount to aim for (毎日10分)."""
    if claim.unit in _FORM_UNITS:
        return True
    is_modest = claim.value <= _LARGEST_RATING or claim.unit not in ("", "人", "年")
    is_reported = text[claim.end - 1] != "つ" and bool(_PAST.match(text, claim.end))
    return claim.unit in _DOSE_UNITS and is_modest and not is_reported


def _stance(text: str, mention: regex.Match[str]) -> _Stance:
    if _DENIED.match(text, mention.end()) or _SOMEONE_ELSE.match(text, mention.start()):
        return "denied"
    return "wished" if _WISHED.match(text, mention.end()) else "done"


def _covers(given: Quantity, claim: Quantity) -> bool:
    if _same_span(given.days, claim.days):
        return True
    if given.unit == GRADE and claim.unit == "年":  # 高2 and 2年のとき
        return year_within_school(given.value) == claim.value
    if given.unit == "年" and claim.unit == GRADE:
        return year_within_school(claim.value) == given.value
    # A small bare number is a rating or a bullet, and gives no licence for 5人 or 3位.
    loose = not claim.unit or (not given.unit and given.value > _LARGEST_RATING)
    return given.value == claim.value and (given.unit == claim.unit or loose)


def _same_span(days: float | None, other: float | None) -> bool:
    """12か月 is 1年, though they are five days apart; but 21日 is not 20日."""
    if days is None or other is None:
        return False
    leeway = days * 0.02 if days > 31 else 0
    return abs(days - other) <= leeway
