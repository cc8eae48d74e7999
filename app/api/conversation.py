"""A chat client's messages as an agent's input, and the agent's output as a reply.

A client resends its whole history, and gives no id. A coach's reply therefore ends with a marker that Markdown hides:
the session's id, and a nonce by which an answer that is sent again is known from the same words said twice.
"""

import json
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from app.reports.formats import markdown
from graphs.catalog import Catalog
from graphs.core.agent import Agent
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.scope import Json
from graphs.core.text import MAX_TEXT_LENGTH, as_text, bounded, storable
from graphs.self_analysis.coach import Coach

AUTO = "auto"
EARLIER_MESSAGES = 10
EARLIER_LENGTH = 4_000

_MARKER = re.compile(r"<!-- ayumi:([0-9a-f]{32}):([0-9a-f]{8}) -->")


class ChatMessage(BaseModel):
    role: str
    content: str | list[Json] | None = None

    @property
    def text(self) -> str:
        if not isinstance(self.content, list):
            return self.content or ""
        if not all(isinstance(part.get("text"), str) for part in self.content):
            raise AyumiError("input_schema", "Only text is supported: no images, audio or files.")
        return "\n".join(part["text"] for part in self.content)


async def read_request(model: str, messages: Sequence[ChatMessage], catalog: Catalog, deps: Deps) -> tuple[Agent, Json]:
    agent, coach = catalog.named("router" if model == AUTO else model), catalog["self-analysis"]
    spoken = [message for message in messages if message.role in ("user", "assistant")]
    if not spoken or spoken[-1].role != "user":
        raise AyumiError("input_schema", "The last message must be the user's.")
    *earlier, last = spoken
    if len(last.text) > MAX_TEXT_LENGTH:
        raise AyumiError("too_large", f"The message is longer than {MAX_TEXT_LENGTH:,} characters.")
    input = agent.asking(last.text)
    markers = [found for m in earlier if m.role == "assistant" for found in _MARKER.findall(m.text)]
    if markers:
        session, (_, nonce) = await Coach(coach.graph, deps).get(markers[-1][0]), markers[-1]
        input["session_id"] = session.id
        was_last = any(message.get("key", "").startswith(nonce) for message in session.messages[-2:])
        if agent is coach or (agent is catalog.router and (session.current_step or was_last)):
            return coach, input | {"turn": nonce}
    if agent not in (coach, catalog.router):
        input |= _fields(last.text)
    recent = [{"role": m.role, "content": bounded(m.text, EARLIER_LENGTH)} for m in earlier[-EARLIER_MESSAGES:]]
    return agent, storable(input | {"history": recent} if recent else input)


async def write_reply(output: Json, catalog: Catalog, deps: Deps) -> str:
    text = as_text(output["message"] if isinstance(output.get("message"), str) else storable(output))
    # In a plan, the coach's keys carry its step's prefix.
    coached = (key.removesuffix("current_step") for key in output if key.endswith("current_step"))
    if not (id := next(filter(None, (output.get(f"{prefix}session_id") for prefix in coached)), None)):
        return text
    session = await Coach(catalog["self-analysis"].graph, deps).get(id)
    choices = "".join(f"\n- {choice}" for choice in session.messages[-1].get("choices", ()))
    report = "" if session.current_step else f"\n\n{markdown(session)}"
    return f"{text}{choices}{report}\n\n<!-- ayumi:{id}:{secrets.token_hex(4)} -->"


def _fields(text: str) -> Any:
    """A message that is a JSON object is the input of an agent that takes more than a message."""
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(text), dict):
            return fields
    return {}
