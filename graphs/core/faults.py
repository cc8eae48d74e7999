"""Whatever a model's client raises, as one error that names the remedy and quotes nothing of the prompt."""

from langchain_core import exceptions

from graphs.core.errors import Fault, ModelFaultError

_BAD_REPLY = (
    "The model's reply was refused, cut short or not the JSON asked for. "
    "Try again, raise AYUMI_MODEL_MAX_TOKENS, or try another model."
)
_FAULTS: list[tuple[type[Exception] | tuple[type[Exception], ...], Fault, str]] = [
    ((exceptions.ModelTimeoutError, TimeoutError), "timeout", "The model timed out. Raise AYUMI_MODEL_TIMEOUT."),
    (exceptions.ModelRateLimitError, "busy", "The model's rate limit or quota is used up. Wait, or raise it."),
    (
        (exceptions.ModelAuthenticationError, exceptions.ModelPermissionDeniedError),
        "rejected",
        "The model's server rejected the key. Check OPENAI_API_KEY.",
    ),
    (exceptions.ModelNotFoundError, "rejected", "The model was not found. Check AYUMI_MODEL and OPENAI_BASE_URL."),
    (exceptions.ContextOverflowError, "rejected", "The text does not fit the model's context. Use a larger one."),
    (
        exceptions.ModelInvalidRequestError,
        "rejected",
        "The model's server rejected the request. Check the model's options and schema.",
    ),
    (exceptions.ModelConnectionError, "unreachable", "The model's server does not answer. Check OPENAI_BASE_URL."),
    (exceptions.ModelAPIError, "unreachable", "The model's server failed. Try again later."),
    (exceptions.ModelRefusalError, "bad_reply", _BAD_REPLY),
]


def bad_reply() -> ModelFaultError:
    return ModelFaultError("bad_reply", _BAD_REPLY)


def explained(error: Exception) -> ModelFaultError:
    for kinds, fault, message in _FAULTS:
        if isinstance(error, kinds):
            return ModelFaultError(fault, message)
    if type(error).__name__.endswith("FinishReasonError"):  # OpenAI's, for truncated and filtered replies
        return bad_reply()
    return ModelFaultError("unreachable", f"The model call failed with {type(error).__name__}. Check the endpoint.")


def refuses_request(error: Exception, *, names_feature: bool) -> bool:
    """Whether the server might take the same request without tools, or without a schema."""
    if isinstance(error, exceptions.ContextOverflowError):
        return False
    status = getattr(error, "status_code", None)
    return (
        isinstance(error, NotImplementedError | exceptions.ModelInvalidRequestError)
        or status in (400, 422, 501)
        or (names_feature and (status in (404, 500) or isinstance(error, TypeError)))
    )
