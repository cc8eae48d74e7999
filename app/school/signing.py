"""Signing in and out."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from app.coach.dependencies import HOME
from app.coach.visitors import VISITOR_COOKIE, admitting
from app.platform.caller import LOCAL
from app.platform.codes import from_typed, is_code
from app.platform.http.dependencies import CallerIfAny, IsSecure, SharedDeps
from app.platform.http.pages import SeeOther
from app.school.dependencies import LoginsOfRequest, pages
from app.school.logins import LIFETIMES
from graphs.core.errors import AyumiError

STUDENT_COOKIE = "ayumi_student"
TEACHER_COOKIE = "ayumi_teacher"

router = APIRouter()


@router.get("/join")
async def join_page(request: Request) -> Response:
    return pages.show(request, "join.html", error="")


@router.post("/join", response_class=SeeOther)
async def join(
    request: Request,
    logins: LoginsOfRequest,
    caller: CallerIfAny,
    deps: SharedDeps,
    is_secure: IsSecure,
    code: Annotated[str, Form()] = "",
) -> Response:
    """A code is a class's, or that of a student who began alone. With a key in use, nobody is a caller here."""
    typed = from_typed(code)
    if caller and is_code(typed) and await deps.sessions.load(LOCAL, typed):
        await logins.end(request.cookies.get(STUDENT_COOKIE, ""))
        return admitting(typed, is_secure=is_secure)
    try:
        cookie = await logins.enter_code(code)
    except AyumiError as error:
        if error.kind != "unauthorized":
            raise
        return pages.show(request, "join.html", status=401, error=error.message)
    await logins.end(request.cookies.get(STUDENT_COOKIE, ""))
    # With no expiry, a student's cookie goes when the browser is closed.
    return _signed_in(HOME, STUDENT_COOKIE, cookie, seconds=None, is_secure=is_secure)


@router.get("/signin/{token}")
async def link_page(request: Request, token: str) -> Response:
    """Opening the link does not use it up: mail and chat programs open links to preview them."""
    return pages.show(request, "signin.html")


@router.post("/signin/{token}", response_class=SeeOther)
async def follow_link(token: str, logins: LoginsOfRequest, is_secure: IsSecure) -> Response:
    cookie = await logins.follow_link(token)
    seconds = int(LIFETIMES["teacher"].total_seconds())
    return _signed_in("/teacher", TEACHER_COOKIE, cookie, seconds=seconds, is_secure=is_secure)


@router.post("/signout", response_class=SeeOther)
async def sign_out(
    request: Request, who: Annotated[Literal["student", "teacher"], Form()], logins: LoginsOfRequest
) -> Response:
    name = STUDENT_COOKIE if who == "student" else TEACHER_COOKIE
    await logins.end(request.cookies.get(name, ""))
    is_alone = who == "student" and STUDENT_COOKIE not in request.cookies
    response = SeeOther("/" if is_alone else "/join")
    response.delete_cookie(name)
    response.delete_cookie(VISITOR_COOKIE)
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


def _signed_in(destination: str, name: str, cookie: str, *, seconds: int | None, is_secure: bool) -> Response:
    response = SeeOther(destination)
    response.set_cookie(name, cookie, max_age=seconds, httponly=True, samesite="lax", secure=is_secure)
    response.delete_cookie(VISITOR_COOKIE)
    return response
