"""Fits the models to the examples in `prompts/router`, with scikit-learn. Run it as `make router-model`."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

import prompts
from graphs.core.text import one_width
from graphs.router.cuts import candidates, opened
from graphs.router.features import of_request
from graphs.router.lexicon import find_keywords
from graphs.router.model import Model, Vocabulary
from graphs.router.wording import gist, normalise, wanted

SHARPNESS = 5
"""Turns margins into shares that are about as often right as they claim."""

Rows = list[tuple[set[str], str]]


def single_requests() -> Iterator[tuple[str, str]]:
    for file in sorted((prompts.ROOT / "router" / "examples").glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            yield line.replace("\\n", "\n"), file.stem


def compound_requests() -> Iterator[list[tuple[str, str]]]:
    """A line is the intents, a tab, and the request with a bar where each later task starts."""
    for line in prompts.read("router/examples/compound.tsv").splitlines():
        intents, text = line.replace("\\n", "\n").split("\t")
        yield list(zip(one_width(text).split("|"), intents.split(","), strict=True))


def intent_rows() -> Rows:
    tasks = [(opened(part)[1], intent) for request in compound_requests() for part, intent in request]
    texts = ((wanted(normalise(text)), intent) for text, intent in (*single_requests(), *tasks))
    return [(of_request(text, find_keywords(text)), intent) for text, intent in texts]


def cut_rows() -> Rows:
    singles = (one_width(gist(text, pasted_kept=0)) for text, _ in single_requests())
    rows = [(features, "join") for text in singles for _, features in candidates(text)]
    for request in compound_requests():
        parts = [part for part, _ in request]
        marks = list(accumulate(map(len, parts[:-1])))
        for place, features in candidates("".join(parts)):
            is_marked = any(abs(place - mark) <= 1 for mark in marks)
            rows.append((features, "cut" if is_marked else "join"))
    return rows


def fingerprint(rows: Rows) -> str:
    """Lets a test notice when the examples, keywords or features have outdated a model."""
    return hashlib.sha256(repr([(sorted(features), label) for features, label in rows]).encode()).hexdigest()


def fit(rows: Rows) -> Model:
    from scipy.sparse import csr_matrix  # type: ignore[import-untyped]
    from sklearn.svm import LinearSVC  # type: ignore[import-untyped]

    vocabulary = _vocabulary(rows)
    columns, values = zip(*(vocabulary.vector(features) for features, _ in rows), strict=True)
    row_starts = np.cumsum([0, *map(len, columns)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(columns), row_starts))
    fitted = LinearSVC(random_state=0).fit(matrix, [label for _, label in rows])
    weights = np.vstack([fitted.coef_.T, fitted.intercept_]) * SHARPNESS
    if len(fitted.classes_) == 2:  # scikit-learn then gives one column for both.
        weights = np.hstack([-weights, weights]) / 2
    return Model(fitted.classes_.tolist(), vocabulary, weights, fingerprint(rows))


def _vocabulary(rows: Rows) -> Vocabulary:
    """The features that occur more than once."""
    counts = Counter(feature for features, _ in rows for feature in features)
    kept = sorted(feature for feature, count in counts.items() if count > 1)
    rarity = 1 + np.log(len(rows) / np.array([counts[feature] for feature in kept]))
    return Vocabulary({feature: place for place, feature in enumerate(kept)}, rarity)


if __name__ == "__main__":
    fit(intent_rows()).save("intents")
    fit(cut_rows()).save("cuts")
