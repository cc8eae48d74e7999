"""Flags as rows of their own, the state of alerts, and a school's counsellor."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    flags = op.create_table(
        "flags",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("tenant", "session_id", "level")),
        *(sa.Column(name, sa.DateTime(timezone=True)) for name in ("raised_at", "taken_up_at")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("was_kept", "is_open")),
        sa.Column("is_new", sa.Boolean, nullable=False, index=True),
        sa.Column("taken_up_by", sa.Text),
    )
    op.create_index("ix_flags_session", "flags", ["tenant", "session_id"])
    op.create_table(
        "counsellors", sa.Column("tenant", sa.Text, primary_key=True), sa.Column("text", sa.Text, nullable=False)
    )
    op.create_table(
        "alert_deliveries",
        sa.Column("tenant", sa.Text, primary_key=True),
        sa.Column("tried_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("has_failed", sa.Boolean, nullable=False),
    )
    op.add_column("classes", sa.Column("alert_series", sa.Text))

    # A flag was a paused message, and a student's row counted those that the teacher had seen.
    for tenant, session_id, raised, seen in op.get_bind().execute(_flagged_students()).all():
        row = {"tenant": tenant, "session_id": session_id, "level": "paused", "was_kept": False, "is_new": False}
        op.bulk_insert(flags, [row | {"is_open": number >= seen} for number in range(raised)])
    op.drop_column("students", "flags_seen")


def _flagged_students() -> sa.Select[str, str, int, int]:
    classes = sa.table("classes", sa.column("id"), sa.column("tenant"))
    students = sa.table("students", *map(sa.column, ("class_id", "session_id", "flags_seen")))
    messages = sa.table(
        "self_analysis_messages", *map(sa.column, ("tenant", "session_id", "role")), sa.column("details", sa.JSON)
    )
    is_theirs = (messages.c.tenant == classes.c.tenant) & (messages.c.session_id == students.c.session_id)
    return (
        sa.select(classes.c.tenant, students.c.session_id, sa.func.count(), students.c.flags_seen)
        .select_from(students.join(classes, classes.c.id == students.c.class_id).join(messages, is_theirs))
        .where(messages.c.role == "user", messages.c.details["paused"].as_boolean())
        .group_by(classes.c.tenant, students.c.session_id, students.c.flags_seen)
    )
