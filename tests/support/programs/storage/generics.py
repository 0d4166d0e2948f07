"""A linalg.generic that mixes the hash, its inputs and its position."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from support.programs.ir import U64, Shape, join, typed
from support.programs.storage.builder import Builder
from support.programs.storage.indices import constant, stir
from support.programs.storage.values import Value, affine_map, resize, type_list


def generic(
    b: Builder, ins: Sequence[Value], outs: Sequence[Value], adds: bool = False
) -> list[Value]:
    """A linalg.generic over the first of `outs`. Those of lower rank are reductions."""
    loops = outs[0].type.shape
    rank, first = len(loops), list(range(len(loops)))

    def access(shape: Shape) -> list[int]:
        if shape == loops and b.chance(0.75):
            return first
        return [b.rng.choice([d for d in first if loops[d] == n]) for n in shape]

    maps = [access(v.type.shape) for v in ins] + [first[: v.type.rank] for v in outs]
    sums = [adds or v.type.rank < rank for v in outs]
    stir(b)
    peeked = [b.take(b.tensors())] if b.tensors() and b.chance(0.06) else []
    at = [b.rng.randrange(n) for t in peeked for n in t.type.shape]
    body = ["%k = arith.constant 37 : i64", resize("%x0", b.hash, 64, 64)]
    terms = [resize(f"%t{k}", f"%e{k}", v.type.bits, 64) for k, v in enumerate(ins)]
    for d in first:
        cast = f"%t{len(terms)} = arith.index_cast %i{d} : index to i64"
        terms += [f"%i{d} = linalg.index {d} : index\n{cast}"]
    for t in peeked:
        load = f"%p = tensor.extract {t}[{join([constant(b, i) for i in at])}] : {t.type}"
        terms += [f"{load}\n{resize(f'%t{len(terms)}', '%p', t.type.bits, 64)}"]
    for k, term in enumerate(terms):
        body += [
            term,
            f"%m{k} = arith.muli %x{k}, %k : i64",
            f"%x{k + 1} = arith.addi %m{k}, %t{k} : i64",
        ]
    for k, out in enumerate(outs):
        body += [resize(f"%o{k}", f"%x{len(terms)}", 64, out.type.bits)]
        other = f"addi %o{k}, %e{len(ins) + k}" if sums[k] else f"ori %o{k}, %o{k}"
        body += [f"%y{k} = arith.{other} : {out.type.element}"]
    results = join(f"%y{k}" for k in range(len(outs)))
    body += [f"linalg.yield {results} : {join(v.type.element for v in outs)}"]
    kept = min(v.type.rank for v in outs)
    iterators = join('"parallel"' if d < kept else '"reduction"' for d in first)
    arguments = join(f"%e{k}: {v.type.element}" for k, v in enumerate([*ins, *outs]))
    text = (
        f"linalg.generic {{indexing_maps = [{join(affine_map(rank, m) for m in maps)}], "
        f"iterator_types = [{iterators}]}} {f'ins({typed(ins)}) ' if ins else ''}"
        f"outs({typed(outs)}) {{\n^bb0({arguments}):\n"
        + "\n".join(body)
        + f"\n}} -> ({type_list(outs)})"
    )

    def run(start: int, *arrays: Any) -> list[Any]:
        grid, x = np.indices(loops), np.full(loops, start, U64)
        parts = [
            a[tuple(grid[d] for d in m)] for a, m in zip(arrays, maps[: len(ins)], strict=False)
        ]
        for part in [*parts, *grid.astype(U64), *(arrays[-1][tuple(at)] for _ in peeked)]:
            x = x * U64(37) + part
        olds = arrays[len(ins) :]
        return [
            v.type.cut(old + x.sum(tuple(first[v.type.rank :]), U64) if summed else x)
            for v, old, summed in zip(outs, olds, sums, strict=False)
        ]

    return b.emit_many([v.type for v in outs], text, [b.hash, *ins, *outs, *peeked], run, outs=outs)
