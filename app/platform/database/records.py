"""Rows as frozen dataclasses. A record's fields name the columns that it needs."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy.orm import InstrumentedAttribute

from app.platform.database.tables import Base

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


def columns_of(record: type["DataclassInstance"], table: type[Base]) -> list[InstrumentedAttribute[Any]]:
    return [getattr(table, field.name) for field in fields(record)]


def as_record(record: type[Record], row: object) -> Record:
    return record(**{field.name: getattr(row, field.name) for field in fields(record)})
