"""A chat client: it keeps a history, and sends all of it each time."""

import re
from dataclasses import dataclass, replace

import httpx

from tests.support.students import Visit, ok

MARKER = re.compile(r"\[//\]: # \(ayumi:([0-9a-f]{32}):([0-9a-f]{8})\)")


def user(content):
    return {"role": "user", "content": content}


def system(content):
    return {"role": "system", "content": content}


@dataclass(frozen=True)
class Chat:
    """Never changed, so that saying two things to one chat is an edit, and saying one twice a regeneration."""

    http: httpx.AsyncClient
    model: str = "self-analysis"
    messages: tuple = ()

    async def post(self, *messages, **options):
        body = {"model": self.model, "messages": [*self.messages, *messages], **options}
        return await self.http.post("/v1/chat/completions", json=body)

    async def ask(self, *messages, **options):
        return ok(await self.post(*messages, **options))["choices"][0]["message"]["content"]

    async def say(self, *contents):
        chat = self
        for content in contents:
            reply = {"role": "assistant", "content": await chat.ask(user(content))}
            chat = replace(chat, messages=(*chat.messages, user(content), reply))
        return chat

    @property
    def reply(self):
        return self.messages[-1]["content"]

    @property
    def session(self):
        return Visit(self.http, None, {"id": MARKER.search(self.reply)[1]})
