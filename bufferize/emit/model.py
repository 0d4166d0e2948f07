"""What the emitter asks of an op's model, which calls back into the emitter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufferize.emit.emitter import Buffer
from bufferize.errors import BufferizeError
from bufferize.facts import Model, find_model
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.shapes import Size
from bufferize.ir.types import MemRef
from bufferize.ir.window import Window

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.rewriter import Rewriter


class OpModel(Model):
    """What one kind of op does to buffers, and how it is written on memrefs."""

    sealed = False
    """Whether the op's region admits no other ops, so that they are emitted in front of it."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """Emit the op on memrefs. `rewriter.buffer` has already copied what is not in place."""
        raise NotImplementedError

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        """Return the memref type of a result or block argument, or None if it is not known yet."""
        return types.inherited(value)

    def scalar(self, op: Op, rewriter: Rewriter) -> ir.Value:
        """Return the element of a result that is `model_uniform`."""
        raise NotImplementedError

    def target(self, source: Use, rewriter: Rewriter) -> Buffer:
        """Return the memory that the op copies `source` into, if that is `model_target`."""
        raise NotImplementedError

    def target_type(self, source: Use, types: BufferTypes) -> MemRef:
        """Return the type of that memory."""
        raise NotImplementedError

    def window(self, source: Use, types: BufferTypes) -> Window[Size] | None:
        """Return where the op puts an operand that it moves or embeds. None is the whole."""
        return None


def model_of(op: Op) -> OpModel:
    """Return the model of an op that is being bufferized."""
    model = find_model(op)
    if not isinstance(model, OpModel):
        raise BufferizeError(f"'{op.name}' was analyzed with a description that it no longer has")
    return model
