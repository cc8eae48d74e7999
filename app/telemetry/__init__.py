"""What leaves the process about its work: traces, logs and metrics, all masked."""

from graphs.core.masking import mask

__all__ = ["mask"]
