"""Fits the classifier of distress to the rows in `prompts/distress/examples`. Run it as `make classifiers`."""

import prompts
from graphs.core.classifier.fitting import Rows, fit
from graphs.core.distress.features import CUE, features
from graphs.core.distress.levels import MODEL
from graphs.core.distress.statements import is_plain_statement

_FILES = ("distress/examples/*.txt", "self_analysis/replies/*.txt", "router/examples/*.txt")
"""The other classifiers' rows show it what else it will be sent: 殴り書き, kill the process."""
_WORTH_OF_A_CUE = 4


def labelled() -> list[tuple[str, str]]:
    files = [file for pattern in _FILES for file in sorted(prompts.ROOT.glob(pattern))]
    labels = {file: file.stem if file.stem in ("direct", "indirect") else "harmless" for file in files}
    lines = [(line, file) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    # The router's rows for the coach include a few of distress.
    return [
        (line, labels[file]) for line, file in lines if file.stem != "self_analysis" or not is_plain_statement(line)
    ]


def rows() -> Rows:
    return [(features(text), label) for text, label in labelled()]


def emphasis(feature: str) -> float:
    if not feature.startswith(CUE):
        return 1
    is_a_pair = " " in feature
    return _WORTH_OF_A_CUE / 2 if is_a_pair else _WORTH_OF_A_CUE


if __name__ == "__main__":
    fit(rows(), emphasis).save(MODEL)
