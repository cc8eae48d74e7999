"""How a route asks for what it needs: one of the things that the server shares, or its own caller."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request

from app.platform.caller import Caller
from app.platform.database.engine import Database
from app.platform.settings import Settings
from graphs.catalog import Catalog
from graphs.core.deps import Deps


def share(app: FastAPI, by_type: Mapping[type, object]) -> None:
    app.state.shared = by_type


def shared(kind: type) -> Any:
    """The dependency on what the server shares under this type."""

    async def find(request: Request) -> object:
        return request.app.state.shared[kind]

    return Depends(find)


SharedSettings = Annotated[Settings, shared(Settings)]
SharedDatabase = Annotated[Database, shared(Database)]
SharedCatalog = Annotated[Catalog, shared(Catalog)]
SharedDeps = Annotated[Deps, shared(Deps)]
"""No tenant's. A route that touches a store takes `DepsOfRequest`."""


async def caller_of(request: Request) -> Caller | None:
    """None on a page that anyone may open, and for a request that was refused."""
    return getattr(request.state, "caller", None)


CallerOfRequest = Annotated[Caller, Depends(caller_of)]
CallerIfAny = Annotated[Caller | None, Depends(caller_of)]


async def _deps(caller: CallerOfRequest, deps: SharedDeps) -> Deps:
    return caller.confine(deps)


async def _public_url(request: Request, settings: SharedSettings) -> str:
    return settings.public_url or str(request.base_url).rstrip("/")


DepsOfRequest = Annotated[Deps, Depends(_deps)]
PublicUrl = Annotated[str, Depends(_public_url)]


async def _is_secure(request: Request, public_url: PublicUrl) -> bool:
    return request.headers.get("origin", public_url).startswith("https:")


IsSecure = Annotated[bool, Depends(_is_secure)]
