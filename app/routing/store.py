"""The router's selections, outcomes and corrections in SQL."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import func, insert, select

from app.platform.database.engine import Database
from app.platform.database.records import as_record
from app.routing.tables import RoutingCorrection as Corrections
from app.routing.tables import RoutingSelection as Selections
from graphs.core.routing import HISTORY_WINDOW, MAX_CORRECTIONS, Correction, History, RoutingStore, Selection


@dataclass(frozen=True)
class AgentSummary:
    """How often an agent was selected, and how its runs went. The averages are None while their count is 0."""

    agent: str | None
    selections: int
    confidence: float | None
    decision_seconds: float | None
    runs: int
    successes: int
    run_seconds: float | None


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
        oldest_first = reversed(taught.all())
        return History([Selection(*row) for row in ran], [Correction(*row) for row in oldest_first])

    async def record(self, tenant: str, selections: Sequence[Selection]) -> None:
        if selections:
            rows = [{"tenant": tenant} | selection._asdict() for selection in selections]
            async with self.database.transaction() as connection:
                await connection.execute(insert(Selections), rows)

    async def correct(self, tenant: str, correction: Correction) -> None:
        await self.database.execute(insert(Corrections).values(tenant=tenant, **correction._asdict()))

    async def summary(self, tenant: str) -> list[AgentSummary]:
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
        return [as_record(AgentSummary, row) for row in await self.database.execute(query)]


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
