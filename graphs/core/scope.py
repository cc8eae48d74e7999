"""The scope: LangGraph state that holds named values and an automatic record of calls."""

import operator
from typing import Annotated, Any, TypedDict

from graphs.core.record import Call

Json = dict[str, Any]


class Scope(TypedDict, total=False):
    """A node returns only its own writes; they are laid over the values and appended to the record."""

    values: Annotated[Json, operator.or_]
    record: Annotated[list[Call], operator.add]
