"""The sheet that a student brings to a 面談, as blocks that HTML and Word each lay out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from app.coach.reports.charts import Chart, gap_chart, motivation_chart
from app.coach.reports.essay import PURPOSES, essay_outline
from app.coach.reports.outline import Row, Section, Value, outline
from graphs.core.sessions import Session
from graphs.self_analysis.cards import milestone_key
from graphs.self_analysis.schemas import Step


@dataclass(frozen=True)
class Cover:
    student: str = ""
    class_name: str = ""
    purpose: str = "admission"
    comment: str = ""


@dataclass(frozen=True)
class Lead:
    """The one sentence of a step."""

    value: Value


@dataclass(frozen=True)
class Facts:
    rows: Sequence[Row]
    quoted: bool = False


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]
    """Each heading, with its share of the width in percent."""
    rows: Sequence[Sequence[Sequence[Value]]]


@dataclass(frozen=True)
class Part:
    title: str
    status: str
    """Empty for a step that is complete."""
    blocks: Sequence[Lead | Facts | Table | Chart]
    step: Step | None = None
    stale: bool = False
    note: str = ""


def sheet_parts(session: Session, cover: Cover) -> Iterator[Part]:
    for section in outline(session):
        status = "" if section.status == "complete" else section.status_text
        started = any(row.values for group in section.groups for row in group)
        yield Part(section.title, status, [*_blocks(section)] if started else [], section.step, section.card["stale"])
    yield Part(
        f"{PURPOSES[cover.purpose].essay}の骨組み",
        "",
        [Facts(essay_outline(session, cover.purpose), quoted=True)],
        note="本人が書いた言葉だけを並べています。文章にするのは、これからです。",
    )


def _blocks(section: Section) -> Iterator[Lead | Facts | Table | Chart]:
    rows = [row for group in section.groups for row in group]
    entries = [[row.values for row in group] for group in section.groups if group[0].entry and group[0].values]
    match section.step:
        case Step.HISTORY:
            yield motivation_chart(section.card)
            columns = {"": 5, "年": 13, "出来事": 23, "取り組んだこと": 29, "身についた力": 15, "大切にしたこと": 15}
            yield Table(columns, [[_plain(n), year, event, *rest] for n, (event, year, *rest) in enumerate(entries, 1)])
        case Step.GAP if entries:
            yield gap_chart(section.card)
            columns = {"": 5, "足りないこと": 20, "種類": 13, "原因": 20, "影響": 10, "急ぎ": 10, "次の一歩": 22}
            yield Table(columns, [[_plain(number), *cells] for number, cells in enumerate(entries, 1)])
        case Step.REFLECT:
            *rest, summary = [row for row in rows if not row.entry]
            yield from map(Lead, summary.values)
            yield Facts(rest)
            if entries:
                due = [_plain(_due(section, goal)) for goal in section.card["chat"]["milestones"]]
                dated = [[day, days, kpi] for day, (kpi, days) in zip(due, entries, strict=True)]
                yield Table({"いつまでに": 22, "期間": 16, "やること": 62}, dated)
        case _:
            yield from map(Lead, rows[0].values)
            yield Facts([row for row in rows[1:] if row.label != "独自性"])


def _due(section: Section, milestone: dict[str, object]) -> str:
    since, days = section.card.get("since", {}).get(milestone_key(milestone)), milestone["days"]
    if not (since and isinstance(days, int)):
        return "未定"
    day = date.fromisoformat(since) + timedelta(days)
    return f"{day.year}年{day.month}月{day.day}日"


def _plain(text: object) -> list[Value]:
    return [Value(str(text), None)]
