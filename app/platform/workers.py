"""The workers' heartbeats."""

from sqlalchemy import select
from sqlalchemy.orm import Mapped, mapped_column

from app.platform.database.engine import Database
from app.platform.database.tables import Base


class Worker(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    expires: Mapped[float]
    """When it counts as dead, in seconds since the epoch by the database's clock."""


async def has_worker(database: Database) -> bool:
    return bool((await database.execute(select(Worker.id).where(Worker.expires > database.now()).limit(1))).first())
