"""An MCP server, whose tools become an agent's skills."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Unpack

from graphs.core.agent import Agent, AgentOptions
from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.scope import Json

if TYPE_CHECKING:
    from fastmcp import Client

TIMEOUT_SECONDS = 60


class McpServer(Agent):
    def __init__(self, server: Json, folder: Path, **options: Unpack[AgentOptions]) -> None:
        """`server` has `url` and perhaps `transport`, or `command` with `args` and `env` to run in `folder`."""
        super().__init__(**options)
        self._server, self._folder = server, folder

    async def connect(self, stack: AsyncExitStack) -> list[Agent]:
        """Its tools, which work until `stack` closes."""
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                client = await stack.enter_async_context(self._client())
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


class _Tool(Agent):
    def __init__(self, client: "Client[Any]", tool: Any) -> None:
        schema = {"properties": {}} | tool.input_schema
        super().__init__(name=tool.name, description=tool.description or "", input_schema=schema)
        self._client, self._parameters = client, schema["properties"]

    def _accept(self, input: Json) -> Json:
        """Only the declared arguments leave for the server, which checks them itself."""
        return {name: value for name, value in input.items() if name in self._parameters}

    async def _work(self, input: Json, frame: Frame) -> Json:
        result = await self._client.call_tool(self.name, input)
        return result.structured_content or {"text": "\n".join(getattr(part, "text", "") for part in result.content)}
