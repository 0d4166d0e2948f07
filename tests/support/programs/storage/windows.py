"""Choose windows, and take or replace slices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from support.programs.ir import Shape, join, updated
from support.programs.storage.builder import Builder
from support.programs.storage.indices import affine, known_size, some_index
from support.programs.storage.values import Index, Tensor, Value, Window, type_list


def box(b: Builder, offsets: Sequence[Index], sizes: Shape, strides: Shape = ()) -> Window:
    shown = [known_size(b, n) if b.chance(b.hiding / 2) else n for n in sizes]
    return Window(list(offsets), sizes, shown, strides or (1,) * len(sizes))


def some_window(b: Builder, shape: Shape) -> Window:
    """A window that was used before, a neighbour of one, or a new one."""
    known = [
        w
        for w in b.windows
        if w.fits(shape)
        and all(i in b.scope for i in (*w.offsets, *w.shown) if isinstance(i, Value))
    ]
    if known and b.chance(0.6):
        old = b.rng.choice(known)
        d = b.rng.randrange(len(shape))
        start, shift = old.offsets[d], b.rng.choice([1, old.sizes[d] - 1, old.sizes[d]])
        if b.chance(0.5):
            return old
        moved = start + shift if isinstance(start, int) else affine(b, start, 1, shift)
        new = replace(old, offsets=[*old.offsets[:d], moved, *old.offsets[d + 1 :]])
        return new if new.fits(shape) else old
    sizes = tuple(b.rng.choice([s for s in (1, 2, n // 2, n, n - 1) if 0 < s <= n]) for n in shape)
    strides = tuple(
        2 if 2 * s - 1 <= n and b.chance(0.2) else 1 for s, n in zip(sizes, shape, strict=True)
    )
    rooms = [n - 1 - (s - 1) * k for n, s, k in zip(shape, sizes, strides, strict=True)]
    offsets = [some_index(b, r) if r and b.chance(0.3) else b.rng.randint(0, r) for r in rooms]
    window = box(b, offsets, sizes, strides)
    if len(sizes) > 1 and sizes.count(1) == 1 and b.chance(0.6):
        window.dropped = sizes.index(1)
        window.shown[window.dropped] = 1
    b.windows.append(window)
    return window


def extract_slice(b: Builder, t: Value, w: Window) -> Value:
    to = w.type(t.type.bits)
    text = f"tensor.extract_slice {t}{w} : {t.type} to {to}"
    return b.emit(to, text, [t, *w.operands], lambda a, *i: a[w.slices(i)].reshape(to.shape))


def insert_slice(b: Builder, s: Value, t: Value, w: Window) -> Value:
    text = f"tensor.insert_slice {s} into {t}{w} : {s.type} into {t.type}"
    return b.emit(t.type, text, [s, t, *w.operands], lambda e, a, *i: updated(a, w.slices(i), e), t)


def concat(b: Builder, parts: Sequence[Value], d: int) -> Value:
    first = parts[0].type
    shape = (*first.shape[:d], sum(p.type.shape[d] for p in parts), *first.shape[d + 1 :])
    hidden = {k for k in range(first.rank) if all(k in p.type.hidden for p in parts)}
    hidden |= {d for p in parts if d in p.type.hidden}
    to = Tensor(shape, first.bits, frozenset(hidden))
    text = f"tensor.concat dim({d}) {join(parts)} : ({type_list(parts)}) -> {to}"
    return b.emit(to, text, parts, lambda *p: np.concatenate(p, d))
