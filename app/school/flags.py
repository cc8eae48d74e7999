"""A flag is a paused message in a student's session. The class keeps only how many the teacher has seen."""

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from app.school.tables import SchoolClass, Student


async def reset_flags(connection: AsyncConnection, tenant: str, session_id: str) -> None:
    """The session is being deleted, so the count starts again."""
    classes = select(SchoolClass.id).filter_by(tenant=tenant)
    writer = (Student.session_id == session_id) & Student.class_id.in_(classes)
    await connection.execute(update(Student).where(writer).values(flags_seen=0))
