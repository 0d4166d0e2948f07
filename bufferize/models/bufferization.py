"""The `bufferization` dialect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Index, mixed
from bufferize.ir.nodes import Op, Value, is_argument_of
from bufferize.ir.types import (
    MemRef,
    read_memref,
)
from bufferize.models.base import OpModel, model
from bufferize.models.facts import OpFacts

if TYPE_CHECKING:
    from bufferize.rewrite.buffer_types import BufferTypes
    from bufferize.rewrite.rewriter import Rewriter


@model("bufferization.alloc_tensor")
class AllocTensor(OpModel):
    """Allocates a buffer, and copies its `copy` operand into it."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        result = op.results[0]
        facts.allocates(result)
        facts.reads(*op.uses)
        if not op.uses:
            facts.undefined(result, op.segments()[0])
        if op.attribute("memory_space") is not None:
            facts.add("model_memory_space", result)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        if (space := op.attribute("memory_space")) is not None:
            return types.converter.in_space(value.type, space)
        if op.uses and not types.converter.options.use_encoding_for_memory_space:
            source = types.of_use(op.uses[0])
            return source and types.of_site(value.id, source.with_identity_layout())
        return types.inherited(value)

    def sizes(self, op: Op, rewriter: Rewriter) -> list[Index]:
        if op.uses:
            return rewriter.sizes(op.uses[0].value)
        return mixed(op.results[0].type.shape, op.segments()[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        result = rewriter.allocate(op.results[0], self.sizes(op, rewriter))
        for source in op.uses:
            rewriter.move(source, result)
        rewriter.replace(op, result)


@model("bufferization.dealloc_tensor")
class DeallocTensor(OpModel):
    """Frees the buffer, unless it is read-only or something still needs it."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.updates(op.uses[0])
        facts.add("model_frees", op.uses[0])
        facts.add("model_pinned", op.uses[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if op.uses[0].id not in rewriter.decisions.out_of_place:
            rewriter.memory.free(rewriter.buffer(op.uses[0]))
        rewriter.erase(op)


@model("bufferization.materialize_in_destination")
class Materialize(OpModel):
    """Copies the source into the destination's very buffer, unless it was built there."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        if op.results:
            facts.moves(*op.uses)
            facts.updates(op.uses[1], op.results[0])
            facts.add("model_pinned", op.uses[1])
            return
        facts.reads(op.uses[0])
        target = op.operands()[1]
        type, entry = read_memref(target.type), op.parent.regions[0].blocks[0]
        # Nothing else can tell when this memref is written.
        is_private = op.attribute("restrict") is not None and len(list(target.uses)) == 1
        is_plain = type is not None and type.strided is not None and type.space is None
        if (
            is_private
            and is_plain
            and op.parent.name == "func.func"
            and is_argument_of(target, entry)
        ):
            facts.add("model_delivers", op.uses[0])

    def target(self, op: Op) -> Handle:
        return op.operands()[1]

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if op.results:
            rewriter.move(op.uses[0], rewriter.buffer(op.uses[1]))
            rewriter.replace(op, rewriter.buffer(op.uses[1]))
        else:
            rewriter.move(op.uses[0], rewriter.memory.named(self.target(op)))
            rewriter.erase(op)


@model("bufferization.to_tensor")
class ToTensor(OpModel):
    """Is the memref itself. It is written only if it is both `restrict` and `writable`."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        result, type = op.results[0], read_memref(op.operands()[0].type)
        facts.add("op_boundary", op)
        # With neither flag, it is what a partial run leaves, and stands for a plain value.
        flags = [op.attribute(name) is not None for name in ("restrict", "writable")]
        if any(flags):
            facts.add("model_named_buffer", result)
        if not all(flags):
            facts.add("model_read_only", result)
        if type is None:
            facts.refuse(op)
        elif type.space is not None:
            facts.add("model_memory_space", result)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        return read_memref(op.operands()[0].type)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.memory.named(op.operands()[0]))


@model("bufferization.to_buffer")
class ToBuffer(OpModel):
    """Is the tensor's buffer, cast or copied to the layout that it asks for."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        use = op.uses[0]
        facts.add("op_boundary", op)
        facts.add("model_exposes", use)
        facts.reads(use)
        # MLIR defines to_buffer(to_tensor(x)) to be x.
        is_pair = use.value.op is not None and use.value.op.name == "bufferization.to_tensor"
        if op.attribute("read_only") is None and not is_pair:
            facts.updates(use)
        if read_memref(op.handle.result.type) is None:
            facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        use, type = op.uses[0], read_memref(op.handle.result.type)
        assert type is not None
        if use.value.id not in rewriter.decisions.value_opaque:
            rewriter.replace(op, rewriter.converted(use, type).handle)
