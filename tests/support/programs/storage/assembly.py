"""Steps that compute tensors, and put them together from parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from support.programs.ir import U64, join, typed
from support.programs.storage.builder import Builder, step
from support.programs.storage.generics import generic
from support.programs.storage.indices import condition, scalar
from support.programs.storage.tensors import (
    alloc_tensor,
    destination,
    empty,
    fill,
    fitting,
    insert_tile,
    of,
    pick,
    produce,
    update,
)
from support.programs.storage.values import Tensor, Value, type_list
from support.programs.storage.windows import box, concat, extract_slice, insert_slice, some_window


@step("map", 6)
def step_map(b: Builder) -> None:
    t = pick(b)
    fits = fitting(b, t.type.shape)
    ins = [t, *(b.take(fits) for _ in range(b.rng.randrange(2) if fits else 0))]
    outs = [destination(b, t.type if b.chance(0.8) else b.kind(t.type.shape))]
    if b.chance(0.15):
        outs.append(destination(b, t.type))
    elif t.type.rank > 1 and b.chance(0.15):
        outs.append(of(b, b.kind(t.type.shape[:-1])))
    generic(b, ins, outs)


@step("update", 3)
def step_update(b: Builder) -> None:
    update(b, pick(b))


@step("digest", 2)
def step_digest(b: Builder) -> None:
    b.digest(pick(b))


@step("fills", 1)
def step_fills(b: Builder) -> None:
    """One fill that several updates start from."""
    zero = fill(b, empty(b, b.kind()))
    for _ in range(2):
        update(b, zero)


@step("slice", 4)
def step_slice(b: Builder) -> None:
    t = pick(b)
    extract_slice(b, t, some_window(b, t.type.shape))


@step("tile", 4)
def step_tile(b: Builder) -> None:
    insert_tile(b, pick(b))


@step("inserts", 5)
def step_inserts(b: Builder) -> None:
    """Several producers, other work, and then a chain of inserts."""
    t = pick(b)
    windows = [some_window(b, t.type.shape) for _ in range(b.rng.randint(1, 3))]
    if t.type.shape[0] > 1 and b.chance(0.4):  # Two halves, which replace everything.
        (n, *rest), zeros = t.type.shape, [0] * (t.type.rank - 1)
        windows = [
            box(b, [at, *zeros], (m, *rest)) for at, m in ((0, n // 2), (n // 2, n - n // 2))
        ]
        t = destination(b, t.type)
    tiles = list(
        zip(make_parts(b, [w.type(t.type.bits) for w in windows], t.type), windows, strict=True)
    )
    b.rng.shuffle(tiles)
    partly_blank = not t.readable
    for tile, window in tiles:
        if partly_blank:
            b.retire(t).readable = False
        t = insert_slice(b, tile, t, window)
        if not partly_blank and b.chance(0.15):
            b.digest(extract_slice(b, t, some_window(b, t.type.shape)))


def make_parts(b: Builder, wanted: Sequence[Tensor], whole: Tensor) -> list[Value]:
    """Make the parts of a `whole`, while another tensor of its type dies between two of them."""
    decoy = b.retire(generic(b, [], [empty(b, whole)])[0]) if b.chance(0.5) else None
    death, values = b.rng.randrange(len(wanted)), []
    for k, type in enumerate(wanted):
        values.append(make_part(b, type))
        if decoy and k == death:
            b.digest(decoy)
    return values


def make_part(b: Builder, type: Tensor) -> Value:
    value = produce(b, type) if b.chance(0.75) else of(b, type)
    if b.chance(0.6):
        b.retire(value)
    if b.chance(0.3):
        step_map(b)
    return value


@step("concat", 6)
def step_concat(b: Builder) -> None:
    base = b.kind() if b.chance(0.5) else pick(b, lambda t: max(t.shape) <= 4, (4,)).type
    d = b.rng.randrange(base.rank)
    n = base.shape[d]
    lengths = b.rng.choice([[n, n], [n - n // 2, n // 2 or 1], [1, n - 1 or 1], [n, 1, n]])
    shapes = [(*base.shape[:d], m, *base.shape[d + 1 :]) for m in lengths]
    whole = replace(base, shape=(*base.shape[:d], sum(lengths), *base.shape[d + 1 :]))
    concat(b, make_parts(b, [replace(base, shape=s) for s in shapes], whole), d)


@step("pad", 3)
def step_pad(b: Builder) -> None:
    t = pick(b, lambda t: max(t.shape) <= 6, (4,))
    widths = [b.rng.choice([(0, 0), (0, 0), (1, 1), (0, 2), (2, 0)]) for _ in t.type.shape]
    to = replace(t.type, shape=tuple(n + sum(w) for n, w in zip(t.type.shape, widths, strict=True)))
    x, (low, high) = scalar(b, to.bits), zip(*widths, strict=True)
    text = (
        f"tensor.pad {t} low[{join(low)}] high[{join(high)}] {{\n"
        f"^bb0({join(f'%i{d}: index' for d in range(to.rank))}):\n"
        f"tensor.yield {typed([x])}\n}} : {t.type} to {to}"
    )
    b.emit(to, text, [t, x], lambda a, e: np.pad(a, widths, constant_values=U64(e)))


@step("select", 2)
def step_select(b: Builder) -> None:
    a = pick(b)
    other, c = of(b, a.type), condition(b)
    b.emit(
        a.type,
        f"arith.select {c}, {a}, {other} : {a.type}",
        [c, a, other],
        lambda p, x, y: x if p else y,
    )


@step("clone", 2)
def step_clone(b: Builder) -> None:
    t = pick(b)
    if b.in_function or b.chance(0.4):
        alloc_tensor(b, t.type, t)
        return
    out = destination(b, t.type)
    signature = f"({type_list([t, out])}) -> {t.type}"
    text = f"bufferization.materialize_in_destination {t} in {out} : {signature}"
    b.emit(t.type, text, [t, out], lambda a, _: a, out)
