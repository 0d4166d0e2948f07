"""Steps that move elements to other positions."""

import math
from typing import Any

import numpy as np

from support.programs.ir import U64, join, typed, updated
from support.programs.storage.builder import Builder, step
from support.programs.storage.generics import generic
from support.programs.storage.indices import known_size, scalar, some_index
from support.programs.storage.tensors import destination, pick, successor
from support.programs.storage.values import (
    Tensor,
    Value,
)


@step("pack", 1)
def step_pack(b: Builder) -> None:
    t = pick(b, lambda t: t.rank < 3, (4,))
    t = b.cast(t, t.type.static())
    plain, tile = t.type, b.rng.choice([2, 3])
    *rows, n = plain.shape
    to = Tensor((*rows, -(-n // tile), tile), plain.bits)
    x, out = scalar(b, to.bits), destination(b, to)
    tiling = f"inner_dims_pos = [{len(rows)}] inner_tiles = [{tile}]"

    def pack(a: Any, e: int, _: Any) -> Any:
        widths = [(0, 0)] * len(rows) + [(0, -n % tile)]
        return np.pad(a, widths, constant_values=U64(e)).reshape(to.shape)

    text = f"linalg.pack {t} padding_value({typed([x])}) {tiling} into {out} : {plain} -> {to}"
    packed = successor(b, b.emit(to, text, [t, x, out], pack, out))
    back = destination(b, plain)
    text = f"linalg.unpack {packed} {tiling} into {back} : {to} -> {plain}"
    b.emit(plain, text, [packed, back], lambda a, _: a.reshape(*rows, -1)[..., :n], back)


@step("transpose", 2)
def step_transpose(b: Builder) -> None:
    t = pick(b, lambda t: t.rank > 1, (2, 4))
    order = b.rng.sample(range(t.type.rank), t.type.rank)
    hidden = frozenset(k for k, d in enumerate(order) if d in t.type.hidden)
    to = Tensor(tuple(t.type.shape[d] for d in order), t.type.bits, hidden)
    out = destination(b, to)
    text = f"linalg.transpose ins({typed([t])}) outs({typed([out])}) permutation = {order}"
    turned = b.emit(to, text, [t, out], lambda a, _: a.transpose(order), out)
    if b.chance(0.5):
        b.steps(0, 1)
        generic(b, [b.retire(turned)], [destination(b, to)])


def reshape(b: Builder, t: Value, to: Tensor) -> Value:
    # -expand-strided-metadata crashes on an expansion into several dynamic dimensions.
    if len(to.hidden) > 1 or b.chance(0.15):
        table = f"tensor<{to.rank}xindex>"
        sizes = b.emit(table, f"arith.constant dense<{list(to.shape)}> : {table}", [], lambda: None)
        text = f"tensor.reshape {t}({sizes}) : ({t.type}, {table}) -> {to}"
        return b.emit(to, text, [t], lambda a: a.reshape(to.shape))
    flat = Tensor((math.prod(to.shape),), to.bits, frozenset([0] if t.type.hidden else []))
    if t.type.rank > 1:
        text = f"tensor.collapse_shape {t} [{list(range(t.type.rank))}] : {t.type} into {flat}"
        t = b.retire(b.emit(flat, text, [t], lambda a: a.reshape(-1)))
    if to.rank > 1:
        t = b.cast(t, flat.dynamic() if to.hidden else flat.static())
        shown = [known_size(b, n) if d in to.hidden else n for d, n in enumerate(to.shape)]
        text = f"tensor.expand_shape {t} [{list(range(to.rank))}] output_shape [{join(shown)}]"
        return b.emit(to, f"{text} : {t.type} into {to}", [t], lambda a: a.reshape(to.shape))
    b.scope.append(t)
    return b.cast(t, to)


@step("reshape", 3)
def step_reshape(b: Builder) -> None:
    t = pick(b)
    shape = t.type.shape
    others = [
        (math.prod(shape),),
        shape[::-1],
        *([(1, *shape), (*shape, 1)] if len(shape) < 3 else []),
    ]
    reshape(b, t, b.kind(b.rng.choice(others), t.type.bits))


@step("transfer", 1)
def step_transfer(b: Builder) -> None:
    """Move a vector that may jut out of its source and its destination."""
    s = pick(b)
    t, n = pick(b, lambda t: t.bits == s.type.bits, None), b.rng.choice([2, 4])
    t = t if t.type.bits == s.type.bits else s
    vector, pad = f"vector<{n}x{s.type.element}>", scalar(b, s.type.bits)

    def read(a: Any, e: int, *at: int) -> Any:
        return np.concatenate([a[at[:-1]][at[-1] :], np.full(n, e, U64)])[:n]

    def write(v: Any, a: Any, *at: int) -> Any:
        return updated(a, (*at[:-1], slice(at[-1], at[-1] + n)), v[: a.shape[-1] - at[-1]])

    at = [some_index(b, m - 1) for m in s.type.shape]
    text = f"vector.transfer_read {s}[{join(at)}], {pad} : {s.type}, {vector}"
    v, at = b.emit(vector, text, [s, pad, *at], read), [some_index(b, m - 1) for m in t.type.shape]
    b.emit(
        t.type,
        f"vector.transfer_write {v}, {t}[{join(at)}] : {vector}, {t.type}",
        [v, t, *at],
        write,
        t,
    )
