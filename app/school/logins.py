"""Who is at the browser: a teacher by a one-time link, a student by a code, and either by the cookie they then get."""

import secrets
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from app.platform.caller import SignedInStudent, TeacherAccount, digest, tenant_name
from app.platform.codes import from_typed
from app.platform.database.engine import Database
from app.platform.database.records import as_record
from app.school.tables import Login, SchoolClass, Student, Teacher
from graphs.core.errors import AyumiError, UserFacingError
from graphs.core.text import clean

Kind = Literal["link", "teacher", "student"]
LIFETIMES = {"link": timedelta(days=7), "teacher": timedelta(days=180), "student": timedelta(days=30)}
MAX_NAME_LENGTH = 50

_VALID = Login.digest == bindparam("given"), Login.kind == bindparam("wanted"), Login.expires > bindparam("now")
_TEACHER = select(Teacher).join(Login).where(*_VALID)
_STUDENT = (
    select(Student, SchoolClass.tenant, SchoolClass.mode)
    .add_columns(SchoolClass.name.label("class_name"), Teacher.name.label("teacher"))
    .select_from(Login)
    .join(Student)
    .join(SchoolClass)
    .outerjoin(Teacher, Teacher.id == SchoolClass.teacher_id)
    .where(*_VALID)
)


@dataclass(frozen=True)
class Logins:
    database: Database

    async def invite(self, tenant: str, name: str) -> str:
        """A one-time link's token, for a teacher who is added if they are new."""
        name = clean(name)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise AyumiError("input_schema", f"A teacher's name has 1 to {MAX_NAME_LENGTH} characters.")
        async with self.database.transaction() as connection:
            id = await connection.scalar(select(Teacher.id).filter_by(tenant=tenant_name(tenant), name=name))
            if id is None:
                id = await _add_teacher(connection, tenant, name)
            await connection.execute(delete(Login).filter_by(kind="link", teacher_id=id))
            return await _issue(connection, "link", teacher_id=id)

    async def sign_out_teacher(self, tenant: str, name: str) -> None:
        async with self.database.transaction() as connection:
            id = await connection.scalar(select(Teacher.id).filter_by(tenant=tenant, name=clean(name)))
            if id is None:
                raise AyumiError("not_found", "There is no such teacher. See `ayumi teachers list`.")
            await connection.execute(delete(Login).filter_by(teacher_id=id))

    async def teachers(self, tenant: str | None = None) -> list[TeacherAccount]:
        query = select(Teacher).order_by(Teacher.tenant, Teacher.name)
        if tenant:
            query = query.filter_by(tenant=tenant)
        return [as_record(TeacherAccount, row) for row in await self.database.execute(query)]

    async def follow_link(self, token: str) -> str:
        using_up = delete(Login).where(*_VALID).returning(Login.teacher_id)
        async with self.database.transaction() as connection:
            id = await connection.scalar(using_up, _presenting("link", token))
            if id is None:
                message = "このリンクは使用済みか、期限切れです。管理者に新しいリンクを頼んでください。"
                raise UserFacingError("unauthorized", message)
            return await _issue(connection, "teacher", teacher_id=id)

    async def enter_code(self, code: str) -> str:
        async with self.database.transaction() as connection:
            id = await connection.scalar(select(Student.id).filter_by(code=from_typed(code)))
            if id is None:
                message = "コードが違うようです。12文字を、もう一度確かめてください。"
                raise UserFacingError("unauthorized", message)
            return await _issue(connection, "student", student_id=id)

    async def teacher(self, cookie: str) -> TeacherAccount | None:
        row = (await self.database.execute(_TEACHER, _presenting("teacher", cookie))).first()
        return as_record(TeacherAccount, row) if row else None

    async def student(self, cookie: str) -> SignedInStudent | None:
        row = (await self.database.execute(_STUDENT, _presenting("student", cookie))).first()
        return as_record(SignedInStudent, row) if row else None

    async def end(self, cookie: str) -> None:
        await self.database.execute(delete(Login).filter_by(digest=digest(cookie)))


async def _add_teacher(connection: AsyncConnection, tenant: str, name: str) -> str:
    """They take over the classes that were made before anyone signed in."""
    id = uuid.uuid4().hex
    await connection.execute(insert(Teacher).values(id=id, tenant=tenant, name=name))
    await connection.execute(update(SchoolClass).filter_by(tenant=tenant, teacher_id=None).values(teacher_id=id))
    return id


async def _issue(connection: AsyncConnection, kind: Kind, **whose: str) -> str:
    token = secrets.token_urlsafe(32)
    now = datetime.now(UTC)
    await connection.execute(delete(Login).filter_by(**whose).where(Login.expires < now))
    await connection.execute(
        insert(Login).values(digest=digest(token), kind=kind, expires=now + LIFETIMES[kind], **whose)
    )
    return token


def _presenting(kind: Kind, token: str) -> dict[str, object]:
    return {"given": digest(token), "wanted": kind, "now": datetime.now(UTC)}
