"""The coach's messages as chat replies. Each ends with the marker of the question that it shows."""

from app.coach.reports.formats import markdown
from app.protocols.chat.marker import marker_at
from app.protocols.chat.messages import fixed_text
from graphs.core.sessions import Session
from graphs.self_analysis.steps import STEPS


def reply_at(session: Session, place: int, *, text: str | None = None, note: str = "") -> str:
    """The message at `place`, or an agent's `text` in its stead, with its choices and at the end the report."""
    message = session.messages[place]
    choices = "".join(f"\n- {choice}" for choice in message.get("choices", ()))
    is_last = session.current_step is None and message.get("next_step") is None
    report = markdown(session) if is_last else ""
    body = (message["content"] if text is None else text) + choices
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
        if message["role"] == "assistant" and message["content"] == text:
            return place
    return len(session.messages) - 1


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
