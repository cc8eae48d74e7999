"""The coach's messages as chat replies. Each ends with the marker of the question that it shows."""

from app.coach.reports.formats import markdown, read_back_markdown, still_unconfirmed
from app.coach.reports.outline import read_back
from app.protocols.chat.marker import marker_at
from app.protocols.chat.messages import fixed_text
from graphs.core.sessions import Session
from graphs.self_analysis.messages import spoken
from graphs.self_analysis.steps import STEPS


def reply_at(session: Session, place: int, *, text: str | None = None, note: str = "") -> str:
    """The message at `place`, or an agent's `text` in its stead, with any card read back and at the end the report."""
    message = session.messages[place]
    choices = "".join(f"\n- {choice}" for choice in message.get("choices", ()))
    is_last = session.current_step is None and message.get("next_step") is None
    cards = "" if is_last else read_back_markdown(read_back(session, message))
    if text in (None, spoken(message)):
        body = paragraphs(message.get("say", ""), cards, message["content"] + choices)
    else:
        body = paragraphs(cards, f"{text}{choices}")
    report = paragraphs(markdown(session), still_unconfirmed(session)) if is_last else ""
    return paragraphs(body, report, note, str(marker_at(session.id, place)))


def asking_again(session: Session, *remarks: str) -> str:
    """Some remarks, and then the question that the session is waiting on."""
    asked = [place for place, message in enumerate(session.messages) if not message.get("paused")]
    if not asked:  # The session began with a pause.
        return reply_at(session, len(session.messages) - 1, text=paragraphs(*remarks))
    lead = fixed_text("go_on") if session.current_step else ""
    return paragraphs(*remarks, lead, reply_at(session, asked[-1]))


def refusing_outdated(session: Session, place: int) -> str:
    """The reply to a new answer to the question at `place`, which the session has left behind."""
    if name := session.messages[place].get("next_step"):
        step = STEPS.named(name)
        way = fixed_text("correct_step").format(title=step.title, number=STEPS.number(step))
    else:
        way = fixed_text("correct_any")
    return asking_again(session, fixed_text("outdated"), way)


def place_of(session: Session, text: str) -> int:
    """The place of the latest message in an agent's `text`. Another turn may have been stored since it was written."""
    for place, message in reversed(list(enumerate(session.messages))):
        if message["role"] == "assistant" and spoken(message) == text:
            return place
    return len(session.messages) - 1


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
