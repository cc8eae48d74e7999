"""Where each student stands, as their teacher sees it. Nothing of the dialogue is in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone

from app.coach.reports.outline import Section, outline
from app.school.classes import Classes
from app.school.flags import Flags
from app.school.records import EnrolledStudent, RaisedFlag
from graphs.core.sessions import Message, Session, SessionStore
from graphs.self_analysis.language.replies import is_unsure

JAPAN = timezone(timedelta(hours=9))
IDLE_DAYS = 7
REPEATS = 3


@dataclass(frozen=True)
class Standing:
    student: EnrolledStudent
    session: Session | None
    flags: Sequence[RaisedFlag]

    @property
    def label(self) -> str:
        return self.student.entry.label

    @property
    def sections(self) -> list[Section]:
        return outline(self.session) if self.session else []

    @property
    def is_done(self) -> bool:
        return self.session is not None and self.session.current_step is None

    @property
    def step(self) -> str:
        current = (section.title for section in self.sections if section.status == "current")
        return next(current, "終了" if self.session else "未開始")

    @property
    def last_active(self) -> datetime | None:
        when = self.student.updated_at
        return in_japan(when) if when else None

    @property
    def is_flagged(self) -> bool:
        return any(flag.is_open for flag in self.flags)

    @property
    def stuck(self) -> str | None:
        if self.session is None or self.is_done:
            return None
        recent = [message for message in self.session.messages if not message.get("paused")][-2 * REPEATS :]
        if _keeps_being_unsure(recent):
            return "「わからない」が続いています"
        if self.session.mode == "worksheet" and _adds_nothing(recent):
            return "同じ質問で止まっています"
        idle_days = (datetime.now(UTC) - self.last_active).days if self.last_active else 0
        return f"{idle_days}日間、進んでいません" if idle_days >= IDLE_DAYS else None


def _keeps_being_unsure(recent: Sequence[Message]) -> bool:
    answers = [message["content"] for message in recent if message["role"] == "user"][-2:]
    return len(answers) == 2 and all(map(is_unsure, answers))


def _adds_nothing(recent: Sequence[Message]) -> bool:
    """Whether the card has stayed the same through the last few replies."""
    cards = [message.get("chat", {}) | {"question": None} for message in recent if message["role"] == "assistant"]
    return len(recent) == 2 * REPEATS and cards == cards[:1] * REPEATS


def in_japan(when: datetime) -> datetime:
    """SQLite gives UTC with no zone, and Postgres the connection's zone."""
    return (when if when.tzinfo else when.replace(tzinfo=UTC)).astimezone(JAPAN)


async def standing_of(classes: Classes, student_id: str, sessions: SessionStore) -> Standing:
    student = await classes.student(student_id)
    return Standing(student, await _session_of(student, classes, sessions), await Flags(classes).of(student))


async def standings(classes: Classes, class_id: str, sessions: SessionStore) -> list[Standing]:
    flags = await Flags(classes).by_student(class_id)
    return [
        Standing(student, await _session_of(student, classes, sessions), flags[student.id])
        for student in await classes.students(class_id)
    ]


async def _session_of(student: EnrolledStudent, classes: Classes, sessions: SessionStore) -> Session | None:
    has_session = student.updated_at is not None
    return await sessions.load(classes.tenant, student.session_id) if has_session else None
