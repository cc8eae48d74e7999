"""The paragraphs of an essay's outline, and how a step offers the student's words to them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Paragraph(StrEnum):
    # A 志望理由書
    GOAL = "将来やりたいこと"
    ORIGIN = "そう思ったきっかけ"
    RECORD = "これまでの取り組み"
    CHALLENGE = "乗り越えたい課題"
    SCHOOL = "この学校を選ぶ理由"
    PLAN = "これからの計画"
    # A ガクチカ
    EFFORT = "力を入れたこと"
    MOTIVE = "取り組んだ理由"
    ACTION = "自分がしたこと"
    RESULT = "結果や変化"
    LESSON = "学んだこと"
    CAREER = "仕事への生かし方"


class Contribution(NamedTuple):
    paragraph: Paragraph
    paths: Sequence[str]
    """The fields to quote, as dotted paths without indexes: `timeline.event`."""
    comes_last: bool = False
    """Whether it follows the other steps' words. Otherwise they stand in the order of the steps."""
