"""One teacher's classes. Every query starts from the teacher, so another's ids find nothing."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, delete, exc, func, insert, select, update

from app.coach.reports.sheet import Cover
from app.platform.database.engine import AnyRow, Database
from app.platform.database.tables import Login, SchoolClass, Student
from app.platform.database.tables import SelfAnalysisComment as Comments
from app.platform.database.tables import SelfAnalysisSession as Sessions
from app.school.logins import new_code
from app.school.matching import matched
from app.school.roster import MAX_STUDENTS, Entry
from graphs.core.errors import UserFacingError
from graphs.core.text import clean, length

MAX_NAME_LENGTH = 50
MAX_COMMENT_LENGTH = 1_000


@dataclass(frozen=True)
class Classes:
    database: Database
    tenant: str
    teacher_id: str | None

    async def create(self, name: str, purpose: str, mode: str) -> str:
        if not 0 < len(name := clean(name)) <= MAX_NAME_LENGTH:
            raise UserFacingError("input_schema", f"クラスの名前を{MAX_NAME_LENGTH}字以内で入れてください。")
        row = {"id": (id := uuid.uuid4().hex), "name": name, "purpose": purpose, "mode": mode}
        await self.database.execute(insert(SchoolClass).values(tenant=self.tenant, teacher_id=self.teacher_id, **row))
        return id

    async def list(self) -> Sequence[AnyRow]:
        size = select(func.count()).where(Student.class_id == SchoolClass.id).scalar_subquery().label("size")
        return await self._rows(self._own(SchoolClass, size).order_by(SchoolClass.created_at.desc(), SchoolClass.name))

    async def get(self, id: str) -> AnyRow:
        return _first(await self._rows(self._own(SchoolClass).where(SchoolClass.id == clean(id))))

    async def students(self, class_id: str) -> Sequence[AnyRow]:
        """In the roster's order, with the `updated_at` of their sessions and any `comment`."""
        return await self._rows(self._students().where(Student.class_id == class_id).order_by(Student.position))

    async def student(self, id: str) -> AnyRow:
        return _first(await self._rows(self._students().where(Student.id == clean(id))))

    async def enrol(self, class_id: str, entries: Sequence[Entry]) -> int:
        """Add those who are not there yet, and say how many. The others keep their work, and take the new numbers."""
        present = await self.students((await self.get(class_id)).id)
        places = matched([Entry(student.number, student.name) for student in present], entries)
        if len(present) + places.count(None) > MAX_STUDENTS:
            raise UserFacingError("too_large", f"1クラスは{MAX_STUDENTS}人までです。クラスを分けてください。")
        # A roster that names everyone gives the order too. Otherwise the new go last.
        is_whole, last = len(places) - places.count(None) == len(present), present[-1].position if present else 0
        async with self.database.transaction() as connection:
            for position, (entry, place) in enumerate(zip(entries, places, strict=True), last + 1):
                row = entry._asdict() | ({"position": position} if is_whole or place is None else {})
                if place is None:
                    own = {"id": uuid.uuid4().hex, "session_id": uuid.uuid4().hex, "code": new_code()}
                    await connection.execute(insert(Student), {"class_id": class_id} | own | row)
                else:
                    await connection.execute(update(Student).filter_by(id=present[place].id), row)
        return places.count(None)

    async def reissue(self, student: AnyRow) -> None:
        """A new code. Whoever came in with the old one is signed out."""
        async with self.database.transaction() as connection:
            await connection.execute(update(Student).filter_by(id=student.id).values(code=new_code()))
            await connection.execute(delete(Login).filter_by(student_id=student.id))

    async def acknowledge(self, student: AnyRow, flags: int) -> None:
        await self.database.execute(update(Student).filter_by(id=student.id).values(flags_seen=flags))

    async def comment(self, student: AnyRow, text: str) -> None:
        if length(text := clean(text)) > MAX_COMMENT_LENGTH:
            raise UserFacingError("too_large", f"コメントは{MAX_COMMENT_LENGTH:,}字以内にしてください。")
        key = {"tenant": self.tenant, "session_id": student.session_id}
        try:
            async with self.database.transaction() as connection:
                await connection.execute(delete(Comments).filter_by(**key))
                await connection.execute(insert(Comments).values(content=text, **key))
        except exc.IntegrityError:
            raise UserFacingError("conflict", "この生徒には、まだシートがありません。") from None

    async def remove(self, class_id: str, student_id: str | None = None) -> None:
        """Delete a student, or else the class, with all that they wrote."""
        chosen = Student.id == student_id if student_id else Student.class_id == (await self.get(class_id)).id
        theirs = Sessions.tenant == self.tenant, Sessions.id.in_(select(Student.session_id).where(chosen))
        async with self.database.transaction() as connection:
            await connection.execute(delete(Sessions).where(*theirs))
            await connection.execute(
                delete(Student).where(chosen) if student_id else delete(SchoolClass).filter_by(id=class_id)
            )
        await self.database.forget()

    def _own(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        return select(*columns).where(SchoolClass.tenant == self.tenant, SchoolClass.teacher_id == self.teacher_id)

    def _students(self) -> Select[*tuple[Any, ...]]:
        query = (
            self._own(Student, Sessions.updated_at, Comments.content.label("comment"))
            .select_from(Student)
            .join(SchoolClass)
        )
        query = query.outerjoin(Sessions, (Sessions.tenant == self.tenant) & (Sessions.id == Student.session_id))
        return query.outerjoin(Comments)

    async def _rows(self, query: Select[*tuple[Any, ...]]) -> Sequence[AnyRow]:
        return (await self.database.execute(query)).all()


async def cover_of(database: Database, tenant: str, session_id: str) -> Cover:
    """What a class adds to a sheet. A session outside any class has a blank one."""
    comment = select(Comments.content).filter_by(tenant=tenant, session_id=session_id).scalar_subquery()
    query = select(Student.number, Student.name, SchoolClass.name, SchoolClass.purpose, comment).join(SchoolClass)
    row = (await database.execute(query.where(SchoolClass.tenant == tenant, Student.session_id == session_id))).first()
    return Cover(Entry(row[0], row[1]).label, row[2], row[3], row[4] or "") if row else Cover()


def _first(rows: Sequence[AnyRow]) -> AnyRow:
    if not rows:
        raise UserFacingError("not_found", "削除されたか、アドレスが違っているようです。")
    return rows[0]
