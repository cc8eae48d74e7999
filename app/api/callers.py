"""What a request works with."""

from typing import Annotated

from fastapi import Depends, Request

from graphs.catalog import Catalog
from graphs.core.deps import Deps


async def _deps(request: Request) -> Deps:
    deps: Deps = request.app.state.services.deps
    return deps


async def _catalog(request: Request) -> Catalog:
    catalog: Catalog = request.app.state.catalog
    return catalog


DepsOfRequest = Annotated[Deps, Depends(_deps)]
CatalogOfRequest = Annotated[Catalog, Depends(_catalog)]
