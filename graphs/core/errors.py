"""The one root error. Its message names the cause and the remedy, and never quotes a user's text."""

from typing import Literal

Kind = Literal["config", "input_schema", "too_large", "not_found", "conflict", "forbidden", "unavailable", "model"]
Fault = Literal["timeout", "busy", "rejected", "unreachable", "bad_reply"]


class AyumiError(Exception):
    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message


class ModelFaultError(AyumiError):
    """The model gave no usable answer, even after the retries and fallbacks."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__("model", message)
        self.fault = fault
