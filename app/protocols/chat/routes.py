"""OpenAI's Chat Completions protocol. Each agent is a model, and `auto` is the router."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

from app.platform.http.dependencies import CallerOfRequest, GatewayOfRequest
from app.platform.http.errors import logged_failure
from app.platform.keys.store import Caller
from app.protocols.calls import Gateway
from app.protocols.chat.conversation import Conversation
from app.protocols.chat.housekeeping import find_chore
from app.protocols.chat.messages import ChatMessage, History
from graphs.core.record import Call
from graphs.core.scope import Json

AUTO = "auto"

router = APIRouter(prefix="/v1", tags=["openai"])


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class Completion(BaseModel):
    model: str = Field(max_length=200)
    messages: list[ChatMessage]
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: int | None = Field(1, ge=1, le=1)
    response_format: Any = None


@router.get("/models")
async def models(gateway: GatewayOfRequest) -> Json:
    names = (AUTO, *(agent.name for agent in gateway.catalog.loadable(gateway.catalog)))
    return {"object": "list", "data": [_model(name) for name in dict.fromkeys(names)]}


@router.get("/models/{name}")
async def model(name: str, gateway: GatewayOfRequest) -> Json:
    return _model(name if name == AUTO else gateway.catalog.named(name).name)


@router.post("/chat/completions")
async def complete(body: Completion, request: Request, gateway: GatewayOfRequest, caller: CallerOfRequest) -> Response:
    head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": body.model}
    pieces: asyncio.Queue[str | None] = asyncio.Queue()
    answering = asyncio.create_task(_answer(body, gateway, caller, pieces.put_nowait if body.stream else None))
    answering.add_done_callback(lambda _: pieces.put_nowait(None))
    # The body has been read, so the next message can only say that the client has gone.
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: answering.cancel())
    first = await pieces.get()
    if answering.cancelled():
        return Response(status_code=499)
    if first is None and answering.exception():  # Nothing has been sent, so the failure can have its own status.
        leaving.cancel()
        answering.result()
    if body.stream:
        usage = bool(body.stream_options and body.stream_options.include_usage)
        return StreamingResponse(_chunks(head, first, pieces, answering, usage), media_type="text/event-stream")
    text, tokens = answering.result()
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return JSONResponse(head | {"object": "chat.completion", "choices": [choice], "usage": tokens})


async def _answer(
    body: Completion, gateway: Gateway, caller: Caller, on_text: Callable[[str], None] | None
) -> tuple[str, Json]:
    calls: list[Call] = []
    async with gateway.calling(caller) as deps:
        conversation = Conversation(
            agent=gateway.catalog.named("router" if body.model == AUTO else body.model),
            history=History.of(body.messages),
            catalog=gateway.catalog,
            deps=deps.also_tracing(calls.append),
            on_text=on_text,
        )
        chore = find_chore(body.messages, body.response_format)
        text = await (conversation.do_chore(chore) if chore else conversation.reply())
    used = {
        "prompt_tokens": sum(call["input_tokens"] for call in calls),
        "completion_tokens": sum(call["output_tokens"] for call in calls),
    }
    return text, used | {"total_tokens": sum(used.values())}


async def _chunks(
    head: Json,
    piece: str | None,
    pieces: asyncio.Queue[str | None],
    answering: asyncio.Task[tuple[str, Json]],
    usage: bool,
) -> AsyncIterator[str]:
    def chunk(delta: Json | None, finish: str | None = None, **rest: object) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        return f"data: {json.dumps(head | {'object': 'chat.completion.chunk', 'choices': choices, **rest})}\n\n"

    sent = ""
    try:
        yield chunk({"role": "assistant", "content": ""})
        while piece is not None:
            yield chunk({"content": piece})
            sent, piece = sent + piece, await pieces.get()
        if answering.cancelled():
            return
        if isinstance(error := answering.exception(), Exception):
            yield f"data: {logged_failure(error).body.model_dump_json()}\n\n"
            return
        text, tokens = answering.result()
        yield chunk({"content": _rest_of(text, sent)})
        yield chunk({}, "stop")
        if usage:
            yield chunk(None, usage=tokens)
        yield "data: [DONE]\n\n"
    finally:
        answering.cancel()


def _rest_of(text: str, sent: str) -> str:
    """A chunk cannot be taken back. If the agent has replaced what it wrote, the final text follows it."""
    if text.startswith(sent):
        return text.removeprefix(sent)
    return "" if sent.endswith(text) else f"\n\n{text}"


def _model(name: str) -> Json:
    return {"id": name, "object": "model", "created": 0, "owned_by": "ayumi"}
