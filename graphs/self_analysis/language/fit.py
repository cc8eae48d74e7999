"""Fits the classifier of replies to the rows in `prompts/self_analysis/replies`. Run it as `make classifiers`."""

import prompts
from graphs.core.classifier.fitting import Rows, fit
from graphs.self_analysis.language.meaning import MODEL, features


def reply_rows() -> Rows:
    files = sorted((prompts.ROOT / MODEL).glob("*.txt"))
    return [(features(line), file.stem) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    fit(reply_rows()).save(MODEL)
