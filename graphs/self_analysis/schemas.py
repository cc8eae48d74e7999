"""The six steps, and what each one's card holds."""

from enum import StrEnum
from typing import Any

from graphs.core.contract import closed_object
from graphs.core.scope import Json
from graphs.self_analysis import japanese
from graphs.self_analysis.fields import Group, Items, Number, Rule, Text, json_schema


class Step(StrEnum):
    FUTURE = "FUTURE"
    MOTIVATION = "MOTIVATION"
    HISTORY = "HISTORY"
    GAP = "GAP"
    VISION = "VISION"
    REFLECT = "REFLECT"

    @property
    def later(self) -> list["Step"]:
        steps = list(Step)
        return steps[steps.index(self) + 1 :]


def _in_order(timeline: list[Any]) -> bool:
    years = [event["year"] for event in timeline if isinstance(event, dict) and isinstance(event.get("year"), int)]
    return years == sorted(years)


_ACTIVE = Rule(japanese.is_active, "「〜される」ではなく、自分がすることとして書いてください", soft=True)
_NOUN = Rule(japanese.is_one_noun, "「挑戦」のような名詞1語で書いてください", soft=True)
_POLITE = Rule(japanese.is_polite_sentence, "敬語の1文にしてください", soft=True)
_WORD = Rule(japanese.is_one_word, "「悔しさ」のような1語で書いてください", soft=True)
_JAPANESE = Rule(japanese.is_japanese_word, "日本語の1語で書いてください", soft=True)
_ENGLISH = Rule(japanese.is_english_word, "英単語1語で書いてください")
_ENDING = Rule(japanese.ends_in_suru_or_naru, "「する」か「なる」で終えてください")

CATEGORIES = {
    "knowledge": "知識",
    "skill": "スキル",
    "resource": "お金・時間・環境",
    "network": "人とのつながり",
    "mindset": "気持ち・考え方",
}

_EPISODE = Group(
    "きっかけ",
    {
        "what": Text("出来事", "anchor"),
        "when": Text("いつ"),
        "where": Text("どこで"),
        "who": Text("だれと"),
        "why": Text("そのときの思い"),
        "how": Text("自分がしたこと"),
        "emotion": Text("気持ち", rule=_WORD),
        "insight": Text("学んだこと", limit=40),
    },
)
_EVENT = Group(
    "自分史",
    {
        "event": Text("出来事", "anchor"),
        "year": Number("年", "year", 1900, 2200),
        "detail": Text("取り組んだこと"),
        "skills": Items(Text("身についた力", "label", rule=_ENGLISH), 1, 3),
        "values": Items(Text("大切にしたこと", "label", rule=_JAPANESE), 1, 3),
    },
    key="event",
)
_GAP = Group(
    "課題",
    {
        "gap": Text("足りないこと", "anchor"),
        "category": Text("種類", "label", options=CATEGORIES),
        "root_causes": Items(Text("原因"), 1, 3),
        "severity": Number("目標への影響", "rating", 1, 5),
        "urgency": Number("急ぎ度", "rating", 1, 5),
        "recommend": Text("次の一歩", "advice"),
    },
    key="gap",
)
_TONES = Group(
    "自己評価",
    {
        "excitement": Number("ワクワク度", "rating", 1, 7),
        "social": Number("人の役に立つか", "rating", 1, 7),
        "feasible": Number("実現できそうか", "rating", 1, 7),
    },
)
_MILESTONE = Group("これからの目標", {"kpi": Text("やること"), "days": Number("期限", "days", 1, 36_500)}, key="kpi")

CARDS = {
    Step.FUTURE: Group(
        "将来像",
        {
            "future": Text("やりたいこと", "anchor", limit=30, rule=_ACTIVE),
            "values": Items(Text("大切にしたいこと", rule=_NOUN), 3, 3),
        },
    ),
    Step.MOTIVATION: Group("きっかけ", {"episode": _EPISODE}),
    Step.HISTORY: Group("自分史", {"timeline": Items(_EVENT, 1, rule=Rule(_in_order, "古い順に並べてください"))}),
    Step.GAP: Group("課題", {"gaps": Items(_GAP, 3, 6, or_none=True)}),
    Step.VISION: Group(
        "ビジョン",
        {
            "vision": Text("ビジョン", "anchor", limit=30, rule=_ENDING),
            "tone_scores": _TONES,
            "uniq_score": Number("独自性", "computed", 0, 1),
            "alt_taglines": Items(Text("別の言い方", "advice"), 0),
        },
    ),
    Step.REFLECT: Group(
        "振り返り",
        {
            "insights": Items(Text("気づき"), 3, 5),
            "strengths": Items(Text("強み"), 3, 3),
            "growth_edges": Items(Text("伸ばしたいこと"), 3, 3),
            "milestones": Items(_MILESTONE, 1),
            "tips": Items(Text("続けるコツ", "advice"), 0),
            "summary": Text("まとめ", limit=140),
        },
    ),
}


def chat_fields(step: Step) -> Group:
    """A `chat` is the step's card and the question that follows it."""
    rule = _POLITE if step in (Step.FUTURE, Step.MOTIVATION) else None
    return Group(CARDS[step].label, CARDS[step].fields | {"question": Text("質問", rule=rule)})


def reply_schema(step: Step) -> Json:
    chat = json_schema(CARDS[step], nullable=False)["properties"] | {"question": {"type": "string"}}
    return {"title": step.value, **closed_object({"cot": {"type": "string"}, "chat": closed_object(chat)})}
