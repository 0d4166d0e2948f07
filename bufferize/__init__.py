"""MLIR's One-Shot Bufferize, with the analysis written as Datalog."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bufferize.api import Analysis, Bufferized, analyze, audit, explain, rewrite, verify
    from bufferize.errors import BufferizeError
    from bufferize.extensions import load_descriptions, model
    from bufferize.options import Options
    from bufferize.options.op_filter import OpFilter
    from bufferize.reports.results import Audited, Explained
    from bufferize.reports.verdict import Verified

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Audited",
    "BufferizeError",
    "Bufferized",
    "Explained",
    "OpFilter",
    "Options",
    "Verified",
    "__version__",
    "analyze",
    "audit",
    "explain",
    "load_descriptions",
    "model",
    "rewrite",
    "verify",
]

_HOMES = {
    "Analysis": "api",
    "Audited": "reports.results",
    "BufferizeError": "errors",
    "Bufferized": "api",
    "Explained": "reports.results",
    "OpFilter": "options.op_filter",
    "Options": "options",
    "Verified": "reports.verdict",
    "analyze": "api",
    "audit": "api",
    "explain": "api",
    "load_descriptions": "extensions",
    "model": "extensions",
    "rewrite": "api",
    "verify": "api",
}


def __getattr__(name: str) -> object:
    """Import each public name on first use, since the commands need few of them."""
    if name not in _HOMES:
        raise AttributeError(f"module 'bufferize' has no attribute '{name}'")
    return getattr(import_module(f"bufferize.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
