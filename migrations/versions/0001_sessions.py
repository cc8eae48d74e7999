"""Sessions, with their messages, step results and notes."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "self_analysis_sessions",
        sa.Column("tenant", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("mode", sa.Text, nullable=False),
        sa.Column("current_step", sa.Text),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
    _create_part(
        "self_analysis_messages",
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
    )
    _create_part(
        "self_analysis_steps",
        sa.Column("step", sa.Text, primary_key=True),
        sa.Column("card", sa.JSON, nullable=False),
    )
    _create_part(
        "self_analysis_notes",
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("step", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
    )


def _create_part(name: str, *columns: sa.Column[Any]) -> None:
    owner = ["self_analysis_sessions.tenant", "self_analysis_sessions.id"]
    op.create_table(
        name,
        sa.Column("tenant", sa.Text, primary_key=True),
        sa.Column("session_id", sa.Text, primary_key=True),
        *columns,
        sa.ForeignKeyConstraint(["tenant", "session_id"], owner, ondelete="CASCADE"),
    )
