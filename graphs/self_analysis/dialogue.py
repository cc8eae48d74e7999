"""A question to the student, and the fixed words that belong to no one step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import prompts

SKIP = "スキップ"
PASS = "この質問をとばす"
BACK = "戻る"
MEANT = "そのまま記録する"
KEEP = "このまま進む"
GO_ON = "続ける"
KEEP_PAUSED = "さっきの答えを残す"
TALK = "先生に話したい"
REMOVE = "削除"
NONE = "ない"
NOTHING_LACKS = "足りないものはない"


class Ask(NamedTuple):
    question: str
    choices: Sequence[str] = ()
    multiple: bool = False

    def after(self, remark: str) -> "Ask":
        return self._replace(question=f"{remark}\n{self.question}")


def line(*keys: str) -> Any:
    """A fixed text from `questions.yaml`."""
    found = prompts.table("self_analysis/questions.yaml")
    for key in keys:
        found = found[key]
    return found
