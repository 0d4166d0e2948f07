"""Choose tensors, and make new ones from those in scope."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from support.programs.ir import U64, Shape, join, typed, updated
from support.programs.storage.builder import MAX_DEPTH, Builder
from support.programs.storage.generics import generic
from support.programs.storage.indices import known_size, scalar, some_index
from support.programs.storage.loops import loop_for, loop_while
from support.programs.storage.values import (
    Tensor,
    Value,
)
from support.programs.storage.windows import box, concat, extract_slice, insert_slice, some_window


def pick(b: Builder, accept: Callable[[Tensor], bool] = bool, shape: Shape | None = None) -> Value:
    found = [v for v in b.tensors() if accept(v.type) and math.prod(v.type.shape) <= 64]
    return b.take(found) if found else fresh(b, b.kind(shape))


def of(b: Builder, type: Tensor) -> Value:
    found = [v for v in b.tensors() if v.type.static() == type.static()]
    return b.cast(b.take(found), type) if found else produce(b, type)


def dynamic_sizes(b: Builder, type: Tensor) -> str:
    return join([known_size(b, type.shape[d]) for d in sorted(type.hidden)])


def empty(b: Builder, type: Tensor) -> Value:
    found = [v for v in b.scope if v.type == type and not v.readable]
    if found and b.chance(0.6):
        return b.rng.choice(found)
    if b.chance(0.4 if b.spaces else 0.1):
        return alloc_tensor(b, type)
    return _uninitialized(b, type, f"tensor.empty({dynamic_sizes(b, type)}) : {type}")


def _uninitialized(b: Builder, type: Tensor, text: str) -> Value:
    value = b.emit(type, text, [], lambda: np.full(type.shape, 0xBAD, U64))
    value.readable = False
    return value


def alloc_tensor(b: Builder, type: Tensor, source: Value | None = None) -> Value:
    """A new buffer, with the contents of `source` if there is one."""
    space = b.space()
    rest = f" {{memory_space = {space} : i64}}" * bool(space) + f" : {type}"
    if source:
        text = f"bufferization.alloc_tensor() copy({source}){rest}"
        return b.emit(type, text, [source], lambda a: a)
    return _uninitialized(b, type, f"bufferization.alloc_tensor({dynamic_sizes(b, type)}){rest}")


def destination(b: Builder, type: Tensor) -> Value:
    found = [v for v in b.tensors() if v.type == type]
    return b.take(found) if found and b.chance(0.25) else empty(b, type)


def fill(b: Builder, t: Value) -> Value:
    x, type = scalar(b, t.type.bits), t.type
    text = f"linalg.fill ins({typed([x])}) outs({typed([t])}) -> {type}"
    return b.emit(type, text, [x, t], lambda a, _: np.full(type.shape, a, U64), t)


def fresh(b: Builder, type: Tensor) -> Value:
    how = b.rng.randrange(8)
    if how == 0:
        return fill(b, empty(b, type))
    if how == 1:
        x, sizes = scalar(b, type.bits), dynamic_sizes(b, type)
        text = f"tensor.splat {x}{f'[{sizes}]' if sizes else ''} : {type}"
        return b.emit(type, text, [x], lambda a: np.full(type.shape, a, U64))
    if how == 2:
        top = b.rng.choice([1, 100])
        numbers = [7 + b.rng.randrange(top) for _ in range(math.prod(type.shape))]
        data = np.array(numbers, U64).reshape(type.shape)
        text = f"arith.constant dense<{data.tolist()}> : {type.static()}"
        return b.cast(b.emit(type.static(), text, [], lambda: data), type)
    return generic(b, [], [empty(b, type)])[0]


def produce(b: Builder, type: Tensor) -> Value:
    """A new tensor of `type`, computed from others where they fit."""
    if b.depth < MAX_DEPTH and b.chance(0.2):
        start = of(b, type) if fitting(b, type.shape) and b.chance(0.5) else fresh(b, type)
        if b.chance(0.5):
            b.retire(start)
        loops = [partial(loop_for, b), partial(loop_while, b), partial(loop_while, b)]
        return b.rng.choice(loops)(
            [start], b.rng.choice([partial(iteration, b), partial(update_each, b)])
        )[0]
    fits = fitting(b, type.shape)
    if not fits or b.chance(0.1):
        return fresh(b, type)
    ins = [b.take(fits) for _ in range(b.rng.choice([1, 1, 2]))]
    result = generic(b, ins, [destination(b, type)])[0]
    return update(b, b.retire(result)) if b.chance(0.15) else result


def fitting(b: Builder, shape: Shape) -> list[Value]:
    same = [v for v in b.tensors() if v.type.shape == shape]
    if same and b.chance(0.8):
        return same
    return [v for v in b.tensors() if set(v.type.shape) <= set(shape)]


def update(b: Builder, t: Value) -> Value:
    """A write whose destination is `t`."""
    how = b.rng.randrange(5)
    if how == 0:
        return insert_tile(b, t)
    if how < 3:
        fits = fitting(b, t.type.shape)
        ins = [b.take(fits)] if fits and b.chance(0.6) else []
        return generic(b, ins, [t], adds=b.chance(0.7))[0]
    x, at = scalar(b, t.type.bits), [some_index(b, n - 1) for n in t.type.shape]
    text = f"tensor.insert {x} into {t}[{join(at)}] : {t.type}"
    return b.emit(t.type, text, [x, t, *at], lambda e, a, *i: updated(a, i, e), t)


def successor(b: Builder, t: Value) -> Value:
    """The next value of `t`: an update, a new tensor made from it, or a shifted copy."""
    how = b.rng.random()
    if how < 0.35:
        return update(b, t)
    if how < 0.85 or t.type.shape[0] < 2:
        return generic(b, [t], [destination(b, t.type)])[0]
    n, *rest = t.type.shape
    window = box(b, [1, *[0] * len(rest)], (n - 1, *rest))
    parts = [extract_slice(b, t, window), produce(b, Tensor((1, *rest), t.type.bits))]
    return b.cast(concat(b, parts, 0), t.type)


def insert_tile(b: Builder, t: Value) -> Value:
    w = some_window(b, t.type.shape)
    source = some_window(b, t.type.shape) if b.chance(0.4) else w
    tile, to = extract_slice(b, t, source), w.type(t.type.bits)
    if tile.type != to:
        return insert_slice(b, b.retire(produce(b, to)), t, w)
    tile = successor(b, tile) if b.chance(0.85) else tile
    if b.chance(0.3):
        b.digest(extract_slice(b, t, some_window(b, t.type.shape)))
    return insert_slice(b, b.retire(tile) if b.chance(0.8) else tile, t, w)


def iteration(b: Builder, *args: Value) -> list[Value]:
    """The next values of `args`: successors, each other, outer values or views."""
    b.steps(0, 2)
    yields = []
    for arg in args:
        twin = b.rng.choice([a for a in args if a.type == arg.type])
        how, source = b.rng.random(), twin if b.chance(0.3) else arg
        yields.append(
            of(b, arg.type) if how < 0.15 else twin if how < 0.3 else successor(b, source)
        )
    if b.chance(0.3):
        b.digest(b.rng.choice(args))
    b.steps(0, b.chance(0.3))
    return yields


def update_each(b: Builder, *args: Value) -> list[Value]:
    return [update(b, arg) for arg in args]


def carried(b: Builder) -> list[Value]:
    values = [pick(b)]
    for _ in range(b.rng.choice([0, 0, 1, 1, 2])):
        values.append(of(b, values[0].type) if b.chance(0.7) else pick(b))
    return values
