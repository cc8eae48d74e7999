"""What the router has chosen, and what it has been taught."""

from datetime import datetime

from sqlalchemy import Index, func, text
from sqlalchemy.orm import Mapped, mapped_column

from app.platform.database.tables import SERIAL, Base

_RAN = "success IS NOT NULL"


class RoutingSelection(Base):
    """A decision, or with `success` the outcome of running it."""

    __tablename__ = "routing_selections"
    __table_args__ = (Index("routing_runs", "tenant", "id", sqlite_where=text(_RAN), postgresql_where=text(_RAN)),)

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    tenant: Mapped[str]
    agent: Mapped[str | None]
    intent: Mapped[str]
    confidence: Mapped[float]
    seconds: Mapped[float]
    success: Mapped[bool | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())


class RoutingCorrection(Base):
    __tablename__ = "routing_corrections"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    tenant: Mapped[str] = mapped_column(index=True)
    text: Mapped[str]
    agent: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
