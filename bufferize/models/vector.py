"""The `vector` dialect."""

from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.attributes import element_type, read_access, splat_value, vector_shape
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Index
from bufferize.ir.nodes import Op, Use, defining_op
from bufferize.ir.window import Window


def _is_masked(op: Op) -> bool:
    return bool(op.segments()[-1]) or op.parent.name == "vector.mask"


def _footprint(op: Op, base: Use, at: list[ir.Value], vector: ir.Value) -> Window[Index] | None:
    """Return the window that a transfer covers, if it is a plain box. It may jut out."""
    shape, access = vector_shape(vector.type), read_access(op.attribute("permutation_map").value)
    if shape is None or base.value.type.element.startswith("vector"):
        return None
    sizes = [1] * len(at)
    for dim, size in zip(access.dims, shape, strict=True):
        if dim is not None:
            sizes[dim] = size
    return Window.dense(at, sizes)


def _splat(vector: ir.Value) -> ir.Value | ir.Attribute | None:
    """Return the scalar, or the attribute, that all elements of `vector` are."""
    op = defining_op(vector)
    if op is not None and op.name == "arith.constant":
        return splat_value(op.attributes["value"])
    if op is None or op.name != "vector.broadcast":
        return None
    return op.operands[0] if op.operands[0].type == element_type(vector) else None


class _OnBuffer(OpModel):
    """An op that takes a memref in place of its tensor, and has no result for it."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        buffer = rewriter.buffer(op.uses[0])
        rewriter.build.before(op.handle)
        if op.results:
            rewriter.recreate(op)
            rewriter.replace(op, buffer)
        else:
            op.handle.operands[op.uses[0].index] = buffer.handle


@model("vector.transfer_read")
class TransferRead(_OnBuffer):
    """Reads a window of its source."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(op.uses[0])
        if window := _footprint(op, op.uses[0], op.segments()[1], op.handle.result):
            facts.window(op.uses[0], window)


@model("vector.transfer_write")
class TransferWrite(_OnBuffer):
    """Writes a window of its destination. A mask, or a vector that is too small, keeps the rest."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        base = op.uses[0]
        (vector,), _, at, _ = op.segments()
        window = _footprint(op, base, at, vector)
        if window is None or _is_masked(op):
            facts.updates(base, op.results[0])
            if window:
                facts.window(base, window)
            return
        # Elements beyond the tensor's end are not written, and do not count.
        offsets, sizes, _ = window = window.folded()
        sizes = tuple(
            min(size, bound)
            if isinstance(start, int) and isinstance(size, int) and start == 0 and bound is not None
            else size
            for start, size, bound in zip(offsets, sizes, base.value.shape, strict=True)
        )
        facts.overwrites(base, op.results[0], window := window._replace(sizes=sizes))
        if facts.is_all(window, base.value) and (scalar := _splat(vector)) is not None:
            facts.uniform(op.results[0], scalar if isinstance(scalar, ir.Value) else None)

    def scalar(self, op: Op, rewriter: Rewriter) -> ir.Value:
        scalar = _splat(op.operands()[0])
        assert scalar is not None
        if isinstance(scalar, ir.Value):
            return scalar
        return rewriter.build.value(
            "arith.constant", [], op.results[0].type.element, {"value": scalar}
        )


@model("vector.gather", "vector.scatter")
class Indexed(_OnBuffer):
    """Reads or updates scattered elements, lane by lane if a row may not be contiguous."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.contiguous(op.uses[0])
        if op.results:
            facts.updates(op.uses[0], op.results[0])
        else:
            facts.reads(op.uses[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        _, *at, indices, mask, vector = op.operands()
        layout, lanes = rewriter.buffer(op.uses[0]).type.strided, vector_shape(vector.type)
        is_dense = layout is not None and layout.strides[-1:] == (1,)
        if is_dense or lanes is None or len(lanes) != 1 or op.parent.name == "vector.mask":
            super().rewrite(op, rewriter)
            return
        # MLIR lowers these ops only for an innermost stride of 1.
        build, memory, buffer = rewriter.build, rewriter.memory, rewriter.buffer(op.uses[0])
        for lane in range(lanes[0]):
            position = {"static_position": f"array<i64: {lane}>"}
            index, enabled, element = (
                build.value("vector.extract", [v], element_type(v), position)
                for v in (indices, mask, vector)
            )
            if str(index.type) != "index":
                index = build.value("arith.index_cast", [index], "index")
            target = [*at[:-1], build.add(at[-1], index)]
            if op.results:
                with memory.only_if([enabled]):
                    memory.store(element, buffer, target)
            else:
                element = memory.load_if(enabled, buffer, target, element)
                vector = build.value("vector.insert", [element, vector], vector.type, position)
        rewriter.replace(op, buffer if op.results else vector)


@model("vector.mask")
class Mask(OpModel):
    """Keeps masking its one op. What that op needs is emitted in front of the mask."""

    sealed = True

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_runs_once", op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """The terminator replaces the op, once the masked op has a buffer."""


@model("vector.yield")
class MaskYield(OpModel):
    """Hands the masked op's buffer to the result of `vector.mask`."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        if op.parent.name == "vector.mask" and len(op.uses) == len(op.operands()):
            facts.add("op_part_of", op, op.parent)
            for masked in op.block.ops[:-1]:
                facts.add("op_tied", masked, op.parent)
            for use, result in zip(op.uses, op.parent.results, strict=True):
                facts.ordered_view(use, result)
        else:
            facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        mask, build = op.parent, rewriter.build
        buffers = [rewriter.buffer(use) for use in op.uses]
        build.before(op.handle)
        build.create(op.name)
        rewriter.erase(op)
        build.before(mask.handle)
        rewriter.recreate(mask)
        rewriter.replace(mask, *buffers)
