"""Put off the parts of the bindings' package that only other programs need.

`iree.compiler` imports IREE's compiler drivers, and `iree.compiler.ir` imports numpy. Together they
take longer than bufferizing a small file.
"""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec, module_from_spec
from typing import cast


def defer(name: str, known: Mapping[str, object] = {}, functions: Sequence[str] = ()) -> None:
    """Enter the module `name` as imported, and run it once a name beyond `known` is asked of it.

    Its `functions` may be imported before that. The first call of one runs the module. It must be
    written in Python: an extension has its functions at once, and they crash until it has run.
    """
    if name in sys.modules or (spec := find_spec(name)) is None or (loader := spec.loader) is None:
        return
    module = module_from_spec(spec)

    def complete(attribute: str) -> object:
        if attribute == "__path__":  # Every `from` import asks whether it has a package.
            raise AttributeError(attribute)
        if vars(module).pop("__getattr__", None):
            loader.exec_module(module)
        return getattr(module, attribute)

    def call(function: str, /, *arguments: object, **keywords: object) -> object:
        return cast("Callable[..., object]", complete(function))(*arguments, **keywords)

    vars(module).update({function: partial(call, function) for function in functions})
    vars(module).update({k: v for k, v in known.items() if not k.startswith("__")})
    vars(module)["__getattr__"] = complete
    sys.modules[name] = module
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def defer_compiler_drivers() -> None:
    """Call this before the bindings are imported. It holds for the whole process."""
    defer("iree.compiler")
    if hasattr(sys, "setdlopenflags"):  # The library has 49,000 functions to bind, and few are run.
        sys.setdlopenflags(os.RTLD_LAZY)
