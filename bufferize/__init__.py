"""MLIR's One-Shot Bufferize, with the analysis written as Datalog."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bufferize.api import Analysis, Bufferized, analyze, rewrite
    from bufferize.errors import BufferizeError
    from bufferize.extensions import load_descriptions, model
    from bufferize.op_filter import OpFilter
    from bufferize.options import Options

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
    "OpFilter": "op_filter",
    "Options": "options",
    "analyze": "api",
    "load_descriptions": "extensions",
    "model": "extensions",
    "rewrite": "api",
}


class _Package(ModuleType):
    """Imports each public name on first use, since the commands need few of them."""

    def __getattr__(self, name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'bufferize' has no attribute '{name}'")
        return getattr(import_module(f"bufferize.{_HOMES[name]}"), name)

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the subpackage `rewrite` would otherwise hide the function of that name.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Package
