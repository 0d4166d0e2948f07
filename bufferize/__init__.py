"""MLIR's One-Shot Bufferize, with the analysis written as Datalog."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bufferize.api import Analysis, Bufferized, analyze, rewrite
    from bufferize.errors import BufferizeError
    from bufferize.extensions import load_descriptions, model
    from bufferize.options import Options
    from bufferize.options.op_filter import OpFilter

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "BufferizeError",
    "Bufferized",
    "OpFilter",
    "Options",
    "__version__",
    "analyze",
    "load_descriptions",
    "model",
    "rewrite",
]

_HOMES = {
    "Analysis": "api",
    "BufferizeError": "errors",
    "Bufferized": "api",
    "OpFilter": "options.op_filter",
    "Options": "options",
    "analyze": "api",
    "load_descriptions": "extensions",
    "model": "extensions",
    "rewrite": "api",
}


def __getattr__(name: str) -> object:
    """Import each public name on first use, since the commands need few of them."""
    if name not in _HOMES:
        raise AttributeError(f"module 'bufferize' has no attribute '{name}'")
    return getattr(import_module(f"bufferize.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
