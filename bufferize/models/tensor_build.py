"""Ops of the `tensor` dialect that make a new tensor."""

from collections.abc import Iterator, Sequence
from itertools import product

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.attributes import is_inside, payload, terminator
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Index, mixed
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.shapes import Formula, Size, dims, total
from bufferize.ir.types import MemRef
from bufferize.ir.window import Window
from bufferize.support.memo import table


class _New(OpModel):
    """An op whose result is a new buffer, and whose last operands are its dynamic sizes."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.new(op.results[0])

    def shape(self, op: Op) -> Sequence[Size]:
        shape, operands = op.results[0].shape, op.operands()
        return mixed(shape, operands[len(operands) - shape.count(None) :])


@model("tensor.empty")
class Empty(_New):
    """Only gives a shape. Its writers each allocate, unless something else needs a buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        facts.undefined(op.results[0], op.operands())

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.allocate(op.results[0]))


@model("tensor.splat")
class Splat(_New):
    """Fills a new buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        facts.uniform(op.results[0], op.operands()[0])

    def scalar(self, op: Op, rewriter: Rewriter) -> ir.Value:
        return op.operands()[0]

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        result = rewriter.allocate(op.results[0])
        rewriter.memory.fill(self.scalar(op, rewriter), result)
        rewriter.replace(op, result)


@model("tensor.from_elements")
class FromElements(_New):
    """Stores each element into a new buffer."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        shape = op.results[0].static_shape
        result = rewriter.allocate(op.results[0])
        numbers = [rewriter.build.index(k) for k in range(max(shape, default=0))]
        for element, at in zip(op.operands(), product(*(numbers[:n] for n in shape)), strict=True):
            rewriter.memory.store(element, result, at)
        rewriter.replace(op, result)


@model("tensor.generate")
class Generate(_New):
    """Runs the body for each element of a new buffer, as a `linalg.generic`."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        result = rewriter.allocate(op.results[0])
        rewriter.memory.generate(op.handle, result)
        rewriter.replace(op, result)


def _has_elements(use: Use) -> bool:
    """Say whether an operand needs a window. MLIR refuses an empty one at a buffer's end."""
    return 0 not in use.value.shape


class _Prefixes(dict[object, "_Prefixes"]):
    """A tree that grows where it is asked. `concat` takes the operands on the way to this node."""

    concat: Op | None = None

    def __missing__(self, key: object) -> "_Prefixes":
        return self.setdefault(key, _Prefixes())


class _Windows(dict[Op, dict[Use, Window[Size]]]):
    """The windows of each concat's operands."""


@model("tensor.concat")
class Concat(OpModel):
    """Copies each part into a new buffer, unless it was built there."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(*op.uses)
        facts.new(op.results[0])
        result, windows = op.results[0], self._windows(op)
        for use, window in windows.items():
            facts.add("model_embeds", use, result)
            facts.places(use, window, result)
            facts.rejoins(use, window)
        self._describe_prefix(op, facts)

    @staticmethod
    def _describe_prefix(op: Op, facts: OpFacts) -> None:
        """Earlier concats of the block are kept in a tree, with a level for each operand."""
        if any(None in use.value.shape or not _has_elements(use) for use in op.uses):
            return
        node = table(facts.memo, _Prefixes)[op.block, op.attribute("dim").value]
        earlier: Op | None = None
        for use in op.uses:
            node = node[use.value]
            earlier = node.concat or earlier
        if earlier is not None:
            for use in op.uses[: len(earlier.uses)]:
                facts.add("model_prefix", use, earlier.results[0], int(use.index == 0))
        if len(op.uses) > 1 and None not in op.results[0].shape:
            node.concat = op

    def shape(self, op: Op) -> Sequence[Size]:
        dim, sizes = op.attribute("dim").value, dims(op.uses[0].value)
        sizes[dim] = total(dims(use.value)[dim] for use in op.uses)
        return sizes

    @staticmethod
    def _windows(op: Op) -> dict[Use, Window[Size]]:
        """Return the window of each operand that may have elements."""
        dim, windows = op.attribute("dim").value, {}
        start: Size = 0
        for use in op.uses:
            sizes, whole = dims(op.uses[0].value), op.results[0].shape
            own = dims(use.value)
            sizes = [
                b if k == dim or isinstance(b, int) else a
                for k, (a, b) in enumerate(zip(sizes, own, strict=True))
            ]
            if _has_elements(use) and not (isinstance(start, int) and start == whole[dim]):
                windows[use] = Window.dense(
                    [start if k == dim else 0 for k in range(len(own))], sizes
                )
            start = total([*(start.parts if isinstance(start, Formula) else [start]), own[dim]])
        return windows

    def window(self, source: Use, types: BufferTypes) -> Window[Size] | None:
        known = table(types.memo, _Windows)
        if source.op not in known:
            known[source.op] = self._windows(source.op)
        window = known[source.op].get(source)
        if window and (prefix := types.operand(source)) is not source.value:
            return window._replace(sizes=tuple(dims(prefix)))
        return window

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        whole = types.decisions.concat_rejoins.get(value.id)
        return types.inherited(value) if whole is None else types.known(types.values[whole])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        if whole := rewriter.decisions.concat_rejoins.get(op.results[0].id):
            rewriter.replace(op, rewriter.holder(rewriter.types.values[whole]))
            return
        result = rewriter.allocate(op.results[0])
        for use in op.uses:
            rewriter.move(use, result, self.window(use, rewriter.types))
        rewriter.replace(op, result)


@model("tensor.pad")
class Pad(OpModel):
    """Fills a new buffer and copies the source in. If it was built there, fills only the border."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(op.uses[0])
        facts.new(op.results[0])
        source, result, window = op.uses[0], op.results[0], self._inner(op)
        if _has_elements(source):
            facts.add("model_embeds", source, result)
            facts.places(source, window, result)
            if not self._is_constant(op):
                facts.add("model_copied", source)

    @staticmethod
    def _widths(op: Op) -> tuple[list[Index], list[Index]]:
        _, lows, highs = op.segments()
        return mixed(op.integers("static_low"), lows), mixed(op.integers("static_high"), highs)

    def _inner(self, op: Op) -> Window[Size]:
        return Window.dense(self._widths(op)[0], dims(op.uses[0].value))

    def shape(self, op: Op) -> Sequence[Size]:
        return list(map(total, zip(*self._widths(op), dims(op.uses[0].value), strict=True)))

    @staticmethod
    def _is_constant(op: Op) -> bool:
        """Say whether the body only yields a value from outside, or one constant of its own."""
        body = payload(op)
        if is_inside(terminator(body).operands[0], body):
            first = body.operations[0].operation
            defines = (
                first.name == "arith.constant" and first.result == terminator(body).operands[0]
            )
            return defines and len(body.operations) == 2
        return len(body.operations) == 1

    def window(self, source: Use, types: BufferTypes) -> Window[Size]:
        return self._inner(source.op)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, memory, inner = op.uses[0], rewriter.memory, self._inner(op)
        result = rewriter.allocate(op.results[0])
        if not self._is_constant(op):
            memory.generate(op.handle, result)
        else:
            body = payload(op)
            element = terminator(body).operands[0]
            if is_inside(element, body):
                body.operations[0].move_before(op.handle)
                rewriter.build.before(op.handle)
            if source.id in rewriter.decisions.guest:
                for border in _borders(inner, self._widths(op)[1], dims(op.results[0])):
                    shape = tuple(n if isinstance(n, int) else None for n in border.sizes)
                    memory.fill(element, memory.subview(result, rewriter.computed(border), shape))
            else:
                memory.fill(element, result)
        rewriter.move(source, result, inner)
        rewriter.replace(op, result)


def _borders(
    inner: Window[Size], highs: Sequence[Index], shape: Sequence[Size]
) -> Iterator[Window[Size]]:
    """Yield disjoint windows that cover `shape` outside of `inner`."""
    for dim, (low, size, high) in enumerate(zip(inner.offsets, inner.sizes, highs, strict=True)):
        for offset, width in ((0, low), (total([low, size]), high)):
            if not isinstance(width, int) or width:
                offsets = [*inner.offsets[:dim], offset, *[0] * len(shape[dim + 1 :])]
                yield Window.dense(offsets, [*inner.sizes[:dim], width, *shape[dim + 1 :]])
