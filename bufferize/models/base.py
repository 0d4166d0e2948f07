"""The interface of an op's model, and the registry of models."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.rewriter import Rewriter
    from bufferize.ir.bindings import Handle
    from bufferize.ir.builder import Index
    from bufferize.ir.nodes import Op, Use, Value
    from bufferize.ir.types import MemRef
    from bufferize.models.facts import OpFacts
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

    def sizes(self, op: Op, rewriter: Rewriter) -> list[Index]:
        """Return the sizes of a result that is `model_undefined` or `model_uniform`."""
        raise NotImplementedError

    def scalar(self, op: Op, rewriter: Rewriter) -> Handle:
        """Return the element of a result that is `model_uniform`."""
        raise NotImplementedError

    def target(self, op: Op) -> Handle:
        """Return the memref that the op copies an operand into, if that is `model_delivers`."""
        raise NotImplementedError

    def window(self, op: Op, source: Use, types: BufferTypes) -> Window | None:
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
