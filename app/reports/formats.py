"""The report as Markdown, HTML and JSON. It is made of the cards alone, never of the dialogue."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape

from app.reports.outline import MODES, Section, outline
from graphs.core.scope import Json
from graphs.core.sessions import Session
from graphs.self_analysis.cards import content
from graphs.self_analysis.schemas import Step

_CARD_KEYS = ("chat", "complete", "skipped", "stale", "warnings", "sources", "suggestions")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]#|~!$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


class Format(NamedTuple):
    media_type: str
    render: Callable[[Session], str]


@cache
def templates() -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("app"), PackageLoader("app.web", "static")]),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["literal"] = _literal
    environment.globals["modes"] = MODES
    return environment


def steps_json(session: Session) -> dict[str, Json]:
    """The steps that have been started, in order, without the dialogue's bookkeeping."""
    return {step: {key: session.steps[step][key] for key in _CARD_KEYS} for step in Step if step in session.steps}


def card_markdown(section: Section) -> str:
    return templates().get_template("card.md").render(section=section)


def _json(session: Session) -> str:
    steps = {step: card | {"chat": content(Step(step), card["chat"])} for step, card in steps_json(session).items()}
    report = {"id": session.id, "mode": session.mode, "current_step": session.current_step}
    return json.dumps(report | {"done": session.current_step is None, "steps": steps}, ensure_ascii=False, indent=2)


def _template(name: str) -> Callable[[Session], str]:
    return lambda session: templates().get_template(name).render(session=session, sections=outline(session))


def _literal(text: str) -> str:
    """A student's text, on one line, as Markdown that shows just what they typed."""
    text = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split("\n")))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


FORMATS = {
    "md": Format("text/markdown", _template("report.md")),
    "html": Format("text/html", _template("report.html")),
    "json": Format("application/json", _json),
}
