"""Fits the models to the examples in `prompts/router`, with scikit-learn. Run it as `make classifiers`."""

from collections.abc import Iterator
from itertools import accumulate

import prompts
from graphs.core.classifier.fitting import Rows, fit
from graphs.core.text import one_width
from graphs.router.cuts import candidates, opened
from graphs.router.features import of_request
from graphs.router.lexicon import find_keywords
from graphs.router.wording import gist, normalise, wanted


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


if __name__ == "__main__":
    fit(intent_rows()).save("router/intents")
    fit(cut_rows()).save("router/cuts")
