"""Where each student stands, as their teacher sees it. Nothing of the dialogue is in it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone

from app.coach.reports.outline import Section, outline
from app.platform.database.engine import AnyRow
from app.school.classes import Classes
from app.school.roster import Entry
from graphs.core.sessions import Session, SessionStore
from graphs.self_analysis.dialogue import is_unsure

JAPAN = timezone(timedelta(hours=9))
IDLE_DAYS = 7
REPEATS = 3


@dataclass(frozen=True)
class Standing:
    student: AnyRow
    session: Session | None

    @property
    def label(self) -> str:
        return Entry(self.student.number, self.student.name).label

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
        when: datetime | None = self.student.updated_at
        return when and when.replace(tzinfo=UTC).astimezone(JAPAN)

    @property
    def flags(self) -> int:
        """How often the distress check has stopped a message."""
        return sum(m["role"] == "user" and m.get("paused", False) for m in self.session.messages) if self.session else 0

    @property
    def is_flagged(self) -> bool:
        return bool(self.flags > self.student.flags_seen)

    @property
    def stuck(self) -> str | None:
        if self.session is None or self.is_done:
            return None
        recent = [m for m in self.session.messages if not m.get("paused")][-2 * REPEATS :]
        answers = [m["content"] for m in recent if m["role"] == "user"][-2:]
        cards = [m.get("chat", {}) | {"question": None} for m in recent if m["role"] == "assistant"]
        if len(answers) == 2 and all(map(is_unsure, answers)):
            return "「わからない」が続いています"
        if self.session.mode == "worksheet" and len(recent) == 2 * REPEATS and cards == cards[:1] * REPEATS:
            return "同じ質問で止まっています"
        idle = (datetime.now(UTC) - self.last_active).days if self.last_active else 0
        return f"{idle}日間、進んでいません" if idle >= IDLE_DAYS else None


async def standing_of(student: AnyRow, tenant: str, sessions: SessionStore) -> Standing:
    return Standing(student, await sessions.load(tenant, student.session_id) if student.updated_at else None)


async def standings(classes: Classes, class_id: str, sessions: SessionStore) -> list[Standing]:
    return [await standing_of(student, classes.tenant, sessions) for student in await classes.students(class_id)]
