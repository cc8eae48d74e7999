"""Pages from templates, and the replies that go with them."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.coach.reports.formats import templates
from app.service.site import site_of

_PHONE_OR_ADDRESS = re.compile(r"(0[0-9]+(?:-[0-9]+){2}|(?<![0-9])(?:110|119|189)(?![0-9])|https://[!-~]+)")


def page(request: Request, name: str, /, *, status: int = 200, **values: Any) -> HTMLResponse:
    caller = getattr(request.state, "caller", None)
    people = {"student": caller and caller.student, "teacher": caller and caller.teacher, "mode": None}
    template = templates("app.school").get_template(name, globals={"linked": _linked})
    return HTMLResponse(template.render(people | values), status)


def go_to(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


def download(data: bytes | str, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})


def public_url(request: Request) -> str:
    return site_of(request).gateway.settings.public_url or str(request.base_url).rstrip("/")


def _linked(text: str) -> Iterator[tuple[str, str | None]]:
    """The parts of a text, each with the link that dials or opens it, if any."""
    for place, part in enumerate(_PHONE_OR_ADDRESS.split(text)):
        yield part, None if place % 2 == 0 else part if part.startswith("https") else f"tel:{part}"
