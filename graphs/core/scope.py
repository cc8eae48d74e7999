"""The scope: LangGraph state that holds named values and an automatic record of calls."""

import operator
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]


class Call(TypedDict):
    """One entry of the record. It holds no input or output, so it is safe to show and cheap to keep."""

    name: str
    kind: Literal["agent", "model"]
    seconds: float
    input_tokens: int
    """With `output_tokens`, the total of this call and of every call below it."""
    output_tokens: int
    error: str | None
    calls: list["Call"]
    item: NotRequired[int]
    """The index of the item, for a call made in an iteration."""


class Scope(TypedDict, total=False):
    """A node returns only its own writes; they are laid over the values and appended to the record."""

    values: Annotated[Json, operator.or_]
    record: Annotated[list[Call], operator.add]


_caller: ContextVar[Call | None] = ContextVar("caller", default=None)


@contextmanager
def recording(name: str, kind: Literal["agent", "model"] = "agent") -> Iterator[Call]:
    """Time the block and file it, with its tokens, under the call that is in progress."""
    call = Call(name=name, kind=kind, seconds=0, input_tokens=0, output_tokens=0, error=None, calls=[])
    caller, started = _caller.get(), time.perf_counter()
    token = _caller.set(call)
    try:
        yield call
    except BaseException as error:
        call["error"] = type(error).__name__
        raise
    finally:
        _caller.reset(token)
        call["seconds"] = time.perf_counter() - started
        for below in call["calls"]:
            call["input_tokens"] += below["input_tokens"]
            call["output_tokens"] += below["output_tokens"]
        if caller is not None:
            caller["calls"].append(call)


def replace_record(calls: list[Call]) -> None:
    """Set the calls below the one in progress."""
    if (caller := _caller.get()) is not None:
        caller["calls"] = calls
