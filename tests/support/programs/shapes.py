"""Steps that change a tensor's shape or type."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from support.programs.builder import Builder
from support.programs.elements import select
from support.programs.ir import (
    INDEX,
    Type,
    Value,
    join,
    replaced,
    tabulate,
    tensor,
    types,
    updated,
    with_args,
)
from support.programs.kinds import kind
from support.programs.structured import generic, update


def dynamic(b: Builder, t: Value) -> Value:
    return b.cast(t, tensor(t.shape, range(len(t.shape))))


def pad(b: Builder, t: Value, by_index: bool = False, dynamic_widths: bool = False) -> Value:
    rank = len(t.shape)
    widths = [b.rng.choice([(0, 0), (1, 1), (0, 2), (2, 0)]) for _ in t.shape]
    shape = tuple(n + sum(w) for n, w in zip(t.shape, widths, strict=True))
    low, high = ([w[side] for w in widths] for side in (0, 1))
    inside = tuple(slice(start, start + n) for start, n in zip(low, t.shape, strict=True))
    if dynamic_widths:
        t, to = t if b.chance(0.5) else dynamic(b, t), tensor(shape, range(rank))
        low = [b.constant(n) for n in low]
    else:
        t, to = b.static(t), tensor(shape)
    x = b.scalar()
    body = b.build([INDEX] * rank, "tensor.yield", b.element_at if by_index else lambda *_: [x])

    def run(array: Any, f: Any) -> Any:
        return updated(tabulate(shape, lambda *at: f(*at)[0]), inside, array)

    text = (
        f"tensor.pad {t} {'nofold ' * b.chance(0.2)}low[{join(low)}] high[{join(high)}] "
        f"{with_args(body)} : {t.type} to {to}"
    )
    return b.emit(to, text, [t], run, body)


def concat(b: Builder, parts: Sequence[Value], dim: int, dynamic_sizes: bool = False) -> Value:
    shape = replaced(parts[0].shape, dim, sum(p.shape[dim] for p in parts))
    if dynamic_sizes:
        parts = [dynamic(b, p) if b.chance(0.7) else p for p in parts]
        to = tensor(shape, range(len(shape)))
    else:
        parts, to = [b.static(p) for p in parts], tensor(shape)
    text = f"tensor.concat dim({dim}) {join(parts)} : ({join(types(parts))}) -> {to}"
    return b.emit(to, text, parts, lambda *arrays: np.concatenate(arrays, dim))


def _concat_some(b: Builder, dynamic_sizes: bool) -> None:
    first = b.pick(lambda s: max(s) <= 4)
    dim = b.rng.randrange(len(first.shape))

    def fits(shape: tuple[int, ...]) -> bool:
        same_rank = len(shape) == len(first.shape)
        return same_rank and shape[dim] <= 4 and shape == replaced(first.shape, dim, shape[dim])

    others = [b.pick(fits) for _ in range(b.rng.choice([1, 1, 1, 2]))]
    concat(b, [first, *others], dim, dynamic_sizes)


def _paddable(b: Builder) -> Value:
    return b.pick(lambda s: max(s) <= 6)


@kind("pad")
def step_pad(b: Builder) -> None:
    pad(b, _paddable(b))


@kind("pad_dynamic", 0.7)
def step_pad_dynamic(b: Builder) -> None:
    pad(b, _paddable(b), dynamic_widths=True)


@kind("pad_by_index", 0.7)
def step_pad_by_index(b: Builder) -> None:
    pad(b, _paddable(b), by_index=True)


@kind("concat")
def step_concat(b: Builder) -> None:
    _concat_some(b, dynamic_sizes=False)


@kind("concat_dynamic", 0.7)
def step_concat_dynamic(b: Builder) -> None:
    _concat_some(b, dynamic_sizes=True)


@kind("reshape", 4)
def step_reassociate(b: Builder) -> None:
    """tensor.collapse_shape or tensor.expand_shape."""
    t = b.static(b.pick(lambda s: len(s) == 2 or s[0] % 2 == 0))
    n = math.prod(t.shape)
    if len(t.shape) == 2:
        to = tensor([n])
        text = f"tensor.collapse_shape {t} [[0, 1]]"
    else:
        to = tensor((n // 4, 4) if n % 4 == 0 and b.chance(0.6) else (2, n // 2))
        text = f"tensor.expand_shape {t} [[0, 1]] output_shape [{join(to.shape)}]"
    b.emit(to, f"{text} : {t.type} into {to}", [t], lambda a: a.reshape(to.shape))


@kind("reshape_by_tensor")
def step_reshape(b: Builder) -> None:
    """tensor.reshape, which takes the new shape as a tensor."""
    t = b.pick()
    n = math.prod(t.shape)
    shape = b.rng.choice([(n,), *((k, n // k) for k in (2, 4) if n % k == 0)])
    sizes = b.from_elements(tensor([len(shape)], element="index"), [*map(b.constant, shape)])
    to = tensor(shape, range(len(shape)) if b.chance(0.3) else ())
    text = f"tensor.reshape {t}({sizes}) : ({t.type}, {sizes.type}) -> {to}"
    b.emit(to, text, [t], lambda a: a.reshape(shape))


@kind("cast")
def step_cast(b: Builder) -> None:
    t = b.pick()
    b.cast(t, tensor(t.shape, [d for d in range(len(t.shape)) if b.chance(0.7)]))


@kind("unranked")
def step_unranked(b: Builder) -> None:
    """Pass a tensor through an unranked type, while the original may be written."""
    t = b.pick()
    unranked = Type("tensor<*xi64>", t.shape)
    erased = b.cast(t, unranked)
    if b.chance(0.3):
        erased = select(b, erased, b.of(unranked))
    if b.chance(0.4):
        update(b, t)
    b.cast(erased, t.type)


@kind("empty_dynamic", 1.5)
def step_empty_dynamic(b: Builder) -> None:
    """Size a tensor.empty by tensor.dim, which reads no data, even after an overwrite."""
    t = dynamic(b, b.pick())
    if b.chance(0.3):
        update(b, t)
    sizes = []
    for d in range(len(t.shape)):
        i = b.constant(d)
        text = f"tensor.dim {t}, {i} : {t.type}"
        sizes.append(b.emit(INDEX, text, [t, i], lambda a, k: a.shape[k]))
    out = b.uninitialized(t.type, "tensor.empty", sizes)
    for _ in range(b.rng.randint(1, 2)):
        if b.chance(0.3):
            b.fill(out)
        else:
            generic(b, out)
