"""The router and the agents as MCP tools, over HTTP and over standard input and output."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastmcp import FastMCP
from fastmcp.server.dependencies import get_http_request
from fastmcp.tools import Tool, ToolResult

from app.platform.keys.store import Caller
from app.protocols.calls import Gateway
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.json_data import as_text, storable
from graphs.core.masking import mask
from graphs.core.scope import Json
from graphs.core.text import clean
from graphs.teams.delegation import tool_names

_ROUTE = "Says which agent or plan would take a request, and why. Nothing is run."
_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


def mcp_server(gateway: Gateway, caller: Callable[[], Caller] = lambda: get_http_request().state.caller) -> FastMCP:
    def tool(name: str, description: str, parameters: Json, work: Callable[..., Awaitable[Any]]) -> Tool:
        class Served(Tool):
            async def run(self, arguments: Json) -> ToolResult:
                try:
                    async with gateway.calling(caller()) as deps:
                        output = storable(await work(storable(arguments), deps=deps))
                except AyumiError as error:
                    return ToolResult(mask(clean(str(error))), is_error=True)
                return ToolResult(as_text(output), structured_content=output)

        return Served(name=name, description=description, parameters={"type": "object"} | parameters)

    async def route(arguments: Json, deps: Deps) -> Any:
        return await gateway.catalog.router.route(arguments.get("text", ""), deps=deps)

    agents = [*gateway.catalog.loadable(gateway.catalog)]
    _, *names = tool_names(["route", *(agent.name for agent in agents)])
    tools = [
        tool(name, a.description if name == a.name else f"{a.name}: {a.description}", a.parameters, a.ainvoke)
        for name, a in zip(names, agents, strict=True)
    ]
    tools.insert(0, tool("route", _ROUTE, _TEXT, route))
    return FastMCP("Ayumi", version=version("ayumi"), tools=tools, mask_error_details=True)
