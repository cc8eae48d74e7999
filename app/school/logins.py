"""Who is at the browser: a teacher by a one-time link, a student by a code, and either by the cookie they then get."""

import re
import secrets
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from app.platform.database.engine import AnyRow, Database
from app.platform.database.tables import Login, SchoolClass, Student, Teacher
from app.platform.keys.store import digest, tenant_name
from graphs.core.errors import AyumiError, UserFacingError
from graphs.core.scope import Json
from graphs.core.text import clean, one_width

Kind = Literal["link", "teacher", "student"]
LIFETIMES = {"link": timedelta(days=7), "teacher": timedelta(days=180), "student": timedelta(days=30)}

# No 0, 1, I, L or O. Twelve of these make 59 bits, which cannot be guessed at any rate that a server can answer,
# so wrong attempts need no lock-out that one student could bring on the whole school.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_VALID = Login.digest == bindparam("given"), Login.kind == bindparam("wanted"), Login.expires > bindparam("now")
_STUDENT = (
    select(Student, SchoolClass.tenant, SchoolClass.mode)
    .add_columns(SchoolClass.name.label("class_name"), Teacher.name.label("teacher"))
    .select_from(Login)
    .join(Student)
    .join(SchoolClass)
    .outerjoin(Teacher, Teacher.id == SchoolClass.teacher_id)
    .where(*_VALID)
)


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(12))


@dataclass(frozen=True)
class Logins:
    database: Database

    async def invite(self, tenant: str, name: str) -> str:
        """A one-time link's token, for a teacher who is added if they are new."""
        if not 0 < len(name := clean(name)) <= 50:
            raise AyumiError("input_schema", "A teacher's name has 1 to 50 characters.")
        async with self.database.transaction() as connection:
            if not (id := await connection.scalar(select(Teacher.id).filter_by(tenant=tenant_name(tenant), name=name))):
                await connection.execute(insert(Teacher).values(id=(id := uuid.uuid4().hex), tenant=tenant, name=name))
                await connection.execute(
                    update(SchoolClass).filter_by(tenant=tenant, teacher_id=None).values(teacher_id=id)
                )
            await connection.execute(delete(Login).filter_by(kind="link", teacher_id=id))
            return await _issue(connection, "link", teacher_id=id)

    async def sign_out_teacher(self, tenant: str, name: str) -> None:
        async with self.database.transaction() as connection:
            if not (id := await connection.scalar(select(Teacher.id).filter_by(tenant=tenant, name=clean(name)))):
                raise AyumiError("not_found", "There is no such teacher. See `ayumi teachers list`.")
            await connection.execute(delete(Login).filter_by(teacher_id=id))

    async def teachers(self, tenant: str | None = None) -> list[AnyRow]:
        query = select(Teacher).order_by(Teacher.tenant, Teacher.name)
        return [*await self.database.execute(query.filter_by(tenant=tenant) if tenant else query)]

    async def follow_link(self, token: str) -> str:
        async with self.database.transaction() as connection:
            using_up = delete(Login).where(*_VALID).returning(Login.teacher_id)
            if id := await connection.scalar(using_up, _presenting("link", token)):
                return await _issue(connection, "teacher", teacher_id=id)
        raise UserFacingError(
            "unauthorized", "このリンクは使用済みか、期限切れです。管理者に新しいリンクを頼んでください。"
        )

    async def enter_code(self, code: str) -> str:
        typed = re.sub(r"[^0-9A-Z]", "", one_width(code[:100]).upper())
        async with self.database.transaction() as connection:
            if id := await connection.scalar(select(Student.id).filter_by(code=typed)):
                return await _issue(connection, "student", student_id=id)
        raise UserFacingError("unauthorized", "コードが違うようです。配られた紙の12文字を、もう一度確かめてください。")

    async def teacher(self, cookie: str) -> AnyRow | None:
        query = select(Teacher).join(Login).where(*_VALID)
        return (await self.database.execute(query, _presenting("teacher", cookie))).first()

    async def student(self, cookie: str) -> AnyRow | None:
        """With their class's `tenant`, `mode` and `class_name`, and their `teacher`'s name."""
        return (await self.database.execute(_STUDENT, _presenting("student", cookie))).first()

    async def end(self, cookie: str) -> None:
        await self.database.execute(delete(Login).filter_by(digest=digest(cookie)))


async def _issue(connection: AsyncConnection, kind: Kind, **whose: str) -> str:
    token, now = secrets.token_urlsafe(32), datetime.now(UTC)
    await connection.execute(delete(Login).filter_by(**whose).where(Login.expires < now))
    await connection.execute(
        insert(Login).values(digest=digest(token), kind=kind, expires=now + LIFETIMES[kind], **whose)
    )
    return token


def _presenting(kind: Kind, token: str) -> Json:
    return {"given": digest(token), "wanted": kind, "now": datetime.now(UTC)}
