"""Add and remove users' descriptions."""

import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from bufferize.errors import BufferizeError, Place, blaming, suggestion
from bufferize.extensions.adapter import DescribedModel
from bufferize.extensions.description import Description
from bufferize.models import DESCRIBED, built_in_model

_Class = TypeVar("_Class", bound=type)
_OP_NAME = re.compile(r"[A-Za-z_][\w$]*(\.[\w$-]+)+", re.ASCII)
_FUNCTION_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_METHODS = ("describe", "rewrite")

_lock = threading.Lock()
_held: ContextVar[list[Description] | None] = ContextVar("held", default=None)


def model(
    *names: str, rename: str | None = None, call: str | None = None
) -> Callable[[_Class], _Class]:
    """Register the decorated class as the description of the named ops.

    The class has `describe(self, op: OpInfo, effects: Effects)`, and may have
    `rewrite(self, op: OpInfo, out: Rewrite)`. Without that, the op is emitted again on memrefs,
    under the name `rename` if that is given, or as a call to the function `call`.
    """
    caller = sys._getframe(1)
    origin = Place(caller.f_code.co_filename, caller.f_lineno)
    if not names or not all(isinstance(name, str) for name in names):
        raise BufferizeError('`model` takes the names of ops, as in @model("my.op")', origin)

    def decorate(kind: _Class) -> _Class:
        if not isinstance(kind, type):
            raise BufferizeError("`model` decorates a class with a `describe` method", origin)
        label = kind.__qualname__.rpartition("<locals>.")[2]
        with blaming(f"the model {label}", origin):
            instance = kind()
        describe, rewrite = (getattr(instance, method, None) for method in _METHODS)
        if not callable(describe):
            raise BufferizeError(f"the model {label} has no method `describe`", origin)
        register([Description(n, origin, describe, rewrite, rename, call, label) for n in names])
        return kind

    return decorate


def unregister(*names: str) -> None:
    """Forget the descriptions of these ops."""
    with _lock:
        for name in names:
            if name not in DESCRIBED:
                raise BufferizeError(f"'{name}' has no description{suggestion(name, DESCRIBED)}")
        for name in set(names):
            del DESCRIBED[name]


def register(descriptions: Sequence[Description]) -> None:
    """Add all descriptions or none. One that comes from the same file or class replaces itself."""
    for description in descriptions:
        _check(description)
    if (held := _held.get()) is not None:
        held += descriptions
        return
    with _lock:
        added: dict[str, Description] = {}
        for new in descriptions:
            current = DESCRIBED.get(new.name)
            other = added.get(new.name)
            if isinstance(current, DescribedModel) and not _same_source(current.description, new):
                other = current.description
            if other:
                note = f"the other description is at {other.origin}"
                raise BufferizeError(f"'{new.name}' is described twice", new.origin, [note])
            added[new.name] = new
        DESCRIBED.update({name: DescribedModel(new) for name, new in added.items()})


@contextmanager
def held_back() -> Iterator[list[Description]]:
    """Collect what this thread registers, in place of adding it."""
    held: list[Description] = []
    token = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(token)


def _same_source(a: Description, b: Description) -> bool:
    return (a.origin.file, a.label) == (b.origin.file, b.label)


def _check(description: Description) -> None:
    name, origin = description.name, description.origin
    rename, call = description.rename, description.call
    for op in (name, rename):
        if op is not None and not (isinstance(op, str) and _OP_NAME.fullmatch(op)):
            raise BufferizeError(f"{op!r} is not the name of an op, such as 'my.scale'", origin)
    if (built_in := built_in_model(name)) and not built_in.replaceable:
        raise BufferizeError(f"'{name}' has a built-in model, which cannot be replaced", origin)
    if call is not None and not (isinstance(call, str) and _FUNCTION_NAME.fullmatch(call)):
        raise BufferizeError(f"{call!r} is not the name of a function, such as 'scale'", origin)
    ways = {"`rewrite`": description.rewrite, "`rename`": rename, "`call`": call}
    if len(given := [way for way, value in ways.items() if value is not None]) > 1:
        raise BufferizeError(f"'{name}' has both {given[0]} and {given[1]}; keep one", origin)
