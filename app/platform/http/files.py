"""Replies that are files."""

from typing import Any
from urllib.parse import quote

from fastapi import Response


def download(data: bytes | str, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})


def replying_with(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, which tell OpenAPI what it sends that is not JSON."""
    content = {kind: {"schema": {"type": "string", "contentMediaType": kind}} for kind in media_types}
    return {200: {"content": content}}
