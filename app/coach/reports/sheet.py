"""The sheet that a student brings to a 面談: each step's own blocks, and the outline of an essay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.coach.reports.essay import PURPOSES, essay_outline
from app.coach.reports.outline import outline
from graphs.core.sessions import Session
from graphs.self_analysis.layout.blocks import Block, Facts


@dataclass(frozen=True)
class Cover:
    student: str = ""
    class_name: str = ""
    purpose: str = "admission"
    comment: str = ""


@dataclass(frozen=True, kw_only=True)
class Part:
    title: str
    blocks: Sequence[Block]
    step: str | None = None
    status: str = ""
    """Empty for a step that is complete."""
    stale: bool = False
    note: str = ""


def sheet_parts(session: Session, cover: Cover) -> Iterator[Part]:
    for section in outline(session):
        view = section.view
        yield Part(
            title=section.title,
            blocks=[] if view.is_blank else list(section.step.layout(view)),
            step=section.step.name,
            status="" if section.status == "complete" else section.status_text,
            stale=section.card["stale"],
        )
    yield Part(
        title=f"{PURPOSES[cover.purpose].essay}の骨組み",
        blocks=[Facts(essay_outline(session, cover.purpose), quoted=True)],
        note="本人が書いた言葉と、読んで確かめた言葉だけを並べています。文章にするのは、これからです。",
    )
