"""The one fake: a scripted server that speaks OpenAI's Chat Completions, and its Responses API."""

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
    choice: dict = field(default_factory=dict)
    body: dict = field(default_factory=dict)
    deltas: list | None = None
    """The stream as a server really sends it. An Event among them holds it up."""


@dataclass
class Fails:
    status: int
    message: str = "The scripted server fails."
    code: str | None = None
    body: object = None


def reply(question=QUESTION, cot="考えた内容", wait=None, beside=None, **chat):
    """A coach's reply in the form of 0.1.0. `beside` has any of `say`, `evidence` and `corrections`."""
    whole = {"cot": cot, "chat": chat | {"question": question}} | (beside or {})
    return Says(json.dumps(whole, ensure_ascii=False), wait=wait)


def calls_tool(name, /, **arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return Says(finish="tool_calls", extra={"tool_calls": [call]})


def schema_name(request):
    return request.get("response_format", {}).get("json_schema", {}).get("name")


def is_audit(request):
    """By its prompt, which has the schema even where the request has no place for one."""
    return '{"unsupported": []}' in str(request.get("messages") or request.get("input"))


def objects_to(*paths, reason="本人の話と違う"):
    """An audit's reply."""
    return Says(json.dumps({"unsupported": [{"path": path, "reason": reason} for path in paths]}, ensure_ascii=False))


class ScriptedModel(ThreadingHTTPServer):
    """Gives the scripted replies in order, then `otherwise(request)`. Plans and their findings are apart.

    So are audits, which are kept in `audits` and not in `requests`.
    """

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "AYUMI_MODEL": "scripted"}
        self.requests, self.unexpected, self.replies = [], [], deque()
        self.plan = Says('{"steps": ["読み返す", "比べる", "尋ねる"]}')
        self.finding = Says('{"finding": "確かめた"}')
        self.audit = Says('{"unsupported": []}')
        self.audits = []
        self.paths = []
        self.refuses, self.otherwise = {}, None

    def script(self, *replies):
        self.replies.extend(replies)

    def prompt(self, index=-1):
        return json.dumps(self.requests[index]["messages"], ensure_ascii=False)

    def answer(self, request):
        if is_audit(request):
            self.audits.append(request)
            return self.audit
        self.requests.append(request)
        if refused := [failure for key, failure in self.refuses.items() if key in request]:
            return refused[0]
        if schema_name(request) == "plan":
            return self.plan
        if schema_name(request) == "finding" and self.finding:
            return self.finding
        if self.replies:
            return self.replies.popleft()
        if self.otherwise:
            return self.otherwise(request)
        self.unexpected.append(request)
        return Fails(418)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.paths.append(self.path)
        answer = self.server.answer(request)
        if isinstance(answer, Fails):
            return self._send(answer.status, answer.body or {"error": {"message": answer.message, "code": answer.code}})
        if answer.wait:
            answer.wait.wait(30)
        if self.path.endswith("/responses"):
            return self._respond(answer, request)
        message = {"role": "assistant", "content": answer.content} | answer.extra
        choice = {"index": 0, "message": message, "finish_reason": answer.finish} | answer.choice
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        if request.get("stream"):
            return self._stream(answer, usage)
        return self._send(200, {"id": "1", "model": "scripted", "choices": [choice], "usage": usage} | answer.body)

    def _stream(self, answer, usage):
        """A character at a time."""
        calls = [call | {"index": index} for index, call in enumerate(answer.extra.get("tool_calls", []))]
        opening = answer.extra | {"role": "assistant", "tool_calls": calls}
        deltas = answer.deltas or [opening, *({"content": piece} for piece in answer.content or "")]
        last = {"index": 0, "delta": {}, "finish_reason": answer.finish} | answer.choice
        chunks = [d if isinstance(d, threading.Event) else {"choices": [{"index": 0, "delta": d}]} for d in deltas]
        head = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
        self._events([*chunks, head | {"choices": [last], "usage": usage} | answer.body])

    def _respond(self, answer, request):
        thought = {"type": "reasoning", "id": "rs_1", "summary": []}
        if "reasoning.encrypted_content" in request.get("include", ()):
            thought["encrypted_content"] = "sealed"
        output = [thought]
        if refusal := answer.extra.get("refusal"):
            parts = [{"type": "refusal", "refusal": refusal}]
        else:
            parts = [{"type": "output_text", "text": answer.content, "annotations": []}] if answer.content else []
        if parts:
            output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": parts})
        for call in answer.extra.get("tool_calls", ()):
            output.append({"type": "function_call", "id": "fc_1", "call_id": call["id"], **call["function"]})
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        response = {"id": "resp_1", "object": "response", "created_at": 0, "model": request["model"], "output": output}
        response |= {"status": "completed", "usage": usage} | answer.body
        if not request.get("stream"):
            return self._send(200, response)
        events = [{"type": "response.created", "response": response | {"output": []}}]
        for index, item in enumerate(output):
            place = {"output_index": index, "item_id": item["id"], "content_index": 0}
            begun = {key: value for key, value in item.items() if key != "encrypted_content"}
            events.append({"type": "response.output_item.added", "item": begun, **place})
            if item["type"] == "message":
                events += [{"type": "response.output_text.delta", "delta": c, **place} for c in answer.content or ""]
            events.append({"type": "response.output_item.done", "item": item, **place})
        return self._events([*events, {"type": f"response.{response['status']}", "response": response}])

    def _events(self, events):
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                if isinstance(event, threading.Event):
                    event.wait(30)
                else:
                    self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
            self.wfile.write(b"data: [DONE]\n\n")

    def _send(self, status, body):
        data = json.dumps(body).encode()
        with suppress(ConnectionError):  # The caller may have timed out, or been killed.
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass
