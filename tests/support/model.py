"""The one fake: a scripted server that speaks OpenAI's Chat Completions."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

QUESTION = "もう少し聞かせていただけますか？"


@dataclass
class Says:
    content: str | None = None
    finish: str = "stop"
    extra: dict = field(default_factory=dict)
    wait: threading.Event | threading.Barrier | None = None


@dataclass
class Fails:
    status: int
    message: str = "The scripted server fails."


def reply(question=QUESTION, cot="考えた内容", wait=None, **chat):
    return Says(json.dumps({"cot": cot, "chat": chat | {"question": question}}, ensure_ascii=False), wait=wait)


def calls_tool(name, /, **arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return Says(finish="tool_calls", extra={"tool_calls": [call]})


def schema_name(request):
    return request.get("response_format", {}).get("json_schema", {}).get("name")


class ScriptedModel(ThreadingHTTPServer):
    """Gives the scripted replies in order, then `otherwise(request)`. Plans come from `plan`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "AYUMI_MODEL": "scripted"}
        self.requests, self.unexpected, self.replies = [], [], deque()
        self.plan = Says('{"steps": ["読み返す", "比べる", "尋ねる"]}')
        self.refuses, self.otherwise = {}, None

    def script(self, *replies):
        self.replies.extend(replies)

    def prompt(self, index=-1):
        return json.dumps(self.requests[index]["messages"], ensure_ascii=False)

    def answer(self, request):
        self.requests.append(request)
        if refused := [failure for key, failure in self.refuses.items() if key in request]:
            return refused[0]
        if schema_name(request) == "plan":
            return self.plan
        if self.replies:
            return self.replies.popleft()
        if self.otherwise:
            return self.otherwise(request)
        self.unexpected.append(request)
        return Fails(418)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer(request)
        if isinstance(answer, Fails):
            return self._send(answer.status, {"error": {"message": answer.message}})
        if answer.wait:
            answer.wait.wait(30)
        message = {"role": "assistant", "content": answer.content} | answer.extra
        choice = {"index": 0, "message": message, "finish_reason": answer.finish}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        if request.get("stream"):
            return self._stream(answer, usage)
        return self._send(200, {"id": "1", "model": "scripted", "choices": [choice], "usage": usage})

    def _stream(self, answer, usage):
        """A character at a time."""
        calls = [call | {"index": index} for index, call in enumerate(answer.extra.get("tool_calls", []))]
        deltas = [{"role": "assistant", "tool_calls": calls}, *({"content": piece} for piece in answer.content or "")]
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": answer.finish}], "usage": usage}]
        head = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
        self._send(200, "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n")

    def _send(self, status, body):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # The caller may have timed out, or been killed.
            self.send_response(status)
            self.send_header("Content-Type", "text/event-stream" if isinstance(body, str) else "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass
