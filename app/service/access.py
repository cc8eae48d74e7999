"""Who a request is from. A path that is not listed here needs a key, or on a server with no keys, a trusted Host.

With no keys, being on this machine is the only credential. So a page from another site must reach the service
neither directly (its Origin is foreign) nor by pointing its own name at 127.0.0.1 (its Host is).
"""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from app.platform.keys.store import LOCAL, Caller, Keys
from app.platform.settings import Settings
from app.school.logins import Logins
from graphs.core.errors import AyumiError, UserFacingError

STUDENT_COOKIE, TEACHER_COOKIE = "ayumi_student", "ayumi_teacher"
OWN_SESSION = "me"
"""Stands for a student's session in a path, so that its id is never in a shared computer's history."""

_DOCKER_HOST = "host.docker.internal"
"""What a container, such as a chat client's, calls the machine that it runs on."""

_UNCHECKED = re.compile(r"/(healthz|docs|openapi\.json|static(-offline-docs)?/.*)")
_OPEN = re.compile(r"/(|help|join|signin/[^/]+|signout)")
_STUDENTS = re.compile(rf"/(s|v1/sessions)/{OWN_SESSION}(/.*)?")
_TEACHERS = re.compile(r"/teacher(/.*)?")


@dataclass(frozen=True)
class Access:
    settings: Settings
    keys: Keys
    logins: Logins

    async def caller(self, request: HTTPConnection) -> Caller | None:
        """None on a page that anyone may open."""
        path = request.scope["path"]
        self._check_origin(request)
        if _UNCHECKED.fullmatch(path):
            return None
        if not (locked := await self.keys.are_required()):
            self._check_host(_host(request))
        cookie = request.cookies.get(STUDENT_COOKIE)
        student = await self.logins.student(cookie) if cookie else None
        if student and request.headers.get("x-student", student.id) != student.id:
            raise UserFacingError("unauthorized", "別の人がサインインしました。このタブは閉じてください。")
        if student and (_STUDENTS.fullmatch(path) or _OPEN.fullmatch(path)):
            return Caller(student.tenant, student=student)
        if _STUDENTS.fullmatch(path):
            raise UserFacingError("unauthorized", "サインアウトしています。コードを入れ直すと、続きから再開できます。")
        if _TEACHERS.fullmatch(path):
            return await self._teacher(request, locked=locked, is_student=student is not None)
        if student and "authorization" not in request.headers:
            raise UserFacingError("not_found", "このページは開けません。")
        if not locked:
            return Caller(workspace=self.settings.workspace and self.settings.workspace.resolve())
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        return (
            None if _OPEN.fullmatch(path) else await self.keys.admit(key.strip() if scheme.lower() == "bearer" else "")
        )

    async def _teacher(self, request: HTTPConnection, *, locked: bool, is_student: bool) -> Caller:
        if teacher := await self.logins.teacher(request.cookies.get(TEACHER_COOKIE, "")):
            return Caller(teacher.tenant, teacher=teacher)
        if is_student:
            raise UserFacingError("unauthorized", "先生用のページです。いまは生徒としてサインインしています。")
        if not locked and is_loopback(_host(request)) and not await self.logins.teachers(LOCAL):
            return Caller()
        raise UserFacingError(
            "unauthorized", "先生用のページです。管理者から受け取ったリンクでサインインしてください。"
        )

    def _check_origin(self, request: HTTPConnection) -> None:
        """A browser names the page that sends a POST, PUT or DELETE. One with our cookie and no Origin is forged."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        relies_on_cookie = (
            request.cookies.keys() & {STUDENT_COOKIE, TEACHER_COOKIE} and "authorization" not in request.headers
        )
        if origin is None and (request.scope["method"] in ("GET", "HEAD") or not relies_on_cookie):
            return
        if (origin or "null").lower() not in (f"http://{host}", f"https://{host}", self.settings.public_url):
            raise AyumiError("forbidden", "Requests from pages of another origin are refused.")

    def _check_host(self, name: str) -> None:
        listed = [
            *self.settings.allowed_hosts.lower().replace(",", " ").split(),
            urlsplit(self.settings.public_url or "").hostname,
        ]
        # Another site can point neither an address nor a name under .internal, which public DNS lacks, at us.
        is_fixed = name == _DOCKER_HOST or _address(name) is not None
        if is_loopback(name) or name in listed or (self.settings.allow_keyless and is_fixed):
            return
        remedy = f"Use localhost, add {name} to AYUMI_ALLOWED_HOSTS, or make a key with `ayumi keys create`."
        raise AyumiError("forbidden", f"This Host is not served without a key. {remedy}")


def is_loopback(host: str) -> bool:
    return host == "localhost" or ((address := _address(host)) is not None and address.is_loopback)


def _host(request: HTTPConnection) -> str:
    host = request.headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
