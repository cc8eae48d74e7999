"""Logs: a JSON object a line, masked, and without the text of exceptions, which may quote a student."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from graphs.core.masking import mask_all

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        said = {"message": record.getMessage(), "request_id": request_id.get(), **getattr(record, "fields", {})}
        error_type, _, frames = record.exc_info or (None, None, None)
        if error_type:
            said |= {"error": error_type.__name__, "traceback": traceback.format_tb(frames)}
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        masked = {key: mask_all(value, key) for key, value in said.items() if value is not None}
        return json.dumps({"time": time, "level": record.levelname.lower(), "logger": record.name} | masked)


def configure_logs(level: str = "WARNING") -> None:
    """Other libraries speak only from warnings up: below that they log what they send."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("ayumi").setLevel(level)
