"""Help for a request that fails before the coach or the router has heard it: no sign-in, no database, a limit."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import Request

from app.platform.caller import for_whoever
from app.platform.http.dependencies import caller_of
from graphs.core.deps import Deps
from graphs.core.distress.help import help_text
from graphs.core.distress.levels import level_of
from graphs.core.json_data import strings_in

_FOR_LISTENERS = re.compile(r"/v1/sessions/.*|/s/[^/]+/edit/.*|/v1/route(/.*)?")
_FOR_ANY_AGENT = ("/v1/chat/completions", "/v1/runs", "/mcp")
_LISTENERS = ("self-analysis", "router", "route", "auto")


async def help_for(deps: Deps, request: Request, read_body: Callable[[], Awaitable[bytes]]) -> str:
    path = request.scope["path"]
    is_for_a_listener = bool(_FOR_LISTENERS.fullmatch(path))
    if not (is_for_a_listener or path in _FOR_ANY_AGENT):
        return ""
    try:
        body = json.loads(await read_body())
    except (ValueError, RecursionError):
        return ""
    words = "\n".join(strings_in(body if is_for_a_listener else _said_to_a_listener(body)))
    return await help_text("failure", for_whoever(await caller_of(request), deps)) if level_of(words) else ""


def _said_to_a_listener(body: Any) -> Any:
    match body:
        case {"model": name, "messages": [*_, said]} | {"agent": name, "input": said}:
            return said if name in _LISTENERS else None
        case {"params": {"name": name, "arguments": said}}:
            return said if name in _LISTENERS else None
    return None
