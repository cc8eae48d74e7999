"""One module a step. Every module here has a `STEP`, and is found without being listed."""

from importlib import import_module
from pkgutil import iter_modules

from graphs.self_analysis.step import Steps

STEPS = Steps(import_module(f"{__name__}.{module.name}").STEP for module in iter_modules(__path__))
