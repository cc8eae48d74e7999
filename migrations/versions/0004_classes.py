"""Teachers, classes, students, their logins, and comments on sheets."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "self_analysis_comments",
        sa.Column("tenant", sa.Text, primary_key=True),
        sa.Column("session_id", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "session_id"], ["self_analysis_sessions.tenant", "self_analysis_sessions.id"], ondelete="CASCADE"
        ),
    )
    op.create_table(
        "teachers",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("tenant", "name")),
        sa.UniqueConstraint("tenant", "name"),
    )
    op.create_table(
        "classes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("teacher_id", sa.Text, sa.ForeignKey("teachers.id"), index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("tenant", "name", "purpose", "mode")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
    op.create_table(
        "students",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("class_id", sa.Text, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("position", "flags_seen")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("number", "name")),
        *(sa.Column(name, sa.Text, nullable=False, unique=True) for name in ("code", "session_id")),
    )
    op.create_table(
        "logins",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("teacher_id", sa.Text, sa.ForeignKey("teachers.id", ondelete="CASCADE"), index=True),
        sa.Column("student_id", sa.Text, sa.ForeignKey("students.id", ondelete="CASCADE"), index=True),
        sa.Column("expires", sa.DateTime(timezone=True), nullable=False),
    )
