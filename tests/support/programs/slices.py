"""Steps that extract slices, update them and put them back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from support.programs.builder import Builder
from support.programs.ir import U64, Shape, Type, Value, join, replaced, tensor, updated
from support.programs.kinds import kind
from support.programs.structured import pointwise, update

Offset = Value | int


@dataclass
class Window:
    """A slice and its type. `dynamic_size`, if there is one, holds the first size."""

    offsets: Sequence[Offset]
    sizes: Shape
    strides: Sequence[int]
    type: Type
    dynamic_size: Value | None = None

    def __str__(self) -> str:
        sizes = [self.dynamic_size or self.sizes[0], *self.sizes[1:]]
        return f"[{join(self.offsets)}] [{join(sizes)}] [{join(self.strides)}]"

    @property
    def operands(self) -> list[Value]:
        return [o for o in self.offsets if isinstance(o, Value)]

    def where(self, *given: int) -> tuple[slice, ...]:
        """Turn the values of `operands` into numpy slices."""
        rest = iter(given)
        starts = [o if isinstance(o, int) else next(rest) for o in self.offsets]
        spans = zip(starts, self.sizes, self.strides, strict=True)
        return tuple(slice(o, o + n * s, s) for o, n, s in spans)


def band(shape: Shape, dim: int, offset: Offset, size: int, stride: int = 1) -> Window:
    """A window that is partial in one dimension only."""
    offsets = [offset if d == dim else 0 for d in range(len(shape))]
    sizes = replaced(shape, dim, size)
    return Window(offsets, sizes, replaced((1,) * len(shape), dim, stride), tensor(sizes))


def window(b: Builder, shape: Shape, plain: bool = False) -> Window:
    """A random window. A `plain` one has constant offsets and sizes, and keeps the rank."""
    offsets: list[Offset] = []
    sizes, strides = [], []
    for n in shape:
        size = b.rng.choice([s for s in (1, 2, 2, 4, 4, n) if s <= n])
        stride = 2 if 2 * size - 1 <= n and b.chance(0.25) else 1
        room = n - (size - 1) * stride
        offsets.append(b.index(room) if not plain and b.chance(0.4) else b.rng.randrange(room))
        sizes.append(size)
        strides.append(stride)
    result = Window(offsets, tuple(sizes), strides, tensor(sizes))
    if plain:
        return result
    # 1x1 is never rank-reduced: -expand-strided-metadata can crash on such a subview.
    if 1 in sizes and max(sizes) > 1 and b.chance(0.7):
        result.type = tensor([max(sizes)])
    elif b.chance(0.15):
        result.dynamic_size, result.type = b.constant(sizes[0]), tensor(sizes, [0])
    return result


def extract_slice(b: Builder, t: Value, w: Window) -> Value:
    text = f"tensor.extract_slice {t}{w} : {t.type} to {w.type}"
    return b.emit(
        w.type, text, [t, *w.operands], lambda a, *i: a[w.where(*i)].reshape(w.type.shape)
    )


def insert_slice(b: Builder, part: Value, t: Value, w: Window) -> Value:
    def run(new: Any, array: Any, *offsets: int) -> Any:
        return updated(blank(t.shape) if array is None else array, w.where(*offsets), new)

    text = f"tensor.insert_slice {part} into {t}{w} : {w.type} into {t.type}"
    return b.emit(t.type, text, [part, t, *w.operands], run)


def blank(shape: Shape) -> Any:
    """Stands for a tensor.empty that is filled slice by slice before anything reads it."""
    return np.zeros(shape, U64)


def updates(b: Builder, t: Value, least: int = 0) -> Value:
    for _ in range(b.rng.randint(least, 2)):
        b.perhaps_step()
        t = update(b, t)
    return t


@kind("extract_slice", 5)
def step_extract_slice(b: Builder) -> None:
    t = b.pick()
    extract_slice(b, t, window(b, t.shape))


@kind("insert_slice", 4)
def step_insert_slice(b: Builder) -> None:
    t = b.pick()
    w = window(b, t.shape)
    insert_slice(b, b.of(w.type), t, w)


@kind("tile", 5)
def step_tile(b: Builder) -> None:
    """Extract a slice, update it and put it back, though not always where it came from."""
    t = b.pick()
    w = window(b, t.shape)
    part = updates(b, extract_slice(b, t, w))
    if b.chance(0.25):
        t = b.of(t.type)
    if b.chance(0.3) and (other := window(b, t.shape)).type == w.type:
        w = other
    insert_slice(b, part, t, w)


@kind("nested_slices", 2)
def step_nested_slices(b: Builder) -> None:
    """Update a slice of a slice, and put it back through both windows."""
    t = b.pick()
    outer = window(b, t.shape)
    middle = extract_slice(b, t, outer)
    inner = window(b, middle.shape)
    part = updates(b, extract_slice(b, middle, inner), least=1)
    if b.chance(0.2):
        middle = extract_slice(b, t, outer)
    insert_slice(b, insert_slice(b, part, middle, inner), t, outer)


@kind("nested_slices_one_insert", 2)
def step_one_insert(b: Builder) -> None:
    """Put a slice of a slice back through the composed window or, wrongly, the inner one."""
    t = b.pick()
    outer = window(b, t.shape, plain=True)
    inner = window(b, outer.sizes, plain=True)
    part = updates(b, extract_slice(b, extract_slice(b, t, outer), inner), least=1)
    dims = range(len(t.shape))
    offsets = [outer.offsets[d] + inner.offsets[d] * outer.strides[d] for d in dims]
    strides = [outer.strides[d] * inner.strides[d] for d in dims]
    composed = Window(offsets, inner.sizes, strides, inner.type)
    insert_slice(b, part, t, composed if b.chance(0.8) else inner)


def _tiles(b: Builder, shape: Shape) -> list[Window]:
    """Two windows of one type: halves, even and odd elements, or two that only just overlap."""
    dim = b.rng.choice([d for d, n in enumerate(shape) if n > 1])
    half, way = shape[dim] // 2, b.rng.randrange(5)
    if way == 0:
        return [band(shape, dim, start, half, stride=2) for start in (0, 1)]
    if way == 1:
        return [band(shape, dim, start, half) for start in (0, half - 1)]
    if way == 2:
        first = b.index(shape[dim] - 2 * half + 1 if half > 1 else shape[dim] - 1)
        second = b.arith("addi", first, b.rng.choice([half, half, half - 1]))
        return [band(shape, dim, start, half) for start in (first, second)]
    return [band(shape, dim, start, half) for start in (0, half)]


@kind("disjoint_tiles", 3)
def step_disjoint_tiles(b: Builder) -> None:
    """Extract, update and insert two tiles in interleaved order. One may read the other."""
    original = whole = b.pick(lambda s: max(s) > 1)
    windows = _tiles(b, whole.shape)
    targets = windows[::-1] if b.chance(0.15) else windows
    history: list[list[Value]] = [[], []]
    for k in b.rng.sample([0, 1] * 3, 6):
        own, other = history[k], history[1 - k]
        if not own:
            own.append(extract_slice(b, b.rng.choice([original, whole]), windows[k]))
        elif len(own) == 2:
            whole = insert_slice(b, own[-1], whole, targets[k])
        elif other and b.chance(0.4):
            own.append(pointwise(b, [b.rng.choice(other)], own[0], accumulate=b.chance(0.7)))
        else:
            own.append(update(b, own[0]))
        b.perhaps_step(0.05)
