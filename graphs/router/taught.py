"""Examples that the model was not fitted to: those of users' own agents, and a tenant's corrections.

A request goes to one of these when it is more like its examples than the model is sure of anything else.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from graphs.router.features import ngrams
from graphs.router.model import shipped, softmax
from graphs.router.wording import normalise, wanted

LEAST_LIKENESS = 0.13
"""The cosine at which an agent's examples win from a model that has no agent in mind."""
MOST_LIKENESS = 0.27
"""The cosine at which they win from a model that is certain."""
CORRECTION_LIKENESS = 0.45
"""A correction is about one request, and reaches only those that are much like it."""
UNEXPLAINED_CUE = 0.3
"""Added when the model has a keyword that no example has: この文章をレビューして is not a translation."""
SOFTNESS = 0.035


class Lesson(NamedTuple):
    text: str
    agent: str | None
    is_correction: bool = False


class Taught:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        latest = {wanted(normalise(lesson.text)): lesson for lesson in lessons}
        vectors = [(_vector(ngrams(text)), lesson.agent, lesson.is_correction) for text, lesson in latest.items()]
        sums: dict[str | None, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for vector, agent, is_correction in vectors:
            for gram in () if is_correction else vector:
                sums[agent][gram] += vector[gram]
        # What an agent's examples have in common counts as one more.
        vectors += [(_unit(total), agent, False) for agent, total in sums.items()]
        self._agents = list(dict.fromkeys(agent for _, agent, _ in vectors))
        self._texts = ["\n".join(t for t, lesson in latest.items() if lesson.agent == agent) for agent in self._agents]
        self._owners = np.array([self._agents.index(agent) for _, agent, _ in vectors])
        self._corrections = np.array([is_correction for _, _, is_correction in vectors])
        postings = defaultdict(list)
        for row, (vector, _, _) in enumerate(vectors):
            for gram, value in vector.items():
                postings[gram].append((row, value))
        self._postings = {gram: np.array(rows).T for gram, rows in postings.items()}

    def shares(self, grams: set[str], certainty: float, cues: list[str]) -> dict[str | None, float]:
        """Each agent's share of the request. What is left is the model's, which is `certainty` sure of an agent."""
        if not (shared := grams & self._postings.keys()):
            return {}
        vector = _vector(grams)
        rows = np.concatenate([self._postings[gram][0] for gram in shared]).astype(int)
        products = np.concatenate([self._postings[gram][1] * vector[gram] for gram in shared])
        needed = LEAST_LIKENESS + (MOST_LIKENESS - LEAST_LIKENESS) * certainty**2
        likeness = np.bincount(rows, products, len(self._owners))
        margins = likeness - np.where(self._corrections, CORRECTION_LIKENESS, needed)
        unexplained = np.array([bool(cues) and not any(cue in text for cue in cues) for text in self._texts])
        margins -= (UNEXPLAINED_CUE * certainty * unexplained)[self._owners]
        best = np.full(len(self._agents), -1.0)
        np.maximum.at(best, self._owners, np.where(likeness > 0.99, 1 + self._corrections, margins))
        return dict(zip(self._agents, softmax(np.append(best, 0) / SOFTNESS).tolist(), strict=False))


def _vector(grams: set[str]) -> dict[str, float]:
    """An n-gram that the model has never met is the rarest of all."""
    vocabulary = shipped("intents").vocabulary
    index, rarity = vocabulary.index, vocabulary.rarity
    return _unit({gram: float(rarity[index[gram]]) if gram in index else 10.0 for gram in grams})


def _unit(vector: dict[str, float]) -> dict[str, float]:
    size = math.hypot(*vector.values())
    return {gram: value / size for gram, value in vector.items()}
