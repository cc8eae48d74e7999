"""`note_store` and `list_notes`. The session comes from the context, so a model cannot name another."""

import json
from dataclasses import dataclass, field

from langchain_core.tools import tool
from langgraph.runtime import get_runtime

from graphs.core.model.exchange import Exchange
from graphs.core.sessions import Note
from graphs.core.text import clean

MAX_NOTE_LENGTH = 500
MAX_NOTES_A_TURN = 5
MAX_NOTES_LISTED = 20


@dataclass(frozen=True, kw_only=True)
class NoteExchange(Exchange):
    session_id: str
    step: str
    written: list[Note] = field(default_factory=list)
    """This turn's notes, which are committed with the turn or not at all."""


@tool
async def note_store(content: str) -> str:
    """Keep a short memo for a later step. The answer's `chat` is saved without this."""
    exchange = get_runtime(NoteExchange).context
    content = clean(content)
    if not 0 < len(content) <= MAX_NOTE_LENGTH:
        return f"Not stored: a note has 1 to {MAX_NOTE_LENGTH} characters."
    if len(exchange.written) >= MAX_NOTES_A_TURN:
        return "Not stored: that is enough notes for one turn."
    note = Note(step=exchange.step, kind="note", content=content)
    if note not in exchange.written:
        exchange.written.append(note)
    return "Stored."


@tool
async def list_notes(step: str | None = None) -> str:
    """List this session's latest memos: of one step, or of every step when `step` is null."""
    exchange = get_runtime(NoteExchange).context
    stored = await exchange.deps.sessions.notes(exchange.deps.tenant, exchange.session_id)
    notes = [note for note in (*stored, *exchange.written) if not step or note["step"] == step.upper()]
    listed = [{"step": note["step"], "content": note["content"]} for note in notes[-MAX_NOTES_LISTED:]]
    return json.dumps(listed, ensure_ascii=False)
