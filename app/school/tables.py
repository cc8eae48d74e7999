"""Teachers, classes and students, and how they sign in."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint, func
from sqlalchemy.orm import Mapped, mapped_column

from app.coach.tables import SessionPart
from app.platform.database.tables import Base


class Teacher(Base):
    __tablename__ = "teachers"
    __table_args__ = (UniqueConstraint("tenant", "name"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    tenant: Mapped[str]
    name: Mapped[str]


class SchoolClass(Base):
    __tablename__ = "classes"

    id: Mapped[str] = mapped_column(primary_key=True)
    tenant: Mapped[str]
    teacher_id: Mapped[str | None] = mapped_column(ForeignKey(Teacher.id), index=True)
    """None for a class that was made without signing in, on a server with no keys."""
    name: Mapped[str]
    purpose: Mapped[str]
    mode: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    alert_series: Mapped[str | None]
    """The id of its latest alert, with that alert's retries and reminders. It takes the place of any earlier one."""


class Student(Base):
    __tablename__ = "students"

    id: Mapped[str] = mapped_column(primary_key=True)
    class_id: Mapped[str] = mapped_column(ForeignKey(SchoolClass.id, ondelete="CASCADE"), index=True)
    position: Mapped[int]
    number: Mapped[str]
    name: Mapped[str]
    code: Mapped[str] = mapped_column(unique=True)
    """Kept as it is, so that a slip can be printed again. It opens nothing that this database does not hold."""
    session_id: Mapped[str] = mapped_column(unique=True)
    """Of the session that they have, or will have."""


class SelfAnalysisComment(SessionPart):
    """The teacher's, on the sheet."""

    __tablename__ = "self_analysis_comments"

    content: Mapped[str]


class Login(Base):
    """A cookie or a one-time link, by its hash."""

    __tablename__ = "logins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    teacher_id: Mapped[str | None] = mapped_column(ForeignKey(Teacher.id, ondelete="CASCADE"), index=True)
    student_id: Mapped[str | None] = mapped_column(ForeignKey(Student.id, ondelete="CASCADE"), index=True)
    expires: Mapped[datetime]


class Delivery(Base):
    """How a tenant's latest alert or test went."""

    __tablename__ = "alert_deliveries"

    tenant: Mapped[str] = mapped_column(primary_key=True)
    tried_at: Mapped[datetime]
    has_failed: Mapped[bool]
