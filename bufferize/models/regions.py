"""Structured control flow that keeps its form on memrefs: `scf`, `affine` and `shape.assuming`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bufferize.ir.nodes import Op, Use, Value, constant_integer
from bufferize.ir.types import (
    MemRef,
)
from bufferize.models.base import MODELS, OpModel, model
from bufferize.models.facts import OpFacts

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.rewriter import Rewriter


class _Retyped(OpModel):
    """An op whose tensor operands, results and block arguments just change their types."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        arguments = op.regions[0].blocks[0].arguments if op.uses else []
        for use, argument in zip(op.uses, arguments, strict=True):
            rewriter.forward(use, argument)
        for result in op.results:
            rewriter.retype(result)


@model(
    "builtin.module",
    "scf.if",
    "scf.index_switch",
    "scf.execute_region",
    "affine.if",
    "shape.assuming",
)
class RunsOnce(_Retyped):
    """Runs at most one region, and returns what that yields."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_runs_once", op)


@model("scf.for", "affine.for")
class For(_Retyped):
    """Carries buffers from one iteration to the next. The body may yield any buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_sequential", op)
        body = op.regions[0].blocks[0]
        low, high, step = self._bounds(op)
        if step is not None and 0 < step < 2**30:
            facts.add("model_induction", op, facts.position(body.handle.arguments[0]), step)
        if not op.uses:
            return
        facts.forwards(op.uses, body.arguments)
        slots = zip(op.uses, body.arguments, body.ops[-1].uses, op.results, strict=True)
        for init, argument, yielded, result in slots:
            facts.add("model_loop_slot", op, init, argument, yielded, result)
            if low is not None and high is not None and 0 <= low < high:
                facts.add("model_aliases", init, result, 1)
            else:
                facts.forwards([init], [result])

    @staticmethod
    def _bounds(op: Op) -> Sequence[int | None]:
        if op.name == "scf.for":
            return [constant_integer(bound) for bound in op.operands(0, 3)]
        return [None, None, op.attribute("step").value]

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        if value.op is None:
            return types.inherited(value)
        return types.known(op.regions[0].blocks[0].argument(value.index + 1))

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        for use, result in zip(op.uses, op.results, strict=True):
            rewriter.arrives(result, rewriter.forward(use, result))
            rewriter.retype(result)


@model("scf.while")
class While(_Retyped):
    """Carries buffers between its two regions, which may take different ones."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_sequential", op)
        before, after = (region.blocks[0] for region in op.regions)
        facts.forwards(op.uses, before.arguments)
        for init, argument in zip(op.uses, before.arguments, strict=True):
            # The body can rotate a buffer that the test only looks at and passes on.
            others = [use for use in argument.uses if not _only_looks(use)]
            if len(others) == 1 and others[0].op.id == before.last:
                index, yielded = others[0].index - 1, after.ops[-1].use(init.index)
                slot = (init, after.argument(index), yielded, op.result(index))
                facts.add("model_loop_slot", op, *slot)


def _only_looks(use: Use) -> bool:
    """Say whether `use` is a plain read, from which no other name for the buffer comes."""
    if use.op.name in ("linalg.generic", "linalg.reduce", "linalg.dot"):
        return use.index < len(use.op.handle.operands) - len(use.op.results)
    return use.op.name in ("tensor.extract", "tensor.dim", "vector.transfer_read")


@model("scf.yield", "scf.condition", "affine.yield", "shape.assuming_yield")
class Yield(OpModel):
    """Hands buffers to the parent's results, or to the start of a region."""

    @staticmethod
    def _targets(op: Op) -> list[list[Value]]:
        parent = op.parent
        entries = [region.blocks[0].arguments for region in parent.regions]
        if parent.name == "scf.while":
            return [entries[1], parent.results] if op.name == "scf.condition" else [entries[0]]
        return [parent.results, entries[0]] if parent.name.endswith(".for") else [parent.results]

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("op_part_of", op, op.parent)
        if isinstance(MODELS.get(op.parent.name), _Retyped):
            for values in self._targets(op):
                facts.forwards(op.uses, values)
        else:
            facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        targets = self._targets(op)
        for k, use in enumerate(op.uses):
            buffer = rewriter.forward(use, targets[0][k])
            unchanged = len(targets) == 2 and buffer.place == rewriter.holder(targets[1][k]).place
            if op.parent.name != "scf.while" and not unchanged:
                rewriter.arrives(targets[0][k], buffer)
