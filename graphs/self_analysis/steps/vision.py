"""VISION: who the student wants to become, in one sentence of their own."""

from collections.abc import Iterator

import prompts
from graphs.core.japanese import comparable
from graphs.core.scope import Json
from graphs.self_analysis.fields.group import Group
from graphs.self_analysis.fields.lists import Sentences
from graphs.self_analysis.fields.numbers import Rating, Score
from graphs.self_analysis.fields.rules import Rule
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.rewording import as_suru_or_naru
from graphs.self_analysis.language.words import ends_in_suru_or_naru
from graphs.self_analysis.layout.blocks import Block
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import View, led_by_first
from graphs.self_analysis.step import Bypass, Step
from graphs.self_analysis.steps.gap import has_no_gaps


def uniq_score(vision: str) -> float:
    """One minus the highest trigram similarity (Jaccard) to a stock phrase: higher is less like one."""
    own = _trigrams(vision)
    stock = map(_trigrams, prompts.read("self_analysis/stock_phrases.txt").splitlines())
    return round(1 - max(len(own & other) / len(own | other) for other in stock), 2)


def _trigrams(text: str) -> set[str]:
    letters = "".join(filter(str.isalnum, comparable(text)))
    return {letters[start : start + 3] for start in range(len(letters) - 2)}


def _score(chat: Json) -> float | None:
    return uniq_score(chat["vision"]) if chat["vision"] else None


def _layout(view: View) -> Iterator[Block]:
    return led_by_first(view.rows("vision", "tone_scores", "alt_taglines"))


_TONES = Group(
    "自己評価",
    heading="その一文を、どう感じますか",
    fields={
        "excitement": Rating(
            "ワクワク度",
            high=7,
            called="わくわく",
            ends=("あまり", "とても"),
            ask="その一文に、どのくらいワクワクしますか？（1＝あまり〜7＝とても）",
        ),
        "social": Rating(
            "人の役に立つか",
            high=7,
            called="役|やく ?に|やくだ|社会|貢献",
            ends=("あまり", "とても"),
            ask="それは、どのくらい人の役に立つと思いますか？（1＝あまり〜7＝とても）",
        ),
        "feasible": Rating(
            "実現できそうか",
            high=7,
            called="でき|出来|実現|じつげん|現実|なれそう",
            ends=("難しい", "できそう"),
            ask="それは、どのくらい実現できそうですか？（1＝難しい〜7＝できそう）",
        ),
    },
)

STEP = Step(
    name="VISION",
    order=50,
    title="ビジョン",
    fields={
        "vision": Text(
            "ビジョン",
            role="anchor",
            limit=30,
            rule=Rule(ends_in_suru_or_naru, "「する」か「なる」で終えてください", nearest=as_suru_or_naru),
            example="町の朝を支えるパン屋になる",
            heads_card=True,
            ask="なりたい姿を、「する」か「なる」で終わる30字以内の一文にしていただけますか？",
            hint="最初に書いた将来像に、「だれのために」を足してみてください。",
        ),
        "tone_scores": _TONES,
        "uniq_score": Score("独自性", compute=_score, unit="（1に近いほど、よくある表現と違う）"),
        "alt_taglines": Sentences(
            "別の言い方", role="advice", least=0, ask="別の言い方も思いつけば書き、なければ「ない」と送ってください。"
        ),
    },
    bypass=Bypass(when=has_no_gaps, reason="課題がないため省略"),
    prompt="self_analysis/vision.md",
    opener="この先のなりたい姿を、一文で表すとどうなりますか？",
    easier="ここまでに話したことの中で、いちばん残したい言葉はどれですか？",
    intro="次は「ビジョン」です。なりたい姿を、自分の一文にします。",
    minutes=3,
    layout=_layout,
    essay=[Contribution(Paragraph.GOAL, ["vision"])],
)
