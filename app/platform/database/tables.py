"""What every feature's tables share. A change to a table needs a migration, and a test holds the two together."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, DateTime, Integer, Text
from sqlalchemy.orm import DeclarativeBase

SERIAL = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers only an INTEGER key by itself.


class Base(DeclarativeBase):
    type_annotation_map = {str: Text, dict[str, Any]: JSON(none_as_null=True), datetime: DateTime(timezone=True)}  # noqa: RUF012
