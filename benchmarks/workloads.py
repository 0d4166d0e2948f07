"""Families of generated modules, each of about N tensor ops."""

import math
from collections.abc import Callable, Iterator

SIZE = 256
T = f"tensor<{SIZE}xf32>"
TILE = "tensor<8xf32>"
Lines = Iterator[str]


def _open(results: str, name: str = "@work") -> Lines:
    yield f"func.func {name}(%t0: {T}, %f: f32, %i: index, %c: i1) -> ({results}) {{"
    yield "%c0 = arith.constant 0 : index"
    yield "%c1 = arith.constant 1 : index"


def _close(values: str, types: str) -> Lines:
    yield f"return {values} : {types}"
    yield "}"


def _index(k: int) -> str:
    return f"%i{k} = arith.constant {k % SIZE} : index"


def insert_chain(n: int) -> Lines:
    """Unrolled extract/insert pairs on one tensor. No copy is needed."""
    steps = max(1, n // 2)
    yield from _open(T)
    for k in range(steps):
        yield _index(k)
        yield f"%e{k} = tensor.extract %t{k}[%i{k}] : {T}"
        yield f"%m{k} = arith.mulf %e{k}, %f : f32"
        yield f"%t{k + 1} = tensor.insert %m{k} into %t{k}[%i{k}] : {T}"
    yield from _close(f"%t{steps}", T)


def slice_chain(n: int) -> Lines:
    """An unrolled tiled loop: extract_slice, update, insert_slice. No copy is needed."""
    steps = max(1, n // 3)
    yield from _open(T)
    for k in range(steps):
        at = f"[{8 * k % SIZE}] [8] [1]"
        yield f"%s{k} = tensor.extract_slice %t{k}{at} : {T} to {TILE}"
        yield f"%u{k} = linalg.exp ins(%s{k} : {TILE}) outs(%s{k} : {TILE}) -> {TILE}"
        yield f"%t{k + 1} = tensor.insert_slice %u{k} into %t{k}{at} : {TILE} into {T}"
    yield from _close(f"%t{steps}", T)


def shared_empty(n: int) -> Lines:
    """Residual blocks whose linalg ops all write into one tensor.empty."""
    steps = max(1, n // 3)
    outs = f"outs(%e : {T}) -> {T}"
    yield from _open(T)
    yield f"%e = tensor.empty() : {T}"
    for k in range(steps):
        yield f"%a{k} = linalg.exp ins(%t{k} : {T}) {outs}"
        yield f"%b{k} = linalg.tanh ins(%a{k} : {T}) {outs}"
        yield f"%t{k + 1} = linalg.add ins(%b{k}, %t{k} : {T}, {T}) {outs}"
    yield from _close(f"%t{steps}", T)


def fanout(n: int) -> Lines:
    """Many updates of the same tensor, all read at the end, so each needs its own buffer."""
    steps = max(1, n // 2)
    yield from _open("f32")
    for k in range(steps):
        yield _index(k)
        yield f"%v{k} = tensor.insert %f into %t0[%i{k}] : {T}"
    yield "%s0 = arith.constant 0.0 : f32"
    for k in range(steps):
        yield f"%e{k} = tensor.extract %v{k}[%i] : {T}"
        yield f"%s{k + 1} = arith.addf %s{k}, %e{k} : f32"
    yield from _close(f"%s{steps}", "f32")


def ladder(n: int) -> Lines:
    """The old value of each write is read after the next write, so every write must copy."""
    steps = max(1, n // 2)
    yield from _open(f"{T}, f32")
    yield "%e0 = arith.negf %f : f32"
    for k in range(steps):
        yield _index(k)
        yield f"%t{k + 1} = tensor.insert %e{k} into %t{k}[%i{k}] : {T}"
        yield f"%e{k + 1} = tensor.extract %t{max(k - 1, 0)}[%i] : {T}"
    yield from _close(f"%t{steps}, %e{steps}", f"{T}, f32")


def _loop(k: int, result: str, init: str) -> Lines:
    yield f"{result} = scf.for %j{k} = %c0 to %i step %c1 iter_args(%a{k} = {init}) -> ({T}) {{"
    yield f"%e{k} = tensor.extract %a{k}[%j{k}] : {T}"
    yield f"%m{k} = arith.mulf %e{k}, %f : f32"
    yield f"%u{k} = tensor.insert %m{k} into %a{k}[%j{k}] : {T}"


def loop_seq(n: int) -> Lines:
    """N/4 loops in sequence that carry one tensor. No copy is needed."""
    steps = max(1, n // 4)
    yield from _open(T)
    for k in range(steps):
        yield from _loop(k, f"%t{k + 1}", f"%t{k}")
        yield f"scf.yield %u{k} : {T} }}"
    yield from _close(f"%t{steps}", T)


def nested_loops(n: int) -> Lines:
    """One nest of depth sqrt(N) with about sqrt(N) ops per level. No copy is needed."""
    depth = max(1, math.isqrt(n))
    value = "%t0"
    yield from _open(T)
    for k in range(depth):
        yield from _loop(k, f"%r{k}", value)
        value = f"%u{k}"
        for m in range((depth - 4) // 2):
            yield f"%e{k}_{m} = tensor.extract {value}[%i] : {T}"
            yield f"%u{k}_{m} = tensor.insert %e{k}_{m} into {value}[%j{k}] : {T}"
            value = f"%u{k}_{m}"
    for k in reversed(range(depth)):
        yield f"scf.yield {value} : {T} }}"
        value = f"%r{k}"
    yield from _close(value, T)


def if_chain(n: int) -> Lines:
    """Conditional updates of one tensor. No copy is needed."""
    steps = max(1, n // 4)
    yield from _open(T)
    for k in range(steps):
        yield _index(k)
        yield f"%t{k + 1} = scf.if %c -> ({T}) {{"
        yield f"%u{k} = tensor.insert %f into %t{k}[%i{k}] : {T}"
        yield f"scf.yield %u{k} : {T} }} else {{ scf.yield %t{k} : {T} }}"
    yield from _close(f"%t{steps}", T)


def select_chain(n: int) -> Lines:
    """If-converted updates: each step selects between the new and the old version."""
    steps = max(1, n // 2)
    yield from _open(T)
    for k in range(steps):
        yield _index(k)
        yield f"%u{k} = tensor.insert %f into %t{k}[%i{k}] : {T}"
        yield f"%t{k + 1} = arith.select %c, %u{k}, %t{k} : {T}"
    yield from _close(f"%t{steps}", T)


def many_funcs(n: int) -> Lines:
    """N/10 functions; function k calls k + 1 and 2k + 2. No copy is needed."""
    count = max(1, n // 10)
    for k in range(count):
        yield from _open(T, f"private @f{k}" if k else "@work")
        for m in range(4):
            yield _index(m)
            yield f"%e{m} = tensor.extract %t{m}[%i] : {T}"
            yield f"%t{m + 1} = tensor.insert %e{m} into %t{m}[%i{m}] : {T}"
        last = 4
        for callee in (k + 1, 2 * k + 2):
            if callee < count:
                call = f"func.call @f{callee}(%t{last}, %f, %i, %c)"
                last += 1
                yield f"%t{last} = {call} : ({T}, f32, index, i1) -> {T}"
        yield from _close(f"%t{last}", T)


FAMILIES: dict[str, Callable[[int], Lines]] = {
    family.__name__: family
    for family in (
        insert_chain, slice_chain, shared_empty, fanout, ladder,
        loop_seq, nested_loops, if_chain, select_chain, many_funcs,
    )
}  # fmt: skip


def workload(family: str, n: int) -> str:
    """Return the module of the named family with about `n` tensor ops."""
    return "\n".join(FAMILIES[family](n)) + "\n"
