"""REFLECT: what the student has seen in themselves, and what they will do next."""

import math
from collections.abc import Iterator
from datetime import date, timedelta

from graphs.core.scope import Json
from graphs.core.text import length
from graphs.self_analysis.cards.card import Card, Cards
from graphs.self_analysis.fields.entries import Entries
from graphs.self_analysis.fields.lists import Phrases, Sentences
from graphs.self_analysis.fields.numbers import Deadline
from graphs.self_analysis.fields.texts import Text
from graphs.self_analysis.language.plainly import days_in
from graphs.self_analysis.language.splitting import into_clauses, into_points
from graphs.self_analysis.layout.blocks import SHORT_TEXT, Block, Closing, Facts, Lead, Table, Value
from graphs.self_analysis.layout.essay import Contribution, Paragraph
from graphs.self_analysis.layout.view import View
from graphs.self_analysis.step import Step
from graphs.self_analysis.steps.future import goal
from graphs.self_analysis.steps.gap import gravest_first
from graphs.self_analysis.steps.history import skills_gained
from graphs.self_analysis.steps.motivation import episode

_SUMMARY_LIMIT = 140


def _read_milestones(answer: str, today: date) -> list[Json]:
    texts = into_points(answer)
    clauses = into_clauses(answer)
    if len(texts) == 1 and not days_in(answer, today) and all(days_in(clause, today) for clause in clauses):
        texts = clauses
    return [{"kpi": text, "days": days_in(text, today)} for text in texts]


def _draft_summary(cards: Cards) -> list[str]:
    origin = episode(cards)
    parts = (origin.what, origin.insight, goal(cards))
    summary = "".join(f"{part.rstrip('。！!')}。" for part in parts if part and length(part) <= SHORT_TEXT)
    return [summary] if summary else []


def _copies(cards: Cards) -> list[str | None]:
    return [next(iter(_draft_summary(cards)), None)]


def _key(milestone: Json) -> str:
    return f"{milestone['days']} {milestone['kpi']}"


def _dated(card: Card, today: date) -> Card:
    """A milestone that is new, or has a new length, counts from today. One that is only reworded keeps its date."""
    since = card.get("since", {})
    keys = [*map(_key, card["chat"]["milestones"] or ())]
    by_length = {key.partition(" ")[0]: day for key, day in since.items() if key not in keys}
    days = {key: since.get(key) or by_length.get(key.partition(" ")[0], today.isoformat()) for key in keys}
    return card | {"since": days}


def _due(card: Card, milestone: Json) -> str:
    since = card.get("since", {}).get(_key(milestone))
    if since is None or milestone["days"] is None:
        return "未定"
    day = date.fromisoformat(since) + timedelta(milestone["days"])
    return f"{day.year}年{day.month}月{day.day}日"


def _layout(view: View) -> Iterator[Block]:
    yield from map(Lead, view.row("summary").values)
    milestones = view.card["chat"]["milestones"]
    if not milestones:
        yield Facts(view.rows("insights", "strengths", "growth_edges", "milestones", "tips"))
        return
    yield Facts(view.rows("insights", "strengths", "growth_edges", "tips"))
    rows = []
    for index, milestone in enumerate(milestones):
        days = view.row("milestones", index, "days").values
        due = Value(_due(view.card, milestone), days[0].mark if days else None)
        rows.append([[due], days, view.row("milestones", index, "kpi").values])
    yield Table({"いつまでに": 28, "期間": 17, "やること": 55}, rows, unbroken=["いつまでに", "期間"])


def _closing(card: Card) -> Closing | None:
    summary = card["chat"]["summary"]
    return Closing("まとめを直す", summary) if summary else None


def _first_milestone(card: Card) -> str | None:
    soonest_first = sorted(card["chat"]["milestones"] or (), key=lambda milestone: milestone["days"] or math.inf)
    return soonest_first[0]["kpi"] if soonest_first else None


_MILESTONES = Entries(
    "これからの目標",
    fields={
        "kpi": Text("やること", ask="何ができていれば、達成と言えますか？", example="新しいパンを3種類焼く"),
        "days": Deadline(
            "期限",
            ask="「{entry}」は、どのくらいの期間でやりますか？",
            choices=["1週間", "1か月", "3か月", "半年", "1年"],
        ),
    },
    key="kpi",
    heading="これからのこと",
    noun="目標",
    least=1,
    reader=_read_milestones,
    ask="これからやることを、「1か月で本を2冊読む」のように、期限と一緒に教えていただけますか？",
    more="ほかにも目標があれば期限と一緒に、なければ「ない」と送ってください。",
)

STEP = Step(
    name="REFLECT",
    order=60,
    title="振り返り",
    fields={
        "insights": Sentences(
            "気づき",
            heading="自分について、わかったこと",
            example="作るより、喜んでもらうのが好きだ",
            least=3,
            most=5,
            ask="ここまでで気づいたことを、3〜5個教えていただけますか？（一つずつ送っても大丈夫です）",
            more="気づいたことを、あと{short}つ教えていただけますか？",
            hint="何度も出てきた言葉や、書いてみて意外だったことを探してみてください。",
        ),
        "strengths": Phrases(
            "強み",
            least=3,
            most=3,
            ask="あなたの強みを、3つ教えていただけますか？",
            more="強みを、あと{short}つ教えていただけますか？",
            hint="人からよく頼まれることや、苦にならずにできることも強みです。",
            derive_choices=skills_gained,
        ),
        "growth_edges": Phrases(
            "伸ばしたいこと",
            least=3,
            most=3,
            ask="これから伸ばしたいことを、3つ教えていただけますか？",
            more="伸ばしたいことを、あと{short}つ教えていただけますか？",
            derive_choices=gravest_first,
        ),
        "milestones": _MILESTONES,
        "tips": Sentences(
            "続けるコツ", role="advice", least=0, ask="続けるための工夫があれば書き、なければ「ない」と送ってください。"
        ),
        "summary": Text(
            "まとめ",
            heading="最後に",
            limit=_SUMMARY_LIMIT,
            ask="最後に、ここまでの内容を140字以内でまとめていただけますか？",
            hint="きっかけ、学んだこと、やりたいことの順につなぐと書きやすくなります。",
            derive_choices=_draft_summary,
        ),
    },
    on_save=_dated,
    prompt="self_analysis/reflect.md",
    opener="ここまでを振り返って、ご自身についてどんなことに気づきましたか？",
    easier="ここまでの質問の中で、いちばん答えやすかったのはどれですか？",
    leads=["意外と続けていることがある", "好きなことがはっきりした", "苦手なことがはっきりした"],
    plans_first_turn=True,
    intro="最後は「振り返り」です。ここまでの答えを読み返してみましょう。",
    copies=_copies,
    minutes=8,
    layout=_layout,
    essay=[
        Contribution(Paragraph.PLAN, ["milestones.kpi"]),
        Contribution(Paragraph.LESSON, ["insights"]),
        Contribution(Paragraph.CAREER, ["strengths"]),
    ],
    closing=_closing,
    next_action=_first_milestone,
)
