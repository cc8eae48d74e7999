"""The chat model that the settings name."""

from urllib.parse import urlsplit

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel

from app.settings import Settings
from graphs.core.errors import AyumiError

DEFAULT_MODEL = "gpt-4o"
MAX_RETRIES = 2


def configured_model(settings: Settings) -> BaseChatModel | None:
    if settings.model or settings.openai_api_key or settings.openai_base_url:
        return named_model(settings.model or DEFAULT_MODEL, settings)
    return None


def provider_of(settings: Settings) -> str:
    """Who receives students' answers, for them to read."""
    name = settings.model or DEFAULT_MODEL
    if settings.openai_base_url:
        return f"{urlsplit(settings.openai_base_url).hostname} の {name}"
    provider, _, model = name.partition(":") if ":" in name and not name.startswith("ft:") else ("OpenAI", "", name)
    return f"{provider} の {model}"


def named_model(name: str, settings: Settings) -> BaseChatModel:
    """`provider:model` picks a LangChain integration, and any other name goes over Chat Completions.

    With OPENAI_BASE_URL set, every name goes to that server: its names may hold colons, as in `qwen3:8b`.
    """
    name = name.removeprefix("openai:")
    if ":" in name and not name.startswith("ft:") and not settings.openai_base_url:
        try:
            return init_chat_model(name, timeout=settings.model_timeout, max_retries=MAX_RETRIES)
        except ImportError as error:
            raise AyumiError("config", " ".join(str(error).split())) from None
        except ValueError:
            remedy = "Check the provider's name and key, or set OPENAI_BASE_URL for a server of your own."
            raise AyumiError("config", f"The model {name} cannot be set up. {remedy}") from None
    if not (settings.openai_api_key or settings.openai_base_url):
        raise AyumiError("config", f"The model {name} needs OPENAI_API_KEY, or OPENAI_BASE_URL for your own server.")
    return init_chat_model(
        name,
        model_provider="openai",
        api_key=settings.openai_api_key or "none",
        base_url=settings.openai_base_url,
        use_responses_api=False,
        stream_usage=True,
        timeout=settings.model_timeout,
        max_retries=MAX_RETRIES,
        max_tokens=settings.model_max_tokens,
    )
