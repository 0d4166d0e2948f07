"""Structured control flow that keeps its form on memrefs: `scf`, `affine` and `shape.assuming`."""

from collections import Counter
from collections.abc import Sequence

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import MODELS, OpFacts, model
from bufferize.ir.bindings import ir
from bufferize.ir.control import transfers
from bufferize.ir.nodes import Op, Value, constant_integer
from bufferize.ir.types import MemRef
from bufferize.ir.window import Window

_CLAMPS = ("arith.maxsi", "arith.minsi")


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
            for counter in self._counters(body.handle.arguments[0], low, high):
                facts.add("model_induction", op, facts.position(counter), step)
        if not op.uses:
            return
        facts.forwards(op.uses, body.arguments)
        slots = zip(op.uses, body.arguments, body.ops[-1].uses, op.results, strict=True)
        for init, argument, yielded, result in slots:
            facts.add("model_loop_slot", op, init, argument, yielded, result)
            insert = yielded.value.op
            if insert and insert.name == "tensor.insert_slice" and self._covers(op, insert):
                facts.add("model_covers", insert.uses[1], op)
            if low is not None and high is not None and 0 <= low < high:
                facts.add("model_aliases", init, result, 1)
            else:
                facts.forwards([init], [result])

    @staticmethod
    def _counters(counter: ir.Value, low: int | None, high: int | None) -> list[ir.Value]:
        """Return the counter. If it is small, add its casts to `index`, and idle clamps."""
        if low is None or high is None or not 0 <= low <= high < 2**30:
            return [counter]
        equal = [counter]
        for value in equal:
            for user in dict.fromkeys(use.owner.operation for use in value.uses):
                is_index = len(user.results) == 1 and str(user.result.type) == "index"
                bound = constant_integer(user.operands[-1]) if user.name in _CLAMPS else None
                is_spared = bound is not None and (
                    bound <= low if "max" in user.name else bound >= high - 1
                )
                if is_index and (user.name == "arith.index_cast" or is_spared):
                    equal.append(user.result)
        return equal

    def _covers(self, op: Op, insert: Op) -> bool:
        """Say whether the windows of `insert` in all iterations make up its whole destination."""
        low, high, step = self._bounds(op)
        counters = self._counters(op.regions[0].blocks[0].handle.arguments[0], low, high)
        steps = zip(*Window.of(insert).folded(), insert.results[0].shape, strict=True)
        moving = [
            each
            for each in steps
            if not all(isinstance(n, int) for n in each) or each != (0, each[3], 1, each[3])
        ]
        if len(moving) != 1 or low != 0 or not step or high is None or high % step:
            return False
        offset, *numbers = moving[0]
        is_static = all(isinstance(n, int) for n in numbers) and numbers == [step, 1, high]
        return is_static and not isinstance(offset, int) and offset in counters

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
            rewriter.forward(use, result)
            rewriter.retype(result)


@model("scf.while")
class While(_Retyped):
    """Carries buffers between its two regions, which may take different ones."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_sequential", op)
        before, after = (region.blocks[0] for region in op.regions)
        facts.forwards(op.uses, before.arguments)
        uses = (
            before.ops[-1].uses
            if op.uses and before.ops and before.ops[-1].id == before.last
            else []
        )
        passed = Counter(use.value for use in uses)
        for use in uses:
            if use.value.op is None and use.value.block is before and passed[use.value] == 1:
                index, number = use.index - 1, use.value.index
                slot = op.use(number), after.argument(index), after.ops[-1].use(number)
                facts.add("model_loop_slot", op, *slot, op.result(index))


@model("scf.yield", "scf.condition", "affine.yield", "shape.assuming_yield")
class Yield(OpModel):
    """Hands buffers to the parent's results, or to the start of a region."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("op_part_of", op, op.parent)
        if isinstance(MODELS.get(op.parent.name), _Retyped):
            for way in transfers(op):
                facts.forwards(op.uses, way.values)
        else:
            facts.refuse(op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        for use, value in transfers(op)[0].pairs(op):
            rewriter.forward(use, value)
