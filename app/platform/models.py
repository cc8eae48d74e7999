"""The chat model that the settings name."""

import os
from urllib.parse import parse_qsl, urlsplit

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from app.platform.settings import Settings
from graphs.core.errors import AyumiError
from graphs.core.model.abilities import abilities_of, declare
from graphs.core.model.fitting import reply_room
from graphs.core.model.wire import OPENAI_URL, is_openai
from graphs.core.scope import Json

DEFAULT_MODEL = "gpt-6.2-sol"
DEFAULT_EFFORT = "low"
"""Its least. A student is waiting, and an agent can ask for more."""
DEFAULT_ELSEWHERE = "gpt-4o"
"""The name that another server is sent when none is set. It may serve any model under it."""
MAX_RETRIES = 2
MAX_TOKENS = 4_096
MAX_TOKENS_WITH_REASONING = 25_000


def configured_model(settings: Settings) -> BaseChatModel | None:
    return named_model(model_name(settings), settings) if has_model(settings) else None


def has_model(settings: Settings) -> bool:
    return bool(settings.model or settings.openai_api_key or settings.openai_base_url)


def model_name(settings: Settings) -> str:
    return settings.model or (DEFAULT_ELSEWHERE if own_server(settings) else DEFAULT_MODEL)


def own_server(settings: Settings) -> str | None:
    """The host of OPENAI_BASE_URL, unless it is OpenAI's."""
    url = settings.openai_base_url
    return urlsplit(url).hostname if url and not is_openai(url) else None


def provider_of(settings: Settings) -> str:
    """Who receives students' answers, for them to read."""
    name = model_name(settings)
    if settings.openai_base_url:
        return f"{urlsplit(settings.openai_base_url).hostname} の {name}"
    if not _names_provider(name):
        return f"OpenAI の {name}"
    provider, _, model = name.partition(":")
    return f"{provider} の {model}"


def named_model(name: str, settings: Settings, *, retries: int = MAX_RETRIES) -> BaseChatModel:
    """`provider:model` picks a LangChain integration, and any other name is OpenAI's.

    With OPENAI_BASE_URL set, every name goes to that server: its names may hold colons, as in `qwen3:8b`.
    """
    name = name.removeprefix("openai:")
    is_native = _names_provider(name) and not settings.openai_base_url
    model = _native(name, settings, retries) if is_native else _over_openai_protocol(name, settings, retries)
    is_the_configured_one = name == model_name(settings).removeprefix("openai:")
    if own_server(settings) or is_the_configured_one:
        declare(
            model,
            tools=settings.model_tools,
            schema=settings.model_schema,
            thinking=settings.model_thinking,
            context=settings.model_context,
        )
    return model


def _names_provider(name: str) -> bool:
    return ":" in name and not name.startswith("ft:")


def _native(name: str, settings: Settings, retries: int) -> BaseChatModel:
    limits: Json = {"max_tokens": settings.model_max_tokens}
    if name.startswith("ollama:"):
        limits = {"num_predict": settings.model_max_tokens, "num_ctx": settings.model_context}
    given: Json = {option: value for option, value in limits.items() if value}
    try:
        model: BaseChatModel = init_chat_model(name, timeout=settings.model_timeout, max_retries=retries, **given)
    except ImportError as error:
        raise AyumiError("config", " ".join(str(error).split())) from None
    except ValueError:
        remedy = "Check the provider's name and key, or set OPENAI_BASE_URL for a server of your own."
        raise AyumiError("config", f"The model {name} cannot be set up. {remedy}") from None
    return model


def _over_openai_protocol(name: str, settings: Settings, retries: int) -> BaseChatModel:
    from graphs.core.model.openai_chat import OPENAI_ABILITIES, OpenAIChat  # Slow to import.

    if not (settings.openai_api_key or settings.openai_base_url):
        raise AyumiError("config", f"The model {name} needs OPENAI_API_KEY, or OPENAI_BASE_URL for your own server.")
    # Given no address, the SDK would read OPENAI_BASE_URL itself, and take an empty one for an address.
    url = settings.openai_base_url or os.environ.get("OPENAI_API_BASE") or OPENAI_URL
    address, _, query = url.partition("?")
    model = OpenAIChat(
        model=name,
        api_key=settings.openai_api_key or SecretStr("none"),
        base_url=address,
        default_query=dict(parse_qsl(query)) or None,  # Such as Azure's api-version.
        stream_usage=True,
        timeout=settings.model_timeout,
        stream_chunk_timeout=settings.model_timeout,
        max_retries=retries,
    )
    at_openai = not own_server(settings)
    reasons = at_openai and abilities_of(model).efforts != () and not name.startswith("ft:")
    usual_api = "responses" if reasons else "chat"
    model.use_responses_api = (settings.model_api or usual_api) == "responses"
    usual = MAX_TOKENS_WITH_REASONING if reasons else MAX_TOKENS
    # vLLM refuses a request whose longest reply would not fit beside its prompt.
    within_context = min(usual, reply_room(settings.model_context)) if settings.model_context else usual
    model.max_tokens = settings.model_max_tokens or within_context
    if at_openai:
        declare(model, **OPENAI_ABILITIES)
    if at_openai and name == DEFAULT_MODEL:
        model.reasoning_effort = DEFAULT_EFFORT
    return model
