"""Pages from templates."""

from collections.abc import MutableMapping
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment

from app.platform.caller import Caller


@dataclass(frozen=True)
class Pages:
    templates: Environment
    globals: MutableMapping[str, Any] | None = None

    def show(self, request: Request, name: str, /, *, status: int = 200, **values: Any) -> HTMLResponse:
        """Every page is also told which `student`, `visitor` or `teacher` is signed in, and a teacher's `notices`."""
        caller: Caller = getattr(request.state, "caller", None) or Caller()
        template = self.templates.get_template(name, globals=self.globals)
        who = {"student": caller.student, "visitor": caller.visitor, "teacher": caller.teacher}
        notices = getattr(request.state, "notices", None)
        return HTMLResponse(template.render(values | who, notices=notices), status)


class SeeOther(RedirectResponse):
    """The reply to a form. FastAPI reads the status to document from this signature."""

    def __init__(self, url: str, status_code: int = 303) -> None:
        super().__init__(url, status_code)
