"""Every failure as `{"error": {"kind", "message"}}`, with the fitting status."""

import logging
from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from app.platform.http.pages import error_page
from app.platform.keys.store import ThrottledError
from graphs.core.errors import AyumiError, ModelFaultError
from graphs.core.masking import mask
from graphs.core.text import clean

log = logging.getLogger("ayumi")

_STATUSES = {
    "unauthorized": 401,
    "forbidden": 403,
    "rate_limit": 429,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "unavailable": 503,
}
_MODEL_STATUSES = {"busy": 503, "timeout": 504}


async def handle(request: Request, error: Exception) -> Response:
    response = error_response(error)
    at_a_browser = "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/v1/")
    return error_page(request, response) if at_a_browser else response


def error_response(error: Exception) -> JSONResponse:
    kind: str
    headers: Mapping[str, str] | None = None
    match error:
        case ModelFaultError():
            status, kind, message = _MODEL_STATUSES.get(error.fault, 502), error.kind, error.message
        case ThrottledError():
            status, kind, message, headers = 429, error.kind, error.message, {"Retry-After": str(error.retry_after)}
        case AyumiError():
            status, kind, message = _STATUSES.get(error.kind, 422), error.kind, error.message
        case RequestValidationError():
            problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors())
            status, kind, message = 422, "input_schema", "; ".join(problems)
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
            kind = next((kind for kind, code in _STATUSES.items() if code == status), "input_schema")
        case _:
            log.error("A request failed unexpectedly.", exc_info=error)
            status, kind, message = 500, "internal", "Something went wrong. The server's log says where."
    if status > 500:
        log.warning("%s", message)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else headers
    # OpenAI's clients send these again, and so repeat the agent's work and the model's own retries.
    # A throttled request has done no work, and may come back.
    is_retried = status in (409, 429) or status >= 500
    if is_retried and not isinstance(error, ThrottledError):
        headers = {**(headers or {}), "x-should-retry": "false"}
    # `type`, `code` and `param` are what OpenAI's clients read.
    shape = {"type": "server_error" if status >= 500 else "invalid_request_error", "code": kind, "param": None}
    return JSONResponse({"error": {"kind": kind, "message": mask(clean(message)), **shape}}, status, headers)
