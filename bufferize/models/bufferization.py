"""The `bufferization` dialect."""

from collections.abc import Sequence

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.emitter import Buffer
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.builder import mixed
from bufferize.ir.nodes import Op, Use, Value, is_argument_of
from bufferize.ir.shapes import Size, dims
from bufferize.ir.types import MemRef, read_memref


def _repeats(type: MemRef | None) -> bool:
    """Say whether a memref has a stride of 0, so that it holds one element several times."""
    if type is None or type.shape is None or type.layout is None or type.strided is None:
        return False
    return any(s == 0 and n != 1 for n, s in zip(type.shape, type.strided.strides, strict=True))


@model("bufferization.alloc_tensor")
class AllocTensor(OpModel):
    """Allocates a buffer, and copies its `copy` operand into it."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        result = op.results[0]
        facts.new(result)
        facts.add("model_fresh", result)
        facts.reads(*op.uses)
        if not op.uses:
            facts.undefined(result, op.segments()[0])
        for use in op.uses:
            facts.add("model_copied", use)
        if (space := op.attribute("memory_space")) is not None:
            facts.in_space(result, space)
        elif facts.options.use_encoding_for_memory_space:
            facts.in_space(result, result.tensor.encoding)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        if (space := op.attribute("memory_space")) is not None:
            return types.converter.in_space(value.tensor, space, op)
        if op.uses and not types.converter.options.use_encoding_for_memory_space:
            source = types.of_use(op.uses[0])
            return source and types.of_site(value.id, source.with_identity_layout())
        return types.inherited(value)

    def shape(self, op: Op) -> Sequence[Size] | None:
        if op.uses:
            return None if op.uses[0].value.type.shape is None else dims(op.uses[0].value)
        return mixed(op.results[0].shape, op.segments()[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        result = rewriter.allocate(op.results[0])
        for source in op.uses:
            rewriter.move(source, result)
        rewriter.replace(op, result)


@model("bufferization.dealloc_tensor")
class DeallocTensor(OpModel):
    """Frees the buffer, unless it is read-only, still needed, or left to `create-deallocs`."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.writes(op.uses[0])
        facts.add("model_frees", op.uses[0])
        facts.add("model_pinned", op.uses[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        use, decisions = op.uses[0], rewriter.decisions
        if use.id in decisions.in_place and use.id not in decisions.free_replaced:
            rewriter.memory.free(rewriter.buffer(use))
        rewriter.erase(op)


@model("bufferization.materialize_in_destination")
class Materialize(OpModel):
    """Copies the source into the destination's very buffer, unless it was built there."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        if op.results:
            facts.moves(*op.uses)
            facts.overwrites(op.uses[1], op.results[0])
            facts.add("model_pinned", op.uses[1])
            facts.places(op.uses[0], None, op.results[0])
            return
        facts.reads(op.uses[0])
        target = op.operands()[1]
        facts.add("model_exports", op.uses[0], facts.position(target))
        type, entry = read_memref(target.type), op.parent.regions[0].blocks[0]
        is_private = op.attribute("restrict") is not None and len(list(target.uses)) == 1
        if type is None or type.strided is None or _repeats(type):
            return
        layout = 0 if type.layout is None else 2 if type.strided.strides[-1:] == (1,) else 3
        is_unknown = type.strided.strides[-1:] == (None,)
        facts.add("model_target", op.uses[0], 2 if is_unknown else layout, type.space or "")
        if type.space is not None:
            facts.add("model_memory_space", 0)
        if is_private and op.parent.name == "func.func" and is_argument_of(target, entry):
            facts.add("model_delivers", op.uses[0])

    def target(self, source: Use, rewriter: Rewriter) -> Buffer:
        return rewriter.memory.whole(source.op.operands()[1])

    def target_type(self, source: Use, types: BufferTypes) -> MemRef:
        type = read_memref(source.op.operands()[1].type)
        assert type is not None
        return type

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if op.results:
            rewriter.move(op.uses[0], rewriter.buffer(op.uses[1]))
            rewriter.replace(op, rewriter.buffer(op.uses[1]))
        else:
            rewriter.move(op.uses[0], self.target(op.uses[0], rewriter))
            rewriter.erase(op)


@model("bufferization.to_tensor")
class ToTensor(OpModel):
    """Is the memref, written only if `restrict` and `writable`. Copied if a store would show."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        result, type = op.results[0], read_memref(op.operands()[0].type)
        facts.add("op_boundary", op)
        # With neither flag, it is what a partial run leaves, and stands for a plain value.
        flags = [op.attribute(name) is not None for name in ("restrict", "writable")]
        if any(flags):
            facts.add("model_named_buffer", result)
        facts.add("model_imports", result, facts.position(op.operands()[0]), int(flags[0]))
        if not all(flags) or _repeats(type):
            facts.read_only(result)
        if type is None:
            facts.refuse(op)
            return
        if type.space is not None or facts.options.use_encoding_for_memory_space:
            facts.in_space(result, type.space)
        if type.shape is not None and (type.layout is None or type.strided is None):
            facts.add("model_dense" if type.layout is None else "model_unstrided", result)

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        type = read_memref(op.operands()[0].type)
        is_copy = value.id in types.decisions.value_snapshot
        return type and (type.with_identity_layout() if is_copy else type)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        memref = rewriter.memory.whole(op.operands()[0])
        rewriter.replace(op, rewriter.snapshot(op.results[0], memref))


@model("bufferization.to_buffer")
class ToBuffer(OpModel):
    """Is the tensor's buffer, cast or copied to the layout that it asks for."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        use = op.uses[0]
        facts.add("op_boundary", op)
        facts.add("model_exposes", use)
        if op.attribute("read_only") is not None:
            facts.reads(use)
        else:
            facts.updates(use)
            source = use.value.op
            # MLIR folds to_buffer(to_tensor(x)) to x.
            if source and source.name == "bufferization.to_tensor" and not source.attributes():
                facts.add("model_folds", use)
        if read_memref(op.handle.result.type) is None:
            facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        use, type = op.uses[0], read_memref(op.handle.result.type)
        assert type is not None
        if use.value.id not in rewriter.decisions.value_opaque:
            rewriter.replace(op, rewriter.converted(use, type).handle)
