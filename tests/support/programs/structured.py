"""Steps that use linalg.generic, with any number of results and any affine accesses."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from support.programs.builder import Builder
from support.programs.ir import I64, U64, Shape, Value, join, typed, types, with_args
from support.programs.kinds import kind


class Subscript(NamedTuple):
    """`offset + scale * loop`."""

    loop: int
    scale: int = 1
    offset: int = 0

    def __str__(self) -> str:
        return f"{self.offset} + {self.scale} * d{self.loop}"


class Access(NamedTuple):
    """An operand and its indexing map."""

    value: Value
    subscripts: Sequence[Subscript]

    def at(self, point: Sequence[int]) -> tuple[int, ...]:
        return tuple(s.offset + s.scale * point[s.loop] for s in self.subscripts)


def identity(t: Value) -> Access:
    return Access(t, [Subscript(d) for d in range(len(t.shape))])


def emit_generic(
    b: Builder,
    loops: Shape,
    ins: Sequence[Access],
    outs: Sequence[Access],
    reduction: bool = False,
    accumulate: bool = False,
) -> list[Value]:
    """With `reduction`, the last loop sums. With `accumulate`, readable outputs are added to."""
    adds = [out.value.readable and (accumulate or reduction) for out in outs]

    def element(*xs: Value) -> list[Value]:
        old = [b.hide(x) for x in xs[len(ins) :]]
        results = []
        for before, add in zip(old, adds, strict=True):
            start = b.extract(b.pick()) if b.chance(0.1) else b.scalar()
            x = reduce(b.mix, xs[: len(ins)], start)
            # A partial sum may not feed another result, since the order of summation is open.
            results.append(b.hide(b.arith("addi", x, before)) if add else x)
        return results

    def run(*given: Any) -> list[Any]:
        *arrays, f = given
        results = [
            np.zeros(out.value.shape, U64) if init is None else init.copy()
            for out, init in zip(outs, arrays[len(ins) :], strict=True)
        ]
        operands = list(zip([*arrays[: len(ins)], *results], [*ins, *outs], strict=True))
        for point in np.ndindex(*loops):
            new = f(*(array[access.at(point)] for array, access in operands))
            for result, out, x in zip(results, outs, new, strict=True):
                result[out.at(point)] = x
        return results

    body = b.build([I64] * (len(ins) + len(outs)), "linalg.yield", element)
    dims = join(f"d{d}" for d in range(len(loops)))
    maps = join(f"affine_map<({dims}) -> ({join(a.subscripts)})>" for a in [*ins, *outs])
    iterators = join(['"parallel"'] * (len(loops) - reduction) + ['"reduction"'] * reduction)
    inputs, outputs = [a.value for a in ins], [a.value for a in outs]
    text = (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} "
        f"ins({typed(inputs)}) outs({typed(outputs)}) {with_args(body)} -> ({join(types(outputs))})"
    )
    return b.emit_many(types(outputs), text, [*inputs, *outputs], run, body)


def scrambled(b: Builder, t: Value, loops: Shape) -> Access:
    """An access to `t` that may be broadcast, transposed or reversed."""
    if t.shape == loops[: len(t.shape)] and b.chance(0.6):
        return identity(t)
    subscripts = []
    for n in t.shape:
        loop = b.rng.choice([d for d, size in enumerate(loops) if size == n])
        subscripts.append(Subscript(loop, -1, n - 1) if b.chance(0.3) else Subscript(loop))
    return Access(t, subscripts)


def _inputs(b: Builder, out: Value, loops: Shape, least: int) -> list[Access]:
    def operand() -> Value:
        if out.readable and b.chance(0.3):
            return out
        return b.pick(lambda s: set(s) <= set(loops), out.shape)

    return [scrambled(b, operand(), loops) for _ in range(b.rng.randint(least, 2))]


def generic(b: Builder, out: Value) -> Value:
    """Compute into `out` from random inputs, which may include `out`."""
    loops, ins = out.shape, []
    reduction = out.readable and b.chance(0.25)
    if reduction:
        summed = b.pick(lambda s: s[0] <= 8 and set(s[1:]) <= set(out.shape))
        loops = (*loops, summed.shape[0])
        rest = scrambled(b, summed, loops).subscripts[1:]
        ins.append(Access(summed, [Subscript(len(out.shape)), *rest]))
    ins += _inputs(b, out, loops, least=0 if reduction else 1)
    return emit_generic(b, loops, ins, [identity(out)], reduction, b.chance(0.5))[0]


def pointwise(b: Builder, ins: Sequence[Value], out: Value, accumulate: bool = False) -> Value:
    accesses = [identity(t) for t in ins]
    return emit_generic(b, out.shape, accesses, [identity(out)], accumulate=accumulate)[0]


def update(b: Builder, t: Value) -> Value:
    """Write to `t` in some way."""
    way = b.rng.randrange(5)
    if way == 0:
        return b.fill(t)
    return b.insert(t) if way <= 2 else generic(b, t)


@kind("generic", 6)
def step_generic(b: Builder) -> None:
    generic(b, b.destination(b.pick().shape))


@kind("generic_two_results", 2)
def step_two_results(b: Builder) -> None:
    """The two outputs may be one tensor, and the second may be written transposed."""
    shape = b.pick().shape
    first = b.destination(shape)
    if b.chance(0.3):
        second = Access(b.destination(shape[::-1]), identity(first).subscripts[::-1])
    else:
        second = identity(first if b.chance(0.3) else b.destination(shape))
    ins = _inputs(b, b.rng.choice([first, second.value]), shape, least=1)
    emit_generic(b, shape, ins, [identity(first), second], accumulate=b.chance(0.5))


@kind("generic_diagonal")
def step_diagonal(b: Builder) -> None:
    """Write only a diagonal or a row of the output. The rest must survive."""
    out = b.pick(lambda s: len(s) == 2 and s[0] == s[1], (4, 4))
    n = out.shape[0]
    rows = [Subscript(0), Subscript(0), Subscript(0, -1, n - 1), Subscript(0, 0, n // 2)]
    written = Access(out, [b.rng.choice(rows), Subscript(0)])
    emit_generic(b, (n,), _inputs(b, out, (n,), least=1), [written], accumulate=b.chance(0.3))
