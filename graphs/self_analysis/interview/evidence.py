"""Looking for each value of a card in what the student has said, and rejecting those that are not there."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graphs.core.scope import Json
from graphs.self_analysis.cards.standing import wording
from graphs.self_analysis.dialogue import line
from graphs.self_analysis.fields.asked import Leaf
from graphs.self_analysis.fields.entries import Claim, Entries
from graphs.self_analysis.fields.paths import Path, dotted
from graphs.self_analysis.interview.asking import Objection
from graphs.self_analysis.language.likeness import mentions
from graphs.self_analysis.language.testimony import Testimony
from graphs.self_analysis.step import Step

_SHORTEST_TO_SUM_UP = 15


class Rejection(NamedTuple):
    leaf: Leaf
    kind: Literal["invented", "taken_back", "unsaid"]
    """It has a number, name or prize that the student never gave, or words that they withdrew, or nothing behind it."""
    words: list[str]
    """Those that gave it away."""

    @property
    def objection(self) -> Objection:
        reason = line("rejected", self.kind).format(words="」「".join(self.words))
        return Objection(dotted(self.leaf.path), self.leaf.value, reason)


@dataclass(frozen=True)
class Hearing:
    """A model's values for one step, held to the student's testimony."""

    step: Step
    testimony: Testimony
    quotes: Mapping[str, str]
    """The model's evidence, by wording."""

    def rejections(self, chat: Json, saved: Json) -> list[Rejection]:
        """What is already saved has passed before, and can only have been taken back since."""
        known = set(map(wording, self.step.card.leaves(saved)))
        claims = self._claims_of_entries(chat)
        rejections = []
        for leaf in self.step.card.leaves(chat):
            if words := self.taken_back(leaf):
                rejections.append(Rejection(leaf, "taken_back", words))
            elif wording(leaf) in known:
                continue
            elif not (self._has_backing(leaf, claims.get(leaf.path, Claim([leaf.value]))) or self._sums_up(leaf, chat)):
                rejections.append(Rejection(leaf, "unsaid", [leaf.value]))
            elif words := leaf.field.inventions(leaf.value, self.testimony):
                rejections.append(Rejection(leaf, "invented", words))
        return rejections

    def taken_back(self, leaf: Leaf) -> list[str]:
        return self.testimony.taken_back(leaf.value) if isinstance(leaf.value, str) else []

    def cited(self, leaf: Leaf) -> str | None:
        """The student's words that the model gives for a value, if they are the student's."""
        quote = self.quotes.get(wording(leaf))
        return self.testimony.quotable.cited(quote, str(leaf.value)) if quote else None

    def source(self, leaf: Leaf) -> str | None:
        """The student's words behind a value. Evidence counts only for what is theirs to tell."""
        cited = self.cited(leaf) if leaf.field.is_told else None
        return cited or leaf.field.source(leaf.value, self.testimony)

    def falls_with(self, leaf: Leaf, anchor: Leaf) -> bool:
        """The details of something that never happened are not rewordings, unless the student gave them too."""
        is_detail = anchor.field.role == "anchor" and len(anchor.path) > 1 and leaf.path[:-1] == anchor.path[:-1]
        if not is_detail:
            return False
        return leaf.field.role != "fact" or not (self.cited(leaf) or self.testimony.supports(str(leaf.value)))

    def _has_backing(self, leaf: Leaf, claim: Claim) -> bool:
        """A goal, an episode or an entry needs a sentence of the student's. So does a value with a made-up quote."""
        needs_backing = leaf.field.role == "anchor" or (leaf.field.is_told and wording(leaf) in self.quotes)
        if not needs_backing or self.cited(leaf):
            return True
        return any(self.testimony.supports(text, beside=claim.beside) for text in claim.texts if text)

    def _sums_up(self, leaf: Leaf, chat: Json) -> bool:
        """優柔不断 shares no word with the sentence that it stands for. With no quote given, that is one left over."""
        if wording(leaf) in self.quotes:
            return False
        others = [str(other.value) for other in self.step.card.leaves(chat) if other.field.role == "anchor"]
        long_enough = (passage for passage in self.testimony.latest if len(passage) >= _SHORTEST_TO_SUM_UP)
        return any(not any(mentions(passage, other) for other in others) for passage in long_enough)

    def _claims_of_entries(self, chat: Json) -> dict[Path, Claim]:
        """By the path of each entry's name."""
        claims = {}
        for slot in self.step.card.slots(chat):
            if isinstance(slot.field, Entries):
                for index in range(len(slot.value or ())):
                    claims[(*slot.path, index, slot.field.key)] = slot.field.claim_of(slot.value, index)
        return claims
