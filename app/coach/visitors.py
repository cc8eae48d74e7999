"""Students who have no class, on a server that needs no key.

Their session's id is their code. A cookie holds it until the browser closes, so that it is in no address, and the next
person at the computer finds no way in.
"""

from fastapi import Response
from starlette.requests import HTTPConnection

from app.coach.dependencies import HOME
from app.platform.caller import Visitor
from app.platform.codes import is_code
from app.platform.http.pages import SeeOther

VISITOR_COOKIE = "ayumi_visitor"


def visitor_of(request: HTTPConnection) -> Visitor | None:
    code = request.cookies.get(VISITOR_COOKIE, "")
    return Visitor(code) if is_code(code) else None


def admitting(code: str, *, is_secure: bool) -> Response:
    response = SeeOther(HOME)
    response.set_cookie(VISITOR_COOKIE, code, httponly=True, samesite="lax", secure=is_secure)
    return response
