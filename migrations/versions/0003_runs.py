"""Keys, background runs with their events and artifacts, and workers."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("tenant", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("rate", "max_runs", "minute", "requests")),
        sa.Column("workspace", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "runs",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("tenant", "digest", "agent", "status")),
        *(sa.Column(name, sa.Text) for name in ("key_id", "idempotency_key", "workspace", "lane", "worker")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("generation", "deaths", "events")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("left", "answers")),
        *(sa.Column(name, sa.JSON) for name in ("input", "approval", "output", "error", "trace")),
        sa.Column("checkpointed", sa.Boolean, nullable=False, index=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), index=True),
        sa.UniqueConstraint("tenant", "idempotency_key"),
        sa.Index("runs_of_tenant", "tenant", "number"),
        sa.Index("runs_by_status", "status", "key_id"),
    )
    op.create_table(
        "run_events",
        sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("data", sa.JSON, nullable=False),
    )
    op.create_table(
        "run_artifacts",
        sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "workers", sa.Column("id", sa.Text, primary_key=True), sa.Column("expires", sa.Double, nullable=False)
    )
