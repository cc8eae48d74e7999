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
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            entry |= {"error": record.exc_info[0].__name__, "traceback": traceback.format_tb(record.exc_info[2])}
        return json.dumps(mask_all({key: value for key, value in entry.items() if value is not None}))


def configure_logs(level: str = "WARNING") -> None:
    """Other libraries speak only from warnings up: below that they log what they send."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("ayumi").setLevel(level)
