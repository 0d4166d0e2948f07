"""A loop whose argument has another shape in each iteration.

Inside the loop the type is a plain string, so no other step chooses the values that have it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from support.programs.ir import U64, Shape, join, typed, updated
from support.programs.storage.builder import Builder, step
from support.programs.storage.indices import affine, constant, scalar
from support.programs.storage.loops import counted
from support.programs.storage.tensors import pick
from support.programs.storage.values import Run, Tensor, Value, affine_map


class _Changes:
    """Ops on tensors of any shape that have the rank and the elements of `type`."""

    def __init__(self, b: Builder, type: Tensor) -> None:
        self.b, self.type, self.rank = b, type, type.rank

    def emit(self, text: str, operands: Sequence[Value], run: Run, into: Value | None) -> Value:
        value = self.b.emit(str(self.type), text, operands, run, into)
        value.ties = frozenset([value.name])
        return value

    def dims(self, t: Value) -> list[Value]:
        def dim(d: int) -> Value:
            text = f"tensor.dim {t}, {constant(self.b, d)} : {self.type}"
            return self.b.emit("index", text, [t], lambda a: a.shape[d])

        return [dim(d) for d in range(self.rank)]

    def empty(self, sizes: Sequence[Value]) -> Value:
        text = f"tensor.empty({join(sizes)}) : {self.type}"
        return self.emit(text, sizes, lambda *_: None, None)

    def map(self, t: Value) -> Value:
        out = self.empty(self.dims(t)) if self.b.chance(0.7) else t
        x, element = scalar(self.b, self.type.bits), self.type.element
        maps = join([affine_map(self.rank, range(self.rank))] * 2)
        iterators = join(['"parallel"'] * self.rank)
        text = (
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} "
            f"ins({typed([t])}) outs({typed([out])}) {{\n^bb0(%e: {element}, %o: {element}):\n"
            f"%y = arith.addi %e, {x} : {element}\nlinalg.yield %y : {element}\n}} -> {self.type}"
        )
        return self.emit(text, [t, out, x], lambda a, _, e: self.type.cut(a + U64(e)), out)

    def insert(self, t: Value) -> Value:
        x, at = scalar(self.b, self.type.bits), [constant(self.b, 0)] * self.rank
        text = f"tensor.insert {x} into {t}[{join(at)}] : {self.type}"
        return self.emit(text, [x, t, *at], lambda e, a, *i: updated(a, i, e), t)

    def transpose(self, t: Value) -> Value:
        out, order = self.empty(self.dims(t)[::-1]), list(range(self.rank))[::-1]
        text = f"linalg.transpose ins({typed([t])}) outs({typed([out])}) permutation = {order}"
        return self.emit(text, [t, out], lambda a, _: a.T, out)

    def reshape(self, t: Value) -> Value:
        sizes, table = self.dims(t)[::-1], f"tensor<{self.rank}xindex>"
        text = f"tensor.from_elements {join(sizes)} : {table}"
        shape = self.b.emit(table, text, sizes, lambda *n: n)
        text = f"tensor.reshape {t}({shape}) : ({self.type}, {table}) -> {self.type}"
        return self.emit(text, [t, shape], lambda a, n: a.reshape(n), None)

    def pad(self, t: Value) -> Value:
        x, zeros = scalar(self.b, self.type.bits), [0] * (self.rank - 1)
        text = (
            f"tensor.pad {t} low[{join([1, *zeros])}] high[{join([0, *zeros])}] {{\n"
            f"^bb0({join(f'%i{d}: index' for d in range(self.rank))}):\n"
            f"tensor.yield {typed([x])}\n}} : {self.type} to {self.type}"
        )
        widths = [(1, 0), *[(0, 0)] * len(zeros)]
        return self.emit(text, [t, x], lambda a, e: np.pad(a, widths, constant_values=U64(e)), None)

    def rows(self, t: Value, start: int, count: Value) -> Value:
        sizes = [count, *self.dims(t)[1:]]
        offsets, strides = [start, *[0] * (self.rank - 1)], [1] * self.rank
        text = f"tensor.extract_slice {t}{offsets} [{join(sizes)}] {strides}"
        text += f" : {self.type} to {self.type}"
        return self.emit(text, [t, *sizes], lambda a, n, *_: a[start : start + n], None)

    def append(self, t: Value) -> Value:
        row = self.map(self.rows(t, 0, constant(self.b, 1)))
        text = f"tensor.concat dim(0) {t}, {row} : ({self.type}, {self.type}) -> {self.type}"
        return self.emit(text, [t, row], lambda *parts: np.concatenate(parts), None)

    def shrink(self, t: Value) -> Value:
        count = affine(self.b, self.dims(t)[0], 1, -1)
        self.b.retire(count)
        return self.rows(t, self.b.rng.randrange(2), count)


_SHAPE_AFTER: dict[str, Run] = {
    "map": lambda shape: shape,
    "insert": lambda shape: shape,
    "transpose": lambda shape: shape[::-1],
    "reshape": lambda shape: shape[::-1],
    "pad": lambda shape: (shape[0] + 1, *shape[1:]),
    "append": lambda shape: (shape[0] + 1, *shape[1:]),
    "shrink": lambda shape: (shape[0] - 1, *shape[1:]),
}


def _final_shape(shape: Shape, names: Sequence[str]) -> Shape | None:
    """Return the shape after these changes, or None if one of them leaves no elements."""
    for name in names:
        shape = _SHAPE_AFTER[name](shape)
        if not all(shape):
            return None
    return shape


@step("reshaping_loop", 2, nests=True)
def step_reshaping_loop(b: Builder) -> None:
    t, trips, final = pick(b), b.rng.randint(1, 3), None
    while final is None:
        names = b.rng.choices(list(_SHAPE_AFTER), k=b.rng.randint(1, 2))
        names += ["map"] * b.chance(0.6)
        final = _final_shape(t.type.shape, names * trips)
    type = t.type.dynamic()
    changes = _Changes(b, type)

    def body(_: Value, arg: Value) -> list[Value]:
        arg.ties = frozenset([arg.name])
        values: list[Any] = [arg]
        for name in names:
            values.append(getattr(changes, name)(values[-1]))
        b.steps(0, b.chance(0.2))
        if b.chance(0.3):
            b.digest_as(b.rng.choice(values), type)
        return values[-1:]

    start = changes.emit(f"tensor.cast {t} : {t.type} to {type}", [t], lambda a: a, None)
    result = counted(b, [start], constant(b, trips), 1, body)[0]
    result.type = Tensor(final, type.bits).dynamic()
