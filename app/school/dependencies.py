"""What the school's pages work with. A class or student in a path is found among the teacher's own, or not at all."""

from typing import Annotated

from fastapi import Depends

from app.coach.reports.formats import templates
from app.platform.http.dependencies import CallerOfRequest, DepsOfRequest, SharedDatabase
from app.platform.http.pages import Pages
from app.school.classes import Classes
from app.school.logins import Logins
from app.school.progress import Standing, in_japan, standing_of
from app.school.records import Group

pages = Pages(templates("app.school"), globals={"in_japan": in_japan})


async def _logins(database: SharedDatabase) -> Logins:
    return Logins(database)


async def _classes(database: SharedDatabase, caller: CallerOfRequest) -> Classes:
    return Classes(database, caller.tenant, caller.teacher.id if caller.teacher else None)


LoginsOfRequest = Annotated[Logins, Depends(_logins)]
OwnClasses = Annotated[Classes, Depends(_classes)]


async def _class(class_id: str, classes: OwnClasses) -> Group:
    return await classes.get(class_id)


async def _standing(student_id: str, classes: OwnClasses, deps: DepsOfRequest) -> Standing:
    return await standing_of(classes, student_id, deps.sessions)


OwnClass = Annotated[Group, Depends(_class)]
OwnStudent = Annotated[Standing, Depends(_standing)]
