"""The interface of an op's model, and the registry of models."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.emitter import Buffer
    from bufferize.emit.rewriter import Rewriter
    from bufferize.ir.bindings import Handle
    from bufferize.ir.nodes import Op, Use, Value
    from bufferize.ir.types import MemRef
    from bufferize.models.facts import OpFacts
    from bufferize.models.shapes import Size
    from bufferize.models.window import Window


class OpModel:
    """What one kind of op does to buffers, and how it is written on memrefs."""

    sealed = False
    """Whether the op's region admits no other ops, so that they are emitted in front of it."""

    replaceable = False
    """Whether a user may describe the op. That description is then taken in place of this model."""

    emits: str | None = None
    """For an op of an unknown dialect, its name on memrefs. It keeps no buffer that it is given."""

    twin: str | None = None
    """The op that takes the same operands on memrefs, if that has another name."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        """State the op's local facts. This never walks the IR."""
        raise NotImplementedError

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """Emit the op on memrefs. `rewriter.buffer` has already copied what is not in place."""
        raise NotImplementedError

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        """Return the memref type of a result or block argument, or None if it is not known yet."""
        return types.inherited(value)

    def shape(self, op: Op) -> Sequence[Size] | None:
        """Return the sizes of the op's only result, if they follow from its operands."""
        return None

    def scalar(self, op: Op, rewriter: Rewriter) -> Handle:
        """Return the element of a result that is `model_uniform`."""
        raise NotImplementedError

    def target(self, source: Use, rewriter: Rewriter) -> Buffer:
        """Return the memory that the op copies `source` into, if that is `model_target`."""
        raise NotImplementedError

    def target_type(self, source: Use, types: BufferTypes) -> MemRef:
        """Return the type of that memory."""
        raise NotImplementedError

    def window(self, source: Use, types: BufferTypes) -> Window | None:
        """Return where the op puts an operand that it moves or embeds. None is the whole."""
        return None


_Model = TypeVar("_Model", bound=type[OpModel])

MODELS: dict[str, OpModel] = {}
"""The built-in models, by op name. `dialect.*` stands for the other ops of a dialect."""

ALWAYS_KEPT: set[str] = set()
"""The ops that are described even if they touch no tensor."""


def model(*names: str, always: bool = False) -> Callable[[_Model], _Model]:
    """Register the decorated class as the model of the named ops."""

    def register(kind: _Model) -> _Model:
        MODELS.update(dict.fromkeys(names, kind()))
        if always:
            ALWAYS_KEPT.update(names)
        return kind

    return register
