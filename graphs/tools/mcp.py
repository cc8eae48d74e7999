"""An MCP server, whose tools become an agent's skills."""

import asyncio
import shlex
import warnings
from collections.abc import Collection
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Unpack

from graphs.core.agent import Agent, AgentOptions
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError, AyumiWarning
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.core.text import MAX_OUTPUT, bounded

if TYPE_CHECKING:
    from fastmcp import Client

TIMEOUT_SECONDS = 60


class McpServer(Agent):
    def __init__(self, server: Json, folder: Path, **options: Unpack[AgentOptions]) -> None:
        """`server` has `url` and perhaps `transport`, or `command` with `args` and `env` to run in `folder`."""
        super().__init__(**options)
        self._server, self._folder = server, folder

    async def offer(self, deps: Deps, stack: AsyncExitStack) -> list[Agent]:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                client = await (own := AsyncExitStack()).enter_async_context(self._client())
                stack.push_async_callback(_close, own)
                return [_Tool(client, tool) for tool in await client.list_tools()]
        except Exception as error:  # The client raises whatever its transport does.
            message = (
                f"The MCP server {self.name} cannot be reached ({type(error).__name__}). Check its url or command."
            )
            raise AyumiError("unavailable", message) from error

    def _client(self) -> "Client[Any]":
        from fastmcp import Client  # Slow to import, and most runs need none.
        from fastmcp.client import transports

        server = self._server
        if url := server.get("url"):
            sse = server.get("transport", "sse" if url.rstrip("/").endswith("/sse") else "") == "sse"
            return Client(
                (transports.SSETransport if sse else transports.StreamableHttpTransport)(url), timeout=TIMEOUT_SECONDS
            )
        process = transports.StdioTransport(
            server["command"], server.get("args", []), server.get("env"), str(self._folder), keep_alive=False
        )
        return Client(process, timeout=TIMEOUT_SECONDS)

    async def _work(self, input: Json, frame: Frame) -> NoReturn:
        raise AyumiError("config", "An MCP server is not run by itself. List it under the skills of an ai agent.")


async def _close(connection: AsyncExitStack) -> None:
    with suppress(Exception):  # A server that has gone away fails here too, after the work is done.
        await connection.aclose()


class ConfiguredServer(McpServer):
    """Some tools of a server that the operator may have set. Work goes on without them if it is unset or down."""

    def __init__(self, name: str, setting: str, *, tools: Collection[str], needs_workspace: bool = False) -> None:
        super().__init__({}, Path(), name=name)
        self._setting, self._tools, self._needs_workspace = setting, tools, needs_workspace

    async def offer(self, deps: Deps, stack: AsyncExitStack) -> list[Agent]:
        address = deps.mcp_servers.get(self._setting)
        if not address or (self._needs_workspace and not deps.workspace):
            return []
        command, *args = shlex.split(address)
        server = {"url": address} if address.startswith(("http://", "https://")) else {"command": command, "args": args}
        try:
            tools = await McpServer(server, deps.workspace or Path(), name=self._setting).offer(deps, stack)
        except AyumiError as error:
            warnings.warn(f"{error} Going on without it.", AyumiWarning, stacklevel=1)
            return []
        return [tool for tool in tools if tool.name in self._tools]


class _Tool(Agent):
    kind = "tool"

    def __init__(self, client: "Client[Any]", tool: Any) -> None:
        schema = {"properties": {}} | tool.input_schema
        super().__init__(name=tool.name, description=tool.description or "", input_schema=schema)
        self._client, self._parameters = client, schema["properties"]

    def accept(self, input: Json) -> Json:
        """Only the declared arguments leave for the server, which checks them itself."""
        return {name: value for name, value in input.items() if name in self._parameters}

    async def _work(self, input: Json, frame: Frame) -> Json:
        result = await self._client.call_tool(self.name, input)
        text = "\n".join(getattr(part, "text", "") for part in result.content)
        return (
            result.structured_content
            if result.structured_content and len(text) <= MAX_OUTPUT
            else {"text": bounded(text)}
        )
