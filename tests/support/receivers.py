"""A webhook and a mail server on loopback, for alerts."""

import email
import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.programs import free_port


class Webhook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Receiving)
        self.received, self.refused, self.is_down = [], 0, False
        self.url = f"json://127.0.0.1:{self.server_port}/hook"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Receiving(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.is_down:
            self.server.refused += 1
        else:
            self.server.received.append(f"{body['title']}\n{body['message']}")
        self.send_response(503 if self.server.is_down else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mailbox:
    def __init__(self):
        self.received = []
        self._server = Controller(self, hostname="127.0.0.1", port=free_port())
        self.url = f"mailto://127.0.0.1:{self._server.port}?from=ayumi@example.jp&to=hoken@example.jp"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append(f"{mail['Subject']}\n{mail.get_body().get_content()}")
        return "250 OK"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()
