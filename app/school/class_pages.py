"""The teacher's pages."""

import asyncio
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import segno
from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from markupsafe import Markup

from app.coach.reports.essay import PURPOSES
from app.coach.reports.formats import sheet_values
from app.platform.database.engine import AnyRow
from app.platform.http.dependencies import CallerOfRequest, DepsOfRequest, LoginsOfRequest
from app.platform.http.pages import download, go_to, page, public_url
from app.platform.models import provider_of
from app.school.classes import MAX_COMMENT_LENGTH, Classes, cover_of
from app.school.progress import Standing, standing_of, standings
from app.school.roster import MAX_FILE_BYTES, Entry, read_roster
from app.service.access import is_loopback
from app.service.site import site_of
from graphs.core.errors import AyumiError
from graphs.self_analysis.graph import Mode

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

router = APIRouter(prefix="/teacher", include_in_schema=False)


async def _classes(request: Request, caller: CallerOfRequest) -> Classes:
    return Classes(site_of(request).database, caller.tenant, caller.teacher.id if caller.teacher else None)


OwnClasses = Annotated[Classes, Depends(_classes)]


async def _class(class_id: str, classes: OwnClasses) -> AnyRow:
    return await classes.get(class_id)


async def _standing(student_id: str, classes: OwnClasses, deps: DepsOfRequest) -> Standing:
    return await standing_of(await classes.student(student_id), deps.tenant, deps.sessions)


OwnClass = Annotated[AnyRow, Depends(_class)]
OwnStudent = Annotated[Standing, Depends(_standing)]


@router.get("")
async def home(request: Request, classes: OwnClasses) -> Response:
    return await _home(request, classes)


@router.post("/link")
async def another_device(
    request: Request, classes: OwnClasses, caller: CallerOfRequest, logins: LoginsOfRequest
) -> Response:
    token = await logins.invite(caller.tenant, caller.teacher.name) if caller.teacher else None
    return await _home(request, classes, link=token and f"{public_url(request)}/signin/{token}")


@router.post("/classes")
async def create(
    classes: OwnClasses,
    purpose: Annotated[Literal["admission", "job"], Form()],
    mode: Annotated[Mode, Form()],
    name: Annotated[str, Form()] = "",
) -> Response:
    return go_to(f"/teacher/classes/{await classes.create(name, purpose, mode)}")


@router.get("/classes/{class_id}")
async def overview(request: Request, group: OwnClass, classes: OwnClasses, added: int | None = None) -> Response:
    return await _overview(request, group, classes, added=added)


@router.post("/classes/{class_id}/roster")
async def enrol(
    request: Request,
    group: OwnClass,
    classes: OwnClasses,
    text: Annotated[str, Form()] = "",
    file: UploadFile | None = None,
) -> Response:
    uploaded = await file.read(MAX_FILE_BYTES + 1) if file else b""
    try:
        sources = [data for data in (text.strip("\r\n").encode(), uploaded) if data] or [b""]
        entries = [entry for data in sources for entry in await asyncio.to_thread(read_roster, data)]
        return go_to(f"/teacher/classes/{group.id}?added={await classes.enrol(group.id, entries)}")
    except AyumiError as error:
        if error.kind not in ("input_schema", "too_large"):
            raise
        return await _overview(request, group, classes, status=422, error=error.message, pasted=text)


@router.get("/classes/{class_id}/slips")
async def slips(request: Request, group: OwnClass, classes: OwnClasses, only: str | None = None) -> Response:
    address = f"{public_url(request)}/join"
    chosen = [student for student in await classes.students(group.id) if only in (None, student.id)]

    def slip(student: AnyRow) -> dict[str, Any]:
        code = "-".join(student.code[start : start + 4] for start in (0, 4, 8))
        # A browser does not send what follows the #, so the code stays out of proxies' logs.
        return {"label": Entry(student.number, student.name).label, "code": code, "qr": _qr(f"{address}#{code}")}

    made = await asyncio.to_thread(lambda: [*map(slip, chosen)])
    is_local = is_loopback(urlsplit(address).hostname or "")
    return page(request, "slips.html", group=group, slips=made, address=address, is_local=is_local)


@router.get("/classes/{class_id}/export")
async def export(group: OwnClass, classes: OwnClasses, deps: DepsOfRequest) -> Response:
    from app.school.workbook import class_workbook  # Slow to import.

    data = await asyncio.to_thread(class_workbook, await standings(classes, group.id, deps.sessions))
    return download(data, f"{group.name}.xlsx", XLSX)


@router.post("/classes/{class_id}/delete")
async def delete_class(group: OwnClass, classes: OwnClasses) -> Response:
    await classes.remove(group.id)
    return go_to("/teacher")


@router.get("/students/{student_id}")
async def student_page(request: Request, standing: OwnStudent, classes: OwnClasses, saved: bool = False) -> Response:
    student, session = standing.student, standing.session
    sheet = sheet_values(session, await cover_of(classes.database, classes.tenant, session.id)) if session else {}
    ids = [classmate.id for classmate in await classes.students(student.class_id)]
    following = next(iter(ids[ids.index(student.id) + 1 :]), None)
    values: dict[str, Any] = {
        "group": await classes.get(student.class_id),
        "following": following,
        "limit": MAX_COMMENT_LENGTH,
    }
    return page(request, "student.html", standing=standing, saved=saved, **values, **sheet)


@router.post("/students/{student_id}/comment")
async def comment(standing: OwnStudent, classes: OwnClasses, text: Annotated[str, Form()] = "") -> Response:
    await classes.comment(standing.student, text)
    return go_to(f"/teacher/students/{standing.student.id}?saved=1#comment")


@router.post("/students/{student_id}/acknowledge")
async def acknowledge(standing: OwnStudent, classes: OwnClasses, flags: Annotated[int, Form(ge=0)] = 0) -> Response:
    """`flags` is the count that the teacher saw, so that one raised since stays up."""
    await classes.acknowledge(standing.student, min(flags, standing.flags))
    return go_to(f"/teacher/students/{standing.student.id}")


@router.post("/students/{student_id}/reissue")
async def reissue(standing: OwnStudent, classes: OwnClasses) -> Response:
    await classes.reissue(student := standing.student)
    return go_to(f"/teacher/classes/{student.class_id}/slips?only={student.id}")


@router.post("/students/{student_id}/delete")
async def delete_student(standing: OwnStudent, classes: OwnClasses) -> Response:
    await classes.remove(standing.student.class_id, standing.student.id)
    return go_to(f"/teacher/classes/{standing.student.class_id}")


async def _home(request: Request, classes: Classes, link: str | None = None) -> Response:
    gateway = site_of(request).gateway
    provider = gateway.deps.model and provider_of(gateway.settings)
    values: dict[str, Any] = {
        "classes": await classes.list(),
        "provider": provider,
        "link": link,
        "qr": link and _qr(link),
    }
    return page(request, "teacher.html", purposes=PURPOSES, **values)


async def _overview(request: Request, group: AnyRow, classes: Classes, **more: Any) -> Response:
    everyone = await standings(classes, group.id, site_of(request).gateway.deps.sessions)
    address = f"{public_url(request)}/join"
    values: dict[str, Any] = {
        "group": group,
        "standings": everyone,
        "purposes": PURPOSES,
        "address": address,
        "qr": _qr(address),
    }
    values |= {"added": None, "error": "", "pasted": ""} | more
    return page(request, "class.html", **values)


def _qr(text: str) -> Markup:
    return Markup(segno.make(text, error="m", micro=False).svg_inline(omitsize=True, title="QRコード", light="#fff"))
