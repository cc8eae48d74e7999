"""What providers' terms say of users under 18. Terms change, so each notice says where to read them."""

import re

from app.doctor.findings import Finding
from app.platform.models import has_model, model_name, own_server
from app.platform.settings import Settings

_FORBIDDING = {
    r"aiplatform\.googleapis\.com|vertex": ("Vertex AI", "cloud.google.com/terms/service-terms"),
    r"generativelanguage\.googleapis\.com|google_genai:|gemini": ("the Gemini API", "ai.google.dev/gemini-api/terms"),
}
_CONDITIONAL = {
    r"\bopenai\.com|^ (openai:|ft:|[^:]*$)": (
        "OpenAI",
        "developers.openai.com/api/docs/guides/safety-checks/under-18-api-guidance",
    ),
    r"\banthropic\.com|^ anthropic:": ("Anthropic", "support.anthropic.com/en/articles/9307344"),
    r"\bmistral\.ai|^ mistralai:": ("Mistral", "legal.mistral.ai/terms/commercial-terms-of-service"),
}


def check_terms(settings: Settings) -> Finding | None:
    if not has_model(settings):
        return None
    provider = f"{own_server(settings) or ''} {model_name(settings)}".lower()
    for pattern, (name, address) in _FORBIDDING.items():
        if re.search(pattern, provider):
            text = f"The terms of {name} forbid services that people under 18 are likely to use. For a school, choose "
            return Finding("warning", "Terms", f"{text}another provider. Read {address}.")
    for pattern, (name, address) in _CONDITIONAL.items():
        if re.search(pattern, provider):
            text = f"{name} allows students who are minors on conditions, such as a guardian's consent or safeguards."
            return Finding("ok", "Terms", f"{text} Read {address}.")
    return None
