"""Steps that use linalg's named ops."""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from support.programs.builder import Builder
from support.programs.elements import digest
from support.programs.ir import I64, U64, Value, join, params, tabulate, tensor, typed
from support.programs.kinds import kind
from support.programs.structured import update

BINARY = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


def _operands(ins: Sequence[Value], out: Value) -> str:
    return f"ins({typed(ins)}) outs({typed([out])})"


def copy(b: Builder, source: Value, out: Value) -> Value:
    text = f"linalg.copy {_operands([source], out)} -> {out.type}"
    return b.emit(out.type, text, [source, out], lambda a, _: a)


def binary(b: Builder, x: Value, y: Value, out: Value) -> Value:
    name = b.rng.choice(["add", "add", "sub", "sub", "mul"])
    op = f"elementwise kind=#linalg.elementwise_kind<{name}>" if b.chance(0.3) else name
    text = f"linalg.{op} {_operands([x, y], out)} -> {out.type}"
    return b.emit(out.type, text, [x, y, out], lambda p, q, _: BINARY[name](p, q))


def matmul(b: Builder, out: Value) -> Value:
    m, n = out.shape
    x = b.pick(lambda s: len(s) == 2 and s[0] == m, (m, 4))
    y = b.shaped((x.shape[1], n))
    text = f"linalg.matmul {_operands([x, y], out)} -> {out.type}"
    return b.emit(out.type, text, [x, y, out], lambda p, q, r: r + p @ q)


def transpose(b: Builder, t: Value, out: Value) -> Value:
    text = f"linalg.transpose {_operands([t], out)} permutation = [1, 0]"
    return b.emit(out.type, text, [t, out], lambda a, _: a.T)


@kind("copy", 2)
def step_copy(b: Builder) -> None:
    source = b.pick()
    copy(b, source, b.destination(source.shape))


@kind("elementwise", 2)
def step_elementwise(b: Builder) -> None:
    x = b.pick()
    binary(b, x, b.shaped(x.shape), b.destination(x.shape))


@kind("matmul", 1.5)
def step_matmul(b: Builder) -> None:
    matmul(b, b.matrix())


@kind("transpose", 3)
def step_transpose(b: Builder) -> None:
    """Transpose any tensor, a constant or a function's argument, and perhaps write either side."""
    t, way = b.matrix(), b.rng.randrange(4)
    arguments = [v for v in b.tensors() if v in b.region.args and len(v.shape) == 2]
    if way == 0:
        t = b.dense(tensor(t.shape), b.data(t.shape))
    elif way == 1 and arguments:
        t = b.rng.choice(arguments)
    t, shape = b.static(t), t.shape[::-1]
    result = transpose(b, t, b.empty(shape) if b.chance(0.6) else b.of(tensor(shape)))
    if b.chance(0.4):
        update(b, b.rng.choice([t, result]))


@kind("transpose_self")
def step_transpose_self(b: Builder) -> None:
    t = b.static(b.pick(lambda s: len(s) == 2 and s[0] == s[1], (4, 4)))
    transpose(b, t, t)


@kind("broadcast")
def step_broadcast(b: Builder) -> None:
    shape, added = b.matrix().shape, b.rng.randrange(2)
    source, out = b.of(tensor([shape[1 - added]])), b.static(b.destination(shape))
    text = f"linalg.broadcast {_operands([source], out)} dimensions = [{added}]"
    b.emit(
        out.type, text, [source, out], lambda a, _: np.broadcast_to(np.expand_dims(a, added), shape)
    )


@kind("reduce")
def step_reduce(b: Builder) -> None:
    t = b.static(b.pick())
    dim = b.rng.randrange(len(t.shape))
    to = tensor(n for d, n in enumerate(t.shape) if d != dim)
    out = b.of(to) if to.shape else b.from_elements(to, [b.scalar()])
    text = f"linalg.reduce {{ arith.addi }} {_operands([t], out)} dimensions = [{dim}]"
    total = b.emit(to, text, [t, out], lambda a, init: np.asarray(init + a.sum(dim, dtype=U64)))
    if not to.shape:
        b.mix(b.extract(total), b.extract(out) if b.chance(0.5) else b.scalar())


@kind("map")
def step_map(b: Builder) -> None:
    shape = b.pick().shape
    ins = [b.of(tensor(shape)) for _ in range(b.rng.randint(1, 2))]
    out = b.static(b.destination(shape))

    def element(*xs: Value) -> list[Value]:
        b.hide(xs[-1])
        return [reduce(b.mix, xs[:-1], b.scalar())]

    def run(*given: Any) -> Any:
        *arrays, _, f = given
        return tabulate(shape, lambda *at: f(*(a[at] for a in arrays), None)[0])

    body = b.build([I64] * (len(ins) + 1), "linalg.yield", element)
    text = f"linalg.map {_operands(ins, out)} ({params(body.args)}) {{\nBODY\n}}"
    b.emit(out.type, text, [*ins, out], run, body)


class Packing:
    """A random tiling of some dimensions of a shape, with the outer dimensions in some order."""

    def __init__(self, b: Builder, shape: tuple[int, ...], padded: bool) -> None:
        rank = len(shape)
        self.plain = shape
        self.dims = b.rng.sample(range(rank), b.rng.randint(1, rank))
        self.order = b.rng.sample(range(rank), rank)
        self.tiles = {
            d: b.rng.choice([s for s in (1, 2, 3, 4) if padded or shape[d] % s == 0])
            for d in self.dims
        }
        outer = [math.ceil(shape[d] / self.tiles.get(d, 1)) for d in self.order]
        self.packed = (*outer, *self.tiles.values())
        self.text = (
            f"outer_dims_perm = {self.order} inner_dims_pos = {self.dims} "
            f"inner_tiles = [{join(self.tiles.values())}]"
        )

    def position(self, at: tuple[int, ...]) -> tuple[int, ...]:
        """Where the element `at` of the plain tensor lies in the packed one."""
        outer = (at[d] // self.tiles.get(d, 1) for d in self.order)
        return (*outer, *(at[d] % size for d, size in self.tiles.items()))

    def pack(self, array: Any, padding: Any = 0) -> Any:
        result = np.full(self.packed, padding, U64)
        for at in np.ndindex(self.plain):
            result[self.position(at)] = array[at]
        return result

    def unpack(self, array: Any) -> Any:
        return tabulate(self.plain, lambda *at: array[self.position(at)])


def _pack_and_unpack(b: Builder, padded: bool) -> None:
    t = b.static(b.pick(lambda s: math.prod(s) <= 32))
    packing = Packing(b, t.shape, padded)
    out = b.static(b.destination(packing.packed))
    padding = [b.scalar()] if padded else []
    clause = f"padding_value({typed(padding)}) " if padded else ""
    text = f"linalg.pack {t} {clause}{packing.text} into {out} : {t.type} -> {out.type}"
    packed = b.emit(out.type, text, [t, out, *padding], lambda a, _, *x: packing.pack(a, *x))
    b.perhaps_step()
    if b.chance(0.5):
        packed = update(b, packed)
    if b.chance(0.5):
        digest(b, b.scalar(), packed)
    out = b.static(b.destination(t.shape))
    text = f"linalg.unpack {packed} {packing.text} into {out} : {packed.type} -> {out.type}"
    b.emit(out.type, text, [packed, out], lambda a, _: packing.unpack(a))


@kind("pack", 0.7)
def step_pack(b: Builder) -> None:
    _pack_and_unpack(b, padded=False)


@kind("pack_padded", 0.7)
def step_pack_padded(b: Builder) -> None:
    _pack_and_unpack(b, padded=True)
