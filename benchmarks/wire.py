"""Both ends of HTTP with next to no work, so that a benchmark's own load stays out of its figures."""

import asyncio
import json
import re
from urllib.parse import urlsplit


async def read_message(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    size = re.search(rb"(?i)content-length: (\d+)", head)
    return head, await reader.readexactly(int(size[1])) if size else b""


async def call(url, method, path, body=None):
    """One request on a connection of its own, as from a phone that has been idle."""
    address = urlsplit(url)
    data = json.dumps(body).encode()
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
        head, reply = await read_message(reader)
    finally:
        writer.close()
    if not head.startswith(b"HTTP/1.1 2"):
        raise ConnectionError(reply.decode())
    return json.loads(reply)


async def start_model(answer):
    """A Chat Completions server that gives `await answer(request)`, and the environment that names it."""

    async def serve(reader, writer):
        try:
            while True:
                message = {"role": "assistant", "content": await answer(json.loads((await read_message(reader))[1]))}
                data = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}).encode()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n")
                writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", backlog=2048)
    return server, {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"}
