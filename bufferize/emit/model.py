"""Finds the model that the emitter asks about an op."""

from typing import TypeVar

from bufferize.errors import BufferizeError
from bufferize.facts import Model, find_model
from bufferize.ir.nodes import Op

_Model = TypeVar("_Model", bound=Model)


def model_of(op: Op, kind: type[_Model]) -> _Model:
    """Return the model of an op that is being bufferized."""
    model = find_model(op)
    if not isinstance(model, kind):
        raise BufferizeError(f"'{op.name}' was analyzed with a description that it no longer has")
    return model
