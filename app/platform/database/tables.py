"""The tables. A change here needs a migration, and a test holds the two together."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr, mapped_column

_SERIAL = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers only an INTEGER key by itself.
_RAN = "success IS NOT NULL"


class Base(DeclarativeBase):
    type_annotation_map = {str: Text, dict[str, Any]: JSON(none_as_null=True), datetime: DateTime(timezone=True)}  # noqa: RUF012


class SelfAnalysisSession(Base):
    __tablename__ = "self_analysis_sessions"

    tenant: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    mode: Mapped[str]
    current_step: Mapped[str | None]
    version: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    updated_at: Mapped[datetime] = mapped_column(server_default=func.now(), onupdate=func.now())


class SessionPart(Base):
    """A row that belongs to a session, and is deleted with it."""

    __abstract__ = True

    tenant: Mapped[str] = mapped_column(primary_key=True, sort_order=-2)
    session_id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)

    @declared_attr.directive
    def __table_args__(cls) -> tuple[ForeignKeyConstraint]:  # noqa: N805
        owner = [SelfAnalysisSession.tenant, SelfAnalysisSession.id]
        return (ForeignKeyConstraint(["tenant", "session_id"], owner, ondelete="CASCADE"),)


class SelfAnalysisMessage(SessionPart):
    __tablename__ = "self_analysis_messages"

    position: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[str]
    content: Mapped[str]
    details: Mapped[dict[str, Any]]
    """The optional keys of a `Message`."""


class SelfAnalysisStep(SessionPart):
    __tablename__ = "self_analysis_steps"

    step: Mapped[str] = mapped_column(primary_key=True)
    card: Mapped[dict[str, Any]]


class SelfAnalysisNote(SessionPart):
    __tablename__ = "self_analysis_notes"

    version: Mapped[int] = mapped_column(primary_key=True)
    """The version of the session that the note's turn made."""
    position: Mapped[int] = mapped_column(primary_key=True)
    step: Mapped[str]
    kind: Mapped[str]
    content: Mapped[str]


class RoutingSelection(Base):
    """A decision, or with `success` the outcome of running it."""

    __tablename__ = "routing_selections"
    __table_args__ = (Index("routing_runs", "tenant", "id", sqlite_where=text(_RAN), postgresql_where=text(_RAN)),)

    id: Mapped[int] = mapped_column(_SERIAL, primary_key=True)
    tenant: Mapped[str]
    agent: Mapped[str | None]
    intent: Mapped[str]
    confidence: Mapped[float]
    seconds: Mapped[float]
    success: Mapped[bool | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())


class RoutingCorrection(Base):
    __tablename__ = "routing_corrections"

    id: Mapped[int] = mapped_column(_SERIAL, primary_key=True)
    tenant: Mapped[str] = mapped_column(index=True)
    text: Mapped[str]
    agent: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())


class ApiKey(Base):
    __tablename__ = "api_keys"

    id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    tenant: Mapped[str]
    rate: Mapped[int]
    """Requests a minute."""
    max_runs: Mapped[int]
    workspace: Mapped[str | None]
    minute: Mapped[int] = mapped_column(default=0)
    requests: Mapped[int] = mapped_column(default=0)
    """How many it has made in `minute`."""
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    revoked_at: Mapped[datetime | None]


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = (
        UniqueConstraint("tenant", "idempotency_key"),
        Index("runs_of_tenant", "tenant", "number"),
        Index("runs_by_status", "status", "key_id"),
    )

    number: Mapped[int] = mapped_column(_SERIAL, primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    tenant: Mapped[str]
    key_id: Mapped[str | None]
    idempotency_key: Mapped[str | None]
    digest: Mapped[str]
    """Of the request, which an idempotency key must repeat."""
    agent: Mapped[str]
    input: Mapped[dict[str, Any] | None]
    """Kept only until the run ends."""
    workspace: Mapped[str | None]
    lane: Mapped[str | None]
    """Runs that share one, such as the turns of a session, are started one at a time."""
    status: Mapped[str]
    generation: Mapped[int]
    """Grows each time the run is queued. A worker that holds an older one can write nothing."""
    worker: Mapped[str | None]
    deaths: Mapped[int]
    """How many workers have died while running it."""
    left: Mapped[dict[str, Any]]
    """What remains of its limits."""
    approval: Mapped[dict[str, Any] | None]
    answers: Mapped[dict[str, Any]]
    output: Mapped[dict[str, Any] | None]
    error: Mapped[dict[str, Any] | None]
    trace: Mapped[dict[str, Any] | None]
    events: Mapped[int]
    """The id of its latest event."""
    checkpointed: Mapped[bool] = mapped_column(index=True)
    created_at: Mapped[datetime]
    finished_at: Mapped[datetime | None] = mapped_column(index=True)


class RunEvent(Base):
    __tablename__ = "run_events"

    run_id: Mapped[str] = mapped_column(ForeignKey(Run.id, ondelete="CASCADE"), primary_key=True)
    id: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[dict[str, Any]]


class RunArtifact(Base):
    __tablename__ = "run_artifacts"

    run_id: Mapped[str] = mapped_column(ForeignKey(Run.id, ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Worker(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    expires: Mapped[float]
    """When it counts as dead, in seconds since the epoch by the database's clock."""


class SelfAnalysisComment(SessionPart):
    """The teacher's, on the sheet."""

    __tablename__ = "self_analysis_comments"

    content: Mapped[str]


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
    flags_seen: Mapped[int] = mapped_column(default=0)


class Login(Base):
    """A cookie or a one-time link, by its hash."""

    __tablename__ = "logins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    teacher_id: Mapped[str | None] = mapped_column(ForeignKey(Teacher.id, ondelete="CASCADE"), index=True)
    student_id: Mapped[str | None] = mapped_column(ForeignKey(Student.id, ondelete="CASCADE"), index=True)
    expires: Mapped[datetime]
