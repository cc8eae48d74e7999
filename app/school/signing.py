"""Signing in and out."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from app.platform.http.dependencies import LoginsOfRequest
from app.platform.http.pages import go_to, page, public_url
from app.school.logins import LIFETIMES
from app.service.access import OWN_SESSION, STUDENT_COOKIE, TEACHER_COOKIE
from graphs.core.errors import AyumiError

router = APIRouter(include_in_schema=False)


@router.get("/join")
async def join_page(request: Request) -> Response:
    return page(request, "join.html", error="")


@router.post("/join")
async def join(request: Request, logins: LoginsOfRequest, code: Annotated[str, Form()] = "") -> Response:
    try:
        cookie = await logins.enter_code(code)
    except AyumiError as error:
        if error.kind != "unauthorized":
            raise
        return page(request, "join.html", status=401, error=error.message)
    await logins.end(request.cookies.get(STUDENT_COOKIE, ""))
    # With no expiry, a student's cookie goes when the browser is closed.
    return _with_cookie(request, go_to(f"/s/{OWN_SESSION}"), STUDENT_COOKIE, cookie, None)


@router.get("/signin/{token}")
async def link_page(request: Request) -> Response:
    """Opening the link does not use it up: mail and chat programs open links to preview them."""
    return page(request, "signin.html")


@router.post("/signin/{token}")
async def follow_link(request: Request, token: str, logins: LoginsOfRequest) -> Response:
    seconds = int(LIFETIMES["teacher"].total_seconds())
    return _with_cookie(request, go_to("/teacher"), TEACHER_COOKIE, await logins.follow_link(token), seconds)


@router.post("/signout")
async def sign_out(
    request: Request, who: Annotated[Literal["student", "teacher"], Form()], logins: LoginsOfRequest
) -> Response:
    name = STUDENT_COOKIE if who == "student" else TEACHER_COOKIE
    await logins.end(request.cookies.get(name, ""))
    response = go_to("/join")
    response.delete_cookie(name)
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


def _with_cookie(request: Request, response: Response, name: str, value: str, seconds: int | None) -> Response:
    secure = request.headers.get("origin", public_url(request)).startswith("https:")
    response.set_cookie(name, value, max_age=seconds, httponly=True, samesite="lax", secure=secure)
    return response
