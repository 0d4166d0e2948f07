"""Sets up a process that only runs the tool. On a small input, starting up is most of the time."""

import gc
import sys
from types import ModuleType, SimpleNamespace

from bufferize.ir.deferred import defer, defer_compiler_drivers
from bufferize.support import short_lived


def take_over_process() -> None:
    """Call this before anything else is imported."""
    gc.disable()
    short_lived.declare()
    defer_compiler_drivers()
    defer("clingo")  # The engine needs only its C API.
    # Other modules import these for what the tool never does.
    defer("inspect")
    defer("traceback", functions=["print_exception"])
    defer("urllib.parse", functions=["quote_from_bytes"])
    # And these for what most runs do not.
    defer("copy", functions=["deepcopy"])
    defer("signal")


def import_bindings() -> None:
    """The bindings import `logging`, only to say what they load. Give them a quiet stand-in."""
    logger = SimpleNamespace(debug=lambda *_: None, warning=lambda text, **_: sys.exit(text))
    stand_in = ModuleType("logging")
    vars(stand_in)["getLogger"] = lambda _: logger
    sys.modules.setdefault("logging", stand_in)
    try:
        import bufferize.ir.bindings  # noqa: F401
    finally:
        if sys.modules["logging"] is stand_in:
            del sys.modules["logging"]
