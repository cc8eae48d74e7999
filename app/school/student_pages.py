"""The page on which a teacher reads one student's sheet, and its forms."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.coach.reports.formats import sheet_values
from app.platform.http.dependencies import CallerOfRequest, SharedDatabase
from app.platform.http.pages import SeeOther
from app.school.classes import MAX_COMMENT_LENGTH
from app.school.covers import ClassCovers
from app.school.dependencies import OwnClasses, OwnStudent, pages
from app.school.flags import Flags
from app.school.notices import WITH_NOTICES

router = APIRouter(prefix="/teacher/students", dependencies=WITH_NOTICES)


@router.get("/{student_id}")
async def student_page(
    request: Request, standing: OwnStudent, classes: OwnClasses, database: SharedDatabase, saved: bool = False
) -> Response:
    student = standing.student
    sheet = {}
    if standing.session:
        cover = await ClassCovers(database).of(classes.tenant, standing.session.id)
        sheet = sheet_values(standing.session, cover)
    ids = [classmate.id for classmate in await classes.students(student.class_id)]
    later = ids[ids.index(student.id) + 1 :]
    return pages.show(
        request,
        "student.html",
        standing=standing,
        group=await classes.get(student.class_id),
        following=later[0] if later else None,
        limit=MAX_COMMENT_LENGTH,
        saved=saved,
        **sheet,
    )


@router.post("/{student_id}/comment", response_class=SeeOther)
async def comment(standing: OwnStudent, classes: OwnClasses, text: Annotated[str, Form()] = "") -> Response:
    await classes.comment(standing.student, text)
    return SeeOther(f"/teacher/students/{standing.student.id}?saved=1#comment")


@router.post("/{student_id}/acknowledge", response_class=SeeOther)
async def acknowledge(
    standing: OwnStudent, classes: OwnClasses, caller: CallerOfRequest, flags: Annotated[int, Form(ge=0)] = 0
) -> Response:
    """`flags` is the count that the teacher saw, so that one raised since stays up."""
    await Flags(classes).take_up(standing.student, flags, caller.teacher.name if caller.teacher else None)
    return SeeOther(f"/teacher/students/{standing.student.id}")


@router.post("/{student_id}/reissue", response_class=SeeOther)
async def reissue(standing: OwnStudent, classes: OwnClasses) -> Response:
    student = standing.student
    await classes.reissue(student)
    return SeeOther(f"/teacher/classes/{student.class_id}/slips?only={student.id}")


@router.post("/{student_id}/delete", response_class=SeeOther)
async def delete_student(standing: OwnStudent, classes: OwnClasses) -> Response:
    await classes.remove_student(standing.student)
    return SeeOther(f"/teacher/classes/{standing.student.class_id}")
