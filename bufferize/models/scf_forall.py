"""`scf.forall` and the ops in its terminator."""

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.builder import Index, move_regions, segment_sizes
from bufferize.ir.nodes import Op, Use
from bufferize.ir.types import DYNAMIC
from bufferize.ir.window import Window
from bufferize.models.tensor_views import inserted_window


def _has_one_thread(op: Op) -> bool:
    bounds = [op.integers(name) for name in ("staticLowerBound", "staticUpperBound", "staticStep")]
    return all(
        DYNAMIC not in (low, high, step) and high - low <= step
        for low, high, step in zip(*bounds, strict=True)
    )


@model("scf.forall")
class Forall(OpModel):
    """Its threads write into the buffers of the shared outputs, so it has no results on memrefs."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        if _has_one_thread(op):
            facts.add("model_runs_once", op)
        for use, shared, result in zip(
            op.uses, op.regions[0].blocks[0].arguments, op.results, strict=True
        ):
            facts.updates(use, shared, result)
            facts.add("model_shared", shared)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if not op.uses:
            return
        buffers = [rewriter.buffer(use) for use in op.uses]
        body = op.regions[0].blocks[0]
        for shared, buffer in zip(body.arguments, buffers, strict=True):
            rewriter.define(shared, rewriter.snapshot(shared, buffer))
        rewriter.replace(op, *buffers)
        *bounds, _ = op.segments()
        attributes = op.attributes() | {"operandSegmentSizes": segment_sizes(*map(len, bounds), 0)}
        operands = [bound for group in bounds for bound in group]
        move_regions(op.handle, rewriter.build.create(op.name, operands, [], attributes, regions=1))
        rewriter.erase_arguments(body)


@model("scf.forall.in_parallel")
class InParallel(OpModel):
    """Holds the inserts of one thread, which are emitted in front of it."""

    sealed = True

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_runs_once", op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        """The op stays, and ends up empty."""


@model("tensor.parallel_insert_slice")
class ParallelInsertSlice(OpModel):
    """Copies a thread's result into its window of a shared output, unless it is there already."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        source, shared = op.uses
        facts.add("op_part_of", op, op.parent.parent)
        if shared.value.op is not None or shared.value.block is not op.parent.block:
            facts.refuse(op)
            return
        facts.moves(source, shared)
        facts.writes(shared)
        facts.add("model_contributes", shared)
        facts.window(shared, Window.of(op))
        facts.places(source, Window.of(op), shared.value)

    def window(self, source: Use, types: BufferTypes) -> Window[Index] | None:
        return inserted_window(source.op, source.op.uses[1].id in types.windowed)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, shared = op.uses
        result = op.parent.parent.results[shared.value.block.arguments.index(shared.value)]
        rewriter.move(source, rewriter.holder(result), self.window(source, rewriter.types))
        rewriter.erase(op)
