"""Ops of the `tensor` dialect that make a new tensor."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, product
from typing import TYPE_CHECKING

from bufferize.ir.attributes import (
    is_inside,
    payload,
    terminator,
)
from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Index, mixed
from bufferize.ir.nodes import Op, Use
from bufferize.ir.types import (
    Shape,
)
from bufferize.models.base import OpModel, model
from bufferize.models.facts import OpFacts
from bufferize.models.window import Window

if TYPE_CHECKING:
    from bufferize.emit.buffer_types import BufferTypes
    from bufferize.emit.rewriter import Rewriter


class _New(OpModel):
    """An op whose result is a new buffer, and whose last operands are its dynamic sizes."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.allocates(op.results[0])

    def sizes(self, op: Op, rewriter: Rewriter) -> list[Index]:
        shape, operands = op.results[0].type.shape, op.operands()
        return mixed(shape, operands[len(operands) - shape.count(None) :])


@model("tensor.empty")
class Empty(_New):
    """Only gives a shape. Its writers each allocate, unless something else needs a buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        facts.undefined(op.results[0], op.operands())

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.allocate(op.results[0], self.sizes(op, rewriter)))


@model("tensor.splat")
class Splat(_New):
    """Fills a new buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        super().describe(op, facts)
        facts.add("model_uniform", op.results[0])

    def scalar(self, op: Op, rewriter: Rewriter) -> Handle:
        return op.operands()[0]

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        result = rewriter.allocate(op.results[0], self.sizes(op, rewriter))
        rewriter.memory.fill(self.scalar(op, rewriter), result)
        rewriter.replace(op, result)


@model("tensor.from_elements")
class FromElements(_New):
    """Stores each element into a new buffer."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        shape = op.results[0].type.shape
        result = rewriter.allocate(op.results[0], list(shape))
        numbers = [rewriter.build.index(k) for k in range(max(shape, default=0))]
        for element, at in zip(op.operands(), product(*(numbers[:n] for n in shape)), strict=True):
            rewriter.memory.store(element, result, at)
        rewriter.replace(op, result)


@model("tensor.generate")
class Generate(_New):
    """Runs the body for each element of a new buffer, as a `linalg.generic`."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        result = rewriter.allocate(op.results[0], self.sizes(op, rewriter))
        rewriter.memory.generate(op.handle, result)
        rewriter.replace(op, result)


def _is_static(op: Op) -> bool:
    return all(None not in v.type.shape for v in (*op.results, *(use.value for use in op.uses)))


def _has_elements(use: Use) -> bool:
    """Say whether an operand needs a window. MLIR refuses an empty one at a buffer's end."""
    return 0 not in use.value.type.shape


@model("tensor.concat")
class Concat(OpModel):
    """Copies each part into a new buffer, unless it was built there."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(*op.uses)
        facts.allocates(op.results[0])
        if _is_static(op):
            for use in filter(_has_elements, op.uses):
                facts.add("model_embeds", use, op.results[0])

    def window(self, op: Op, source: Use, types: BufferTypes) -> Window:
        dim, shape = op.attribute("dim").value, source.value.type.shape
        if op not in types.memo:
            types.memo[op] = [0, *accumulate(use.value.type.shape[dim] for use in op.uses)]
        start = types.memo[op][source.index]
        return Window.dense([start if k == dim else 0 for k in range(len(shape))], shape)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        dim = op.attribute("dim").value
        parts = [rewriter.sizes(use.value) for use in op.uses]
        *starts, total = accumulate((part[dim] for part in parts), rewriter.build.add, initial=0)
        result = rewriter.allocate(op.results[0], [*parts[0][:dim], total, *parts[0][dim + 1 :]])
        for use, sizes, start in zip(op.uses, parts, starts, strict=True):
            offsets = [start if k == dim else 0 for k in range(len(sizes))]
            is_past_end = isinstance(start, int) and start == op.results[0].type.shape[dim]
            if _has_elements(use) and not is_past_end:
                rewriter.move(use, result, Window.dense(offsets, sizes))
        rewriter.replace(op, result)


@model("tensor.pad")
class Pad(OpModel):
    """Fills a new buffer and copies the source in. If it was built there, fills only the border."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(op.uses[0])
        facts.allocates(op.results[0])
        is_fixed = _is_static(op) and len(op.operands()) == 1
        if is_fixed and _has_elements(op.uses[0]) and self._is_constant(op):
            facts.add("model_embeds", op.uses[0], op.results[0])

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

    def window(self, op: Op, source: Use, types: BufferTypes) -> Window:
        return Window.dense(op.integers("static_low"), source.value.type.shape)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, add, memory = op.uses[0], rewriter.build.add, rewriter.memory
        _, lows, highs = op.segments()
        low, high = mixed(op.integers("static_low"), lows), mixed(op.integers("static_high"), highs)
        inner = Window.dense(low, rewriter.sizes(source.value))
        sizes = [add(add(a, n), b) for a, n, b in zip(low, inner.sizes, high, strict=True)]
        result = rewriter.allocate(op.results[0], sizes)
        if not self._is_constant(op):
            memory.generate(op.handle, result)
        else:
            body = payload(op)
            element = terminator(body).operands[0]
            if is_inside(element, body):
                body.operations[0].move_before(op.handle)
                rewriter.build.before(op.handle)
            if source.id in rewriter.decisions.placed_sources:
                for border in _borders(inner, result.type.shape or ()):
                    memory.fill(element, memory.subview(result, border, border.sizes))
            else:
                memory.fill(element, result)
        if _has_elements(source):
            rewriter.move(source, result, inner)
        rewriter.replace(op, result)


def _borders(inner: Window, shape: Shape) -> Iterator[Window]:
    """Yield disjoint windows that cover a static `shape` outside of the static window `inner`."""
    for dim, size in enumerate(shape):
        start, stop = inner.offsets[dim], inner.offsets[dim] + inner.sizes[dim]
        for offset, width in ((0, start), (stop, (size or 0) - stop)):
            if width:
                offsets = [*inner.offsets[:dim], offset, *[0] * len(shape[dim + 1 :])]
                yield Window.dense(offsets, [*inner.sizes[:dim], width, *shape[dim + 1 :]])
