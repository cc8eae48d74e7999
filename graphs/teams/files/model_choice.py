"""The model that an agent file asks for, which its members inherit."""

from dataclasses import dataclass
from typing import Any

from graphs.core.scope import Json
from graphs.teams.files.place import Place
from graphs.teams.files.spec import ModelSpec, parse

_PROVIDERS = {
    "anthropic": "anthropic",
    "bedrock": "bedrock_converse",
    "deepseek": "deepseek",
    "gemini": "google_genai",
    "google": "google_genai",
    "ollama": "ollama",
    "openai": "openai",
    "openrouter": "openrouter",
    "xai": "xai",
}
"""LangChain's name for each of AIGNE's."""


@dataclass(frozen=True)
class ModelChoice:
    name: str | None = None
    settings: tuple[tuple[str, Any], ...] = ()
    """Pairs, so that a choice can be a key."""

    def overridden(self, data: Any, place: Place) -> "ModelChoice":
        """This choice with a file's `model` laid over it."""
        if data is None:
            return self
        spec = parse(ModelSpec, {"model": data} if isinstance(data, str) else data, place)
        name = _name(spec)
        settings = dict(self.settings) | _settings(spec, place)
        return ModelChoice(_langchain_name(name) if name else self.name, tuple(settings.items()))


def _name(spec: ModelSpec) -> str | None:
    if spec.model:
        return spec.model
    if spec.provider and spec.name:
        return f"{spec.provider}:{spec.name}"
    return spec.name


def _settings(spec: ModelSpec, place: Place) -> Json:
    settings = spec.model_dump(exclude={"model", "provider", "name", "thinking_effort"}, exclude_none=True)
    if isinstance(spec.thinking_effort, str):
        settings["reasoning_effort"] = spec.thinking_effort
    elif spec.thinking_effort is not None:
        (place / "thinking_effort").warn("A token budget is not supported, and is ignored. Use low, medium or high.")
    return settings


def _langchain_name(name: str) -> str:
    """`provider:model`, from AIGNE's `provider/model` and its names for providers."""
    name = name.removeprefix("aignehub:").removeprefix("aignehub/")
    provider, separator, _ = name.replace("/", ":").partition(":")
    if not separator or provider.lower() not in _PROVIDERS:
        return name
    return f"{_PROVIDERS[provider.lower()]}:{name[len(provider) + 1 :]}"
