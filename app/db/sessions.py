"""Sessions in SQL. A turn is one transaction, which starts by claiming the session's next version."""

from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import ColumnElement, delete, exc, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db.engine import Database
from app.db.tables import SelfAnalysisMessage as Messages
from app.db.tables import SelfAnalysisNote as Notes
from app.db.tables import SelfAnalysisSession as Sessions
from app.db.tables import SelfAnalysisStep as Steps
from app.db.tables import SessionPart, Student
from graphs.core.sessions import Change, Message, Note, Session


@dataclass(frozen=True)
class SqlSessions:
    database: Database

    async def load(self, tenant: str, session_id: str) -> Session | None:
        async with self.database.transaction() as connection:
            # The version is read first, so that a turn built on anything newer than it fails to commit.
            head = (await connection.execute(select(Sessions).where(_is(tenant, session_id)))).first()
            if head is None:
                return None
            messages = await connection.execute(
                select(Messages.role, Messages.content, Messages.details)
                .where(_of(Messages, tenant, session_id))
                .order_by(Messages.position)
            )
            steps = await connection.execute(select(Steps.step, Steps.card).where(_of(Steps, tenant, session_id)))
        return Session(
            id=session_id,
            mode=head.mode,
            current_step=head.current_step,
            version=head.version,
            messages=[cast("Message", {"role": role, "content": text, **rest}) for role, text, rest in messages],
            steps={step: card for step, card in steps},  # noqa: C416 - dict() would take the result for a mapping
        )

    async def commit(self, tenant: str, session: Session, change: Change) -> bool:
        try:
            async with self.database.transaction() as connection:
                if claimed := await _claim(connection, tenant, session, change):
                    await _write(connection, tenant, session, change)
        except exc.IntegrityError:
            return False  # Another process started a session with this id first.
        return claimed

    async def notes(self, tenant: str, session_id: str) -> list[Note]:
        query = select(Notes.step, Notes.content).where(_of(Notes, tenant, session_id), Notes.kind == "note")
        async with self.database.transaction() as connection:
            rows = await connection.execute(query.order_by(Notes.version, Notes.position))
        return [Note(step=step, kind="note", content=content) for step, content in rows]

    async def delete(self, tenant: str, session_id: str) -> bool:
        async with self.database.transaction() as connection:
            deleted = (await connection.execute(delete(Sessions).where(_is(tenant, session_id)))).rowcount
            # Flags are counted in the messages, which are gone.
            await connection.execute(update(Student).filter_by(session_id=session_id).values(flags_seen=0))
        await self.database.forget()
        return bool(deleted)


async def _claim(connection: AsyncConnection, tenant: str, session: Session, change: Change) -> bool:
    head = {"current_step": change.current_step, "version": session.version + 1}
    if session.version == 0:
        await connection.execute(insert(Sessions).values(tenant=tenant, id=session.id, mode=session.mode, **head))
        return True
    claim = update(Sessions).where(_is(tenant, session.id), Sessions.version == session.version).values(head)
    return bool((await connection.execute(claim)).rowcount)


async def _write(connection: AsyncConnection, tenant: str, session: Session, change: Change) -> None:
    if replaced := change.steps.keys() & session.steps.keys():
        await connection.execute(delete(Steps).where(_of(Steps, tenant, session.id), Steps.step.in_(replaced)))
    rows: dict[type[SessionPart], list[dict[str, Any]]] = {
        Messages: [_message_row(place, new) for place, new in enumerate(change.messages, len(session.messages))],
        Steps: [{"step": step, "card": card} for step, card in change.steps.items()],
        Notes: [{"version": session.version + 1, "position": place, **new} for place, new in enumerate(change.notes)],
    }
    for table, added in rows.items():
        if added:
            await connection.execute(insert(table), [{"tenant": tenant, "session_id": session.id} | r for r in added])


def _message_row(position: int, message: Message) -> dict[str, Any]:
    details = dict(message)
    return {"position": position, "role": details.pop("role"), "content": details.pop("content"), "details": details}


def _is(tenant: str, session_id: str) -> ColumnElement[bool]:
    return (Sessions.tenant == tenant) & (Sessions.id == session_id)


def _of(table: type[SessionPart], tenant: str, session_id: str) -> ColumnElement[bool]:
    return (table.tenant == tenant) & (table.session_id == session_id)
