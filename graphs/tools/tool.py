"""A typed function over the workspace, as an Agent that a model can call."""

import asyncio
import inspect
import shutil
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ValidationError, create_model

from graphs.core.agent import Agent
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.core.text import bounded
from graphs.tools.workspace import Workspace


class Tool(Agent):
    """The function's first parameter is the workspace; the model gives the others, and reads the docstring."""

    kind = "tool"
    may_wait = True

    def __init__(self, function: Callable[..., str | Awaitable[str]], *, program: str | None = None) -> None:
        super().__init__(name=function.__name__, description=inspect.getdoc(function) or "")
        self._function = function
        self._program = program

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _, *given = inspect.signature(self._function).parameters.values()
        fields: Json = {}
        for parameter in given:
            is_required = parameter.default is parameter.empty
            fields[parameter.name] = (parameter.annotation, ... if is_required else parameter.default)
        return create_model(self.name, **fields)

    @property
    def parameters(self) -> Json:
        return self._arguments.model_json_schema()

    async def offer(self, deps: Deps, stack: AsyncExitStack) -> list[Agent]:
        has_program = self._program is None or shutil.which(self._program)
        return [self] if deps.workspace and has_program else []

    async def _work(self, input: Json, frame: Frame) -> Any:
        try:
            arguments = dict(self._arguments.model_validate(input))
        except ValidationError as error:
            problem = error.errors()[0]
            raise AyumiError("input_schema", f"{problem['loc'][0]} is wrong: {problem['msg']}.") from None
        result = await asyncio.to_thread(self._function, Workspace.of(frame.deps), **arguments)
        text = result if isinstance(result, str) else await result
        # A file's name may hold lone surrogates, which no model's client takes.
        return {"text": bounded(text).encode(errors="replace").decode()}
