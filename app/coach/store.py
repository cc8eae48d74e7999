"""Sessions in SQL. A turn is one transaction, which starts by claiming the session's next version."""

from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import (
    Executable,
    Insert,
    Text,
    bindparam,
    delete,
    exc,
    insert,
    literal,
    null,
    select,
    union_all,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from app.coach.tables import SelfAnalysisMessage as Messages
from app.coach.tables import SelfAnalysisNote as Notes
from app.coach.tables import SelfAnalysisSession as Sessions
from app.coach.tables import SelfAnalysisStep as Steps
from app.coach.tables import SessionPart
from app.coach.welfare import recording
from app.platform.database.engine import Database
from graphs.core.sessions import Change, Message, Note, Session
from graphs.self_analysis.cards.standing import with_standings

# A turn's statements are built once: building one costs more than running it.
_HEAD = 0
_MESSAGE = 1
_STEP = 2
_OWNER = bindparam("owner", type_=Text)
_SESSION = bindparam("session", type_=Text)
_THE_SESSION = Sessions.tenant == _OWNER, Sessions.id == _SESSION
_THE_STEPS = Steps.tenant == _OWNER, Steps.session_id == _SESSION
# One query reads the whole session. Each row says which part it is, and its place among the others of that part.
_LOAD: Executable = union_all(
    select(literal(_MESSAGE), Messages.position, Messages.role, Messages.content, Messages.details).where(
        Messages.tenant == _OWNER, Messages.session_id == _SESSION
    ),
    select(literal(_STEP), literal(0), Steps.step, null(), Steps.card).where(*_THE_STEPS),
    select(literal(_HEAD), Sessions.version, Sessions.mode, Sessions.current_step, null()).where(*_THE_SESSION),
)
_CLAIM = update(Sessions).where(*_THE_SESSION, Sessions.version == bindparam("seen"))
_DROP_STEPS = delete(Steps).where(*_THE_STEPS, Steps.step.in_(bindparam("steps", expanding=True)))
_INSERTS: dict[type[SessionPart], Insert] = {table: insert(table) for table in (Messages, Steps, Notes)}


@dataclass(frozen=True)
class SqlSessions:
    database: Database

    async def load(self, tenant: str, session_id: str) -> Session | None:
        loaded = await self.database.execute(_LOAD, {"owner": tenant, "session": session_id})
        rows = sorted(loaded, key=lambda row: row[:2])
        if not rows:
            return None
        _, version, mode, current_step, _ = rows[0]
        messages = [{"role": role, "content": text, **rest} for part, _, role, text, rest in rows if part == _MESSAGE]
        return Session(
            id=session_id,
            mode=mode,
            current_step=current_step,
            version=version,
            messages=cast("list[Message]", messages),
            steps=with_standings({step: card for part, _, step, _, card in rows if part == _STEP}, mode),
        )

    async def commit(self, tenant: str, session: Session, change: Change) -> bool:
        try:
            async with self.database.transaction() as connection:
                claimed = await _claim(connection, tenant, session, change)
                if claimed:
                    await _write(connection, tenant, session, change)
        except exc.IntegrityError:
            return False  # Another process started a session with this id first.
        return claimed

    async def notes(self, tenant: str, session_id: str) -> list[Note]:
        query = select(Notes.step, Notes.content).filter_by(tenant=tenant, session_id=session_id, kind="note")
        rows = await self.database.execute(query.order_by(Notes.version, Notes.position))
        return [Note(step=step, kind="note", content=content) for step, content in rows]

    async def delete(self, tenant: str, session_id: str) -> bool:
        deleted = await self.database.execute(delete(Sessions).filter_by(tenant=tenant, id=session_id))
        await self.database.forget()
        return deleted.rowcount > 0


async def _claim(connection: AsyncConnection, tenant: str, session: Session, change: Change) -> bool:
    head = {"current_step": change.current_step, "version": session.version + 1}
    if session.version == 0:
        await connection.execute(insert(Sessions).values(tenant=tenant, id=session.id, mode=session.mode, **head))
        return True
    which = {"owner": tenant, "session": session.id, "seen": session.version}
    claimed = await connection.execute(_CLAIM, which | head)
    return claimed.rowcount > 0


async def _write(connection: AsyncConnection, tenant: str, session: Session, change: Change) -> None:
    replaced = change.steps.keys() & session.steps.keys()
    if replaced:
        await connection.execute(_DROP_STEPS, {"owner": tenant, "session": session.id, "steps": [*replaced]})
    rows: dict[type[SessionPart], list[dict[str, Any]]] = {
        Messages: [_message_row(place, new) for place, new in enumerate(change.messages, len(session.messages))],
        Steps: [{"step": step, "card": card} for step, card in change.steps.items()],
        Notes: [{"version": session.version + 1, "position": place, **new} for place, new in enumerate(change.notes)],
    }
    owner = {"tenant": tenant, "session_id": session.id}
    for table, added in rows.items():
        if added:
            await connection.execute(_INSERTS[table], [owner | row for row in added])
    if change.signal:
        await connection.execute(recording(tenant, session.id, change.signal))


def _message_row(position: int, message: Message) -> dict[str, Any]:
    details = dict(message)
    return {"position": position, "role": details.pop("role"), "content": details.pop("content"), "details": details}
