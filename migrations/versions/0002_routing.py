"""The router's selections and corrections."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _create(
        "routing_selections",
        sa.Column("intent", sa.Text, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("success", sa.Boolean),
    )
    ran = sa.text("success IS NOT NULL")
    op.create_index("routing_runs", "routing_selections", ["tenant", "id"], sqlite_where=ran, postgresql_where=ran)
    _create("routing_corrections", sa.Column("text", sa.Text, nullable=False))
    op.create_index("ix_routing_corrections_tenant", "routing_corrections", ["tenant"])


def _create(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("agent", sa.Text),
        *columns,
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
