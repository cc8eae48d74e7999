"""The router's selections, outcomes and corrections in SQL."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import func, insert, select

from app.platform.database.engine import Database
from app.platform.database.tables import RoutingCorrection as Corrections
from app.platform.database.tables import RoutingSelection as Selections
from graphs.core.routing import HISTORY_WINDOW, MAX_CORRECTIONS, Correction, History, RoutingStore, Selection
from graphs.core.scope import Json


@dataclass(frozen=True)
class SqlRouting:
    database: Database

    async def history(self, tenant: str) -> History:
        runs = select(*(getattr(Selections, name) for name in Selection._fields)).where(
            Selections.tenant == tenant, Selections.success.is_not(None)
        )
        corrections = select(Corrections.text, Corrections.agent).where(Corrections.tenant == tenant)
        async with self.database.transaction() as connection:
            ran = await connection.execute(runs.order_by(Selections.id.desc()).limit(HISTORY_WINDOW))
            taught = await connection.execute(corrections.order_by(Corrections.id.desc()).limit(MAX_CORRECTIONS))
        return History([Selection(*row) for row in ran], [Correction(*row) for row in taught][::-1])

    async def record(self, tenant: str, selections: Sequence[Selection]) -> None:
        if selections:
            async with self.database.transaction() as connection:
                await connection.execute(insert(Selections), [{"tenant": tenant} | s._asdict() for s in selections])

    async def correct(self, tenant: str, correction: Correction) -> None:
        await self.database.execute(insert(Corrections).values(tenant=tenant, **correction._asdict()))

    async def summary(self, tenant: str) -> list[Json]:
        """For each agent, how often it was selected and how its runs went."""
        decided = Selections.success.is_(None)
        query = select(
            Selections.agent,
            func.count().filter(decided).label("selections"),
            func.avg(Selections.confidence).filter(decided).label("confidence"),
            func.avg(Selections.seconds).filter(decided).label("decision_seconds"),
            func.count(Selections.success).label("runs"),
            func.count().filter(Selections.success.is_(True)).label("successes"),
            func.avg(Selections.seconds).filter(~decided).label("run_seconds"),
        )
        query = query.where(Selections.tenant == tenant).group_by(Selections.agent).order_by(func.count().desc())
        return [dict(row) for row in (await self.database.execute(query)).mappings()]


@dataclass
class BatchRouting:
    """For many decisions of one tenant: the history is read once, and the selections are left to store together."""

    store: RoutingStore
    selections: list[Selection] = field(default_factory=list)
    _history: History | None = None

    async def history(self, tenant: str) -> History:
        self._history = self._history or await self.store.history(tenant)
        return self._history

    async def record(self, tenant: str, selections: Sequence[Selection]) -> None:
        self.selections += selections

    async def correct(self, tenant: str, correction: Correction) -> None:
        await self.store.correct(tenant, correction)
