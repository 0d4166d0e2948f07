"""The memref types that views and joins have, by the rules of MLIR's verifiers."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from operator import mul
from typing import NamedTuple

from bufferize.ir.types import Extent, MemRef, Shape, Strided, times
from bufferize.support.memo import by_type


def _product(a: Extent, b: Extent) -> Extent:
    return 0 if a == 0 or b == 0 else times(a, b)


def _is_identity(type: MemRef) -> bool:
    """MLIR also counts `strided<[1]>` as the identity, since its affine map is."""
    return type.layout in (None, Strided((1,), 0))


@by_type
def viewable(source: MemRef) -> MemRef:
    """Return `source` if it has strides, and else the type of a copy that does."""
    return source if source.strided else source.with_identity_layout()


def _strided(source: MemRef) -> Strided:
    strided = viewable(source).strided
    assert strided is not None, "an unranked memref has no views"
    return strided


def kept_dimensions(sizes: Shape, shape: Shape) -> list[int]:
    """Return the dimensions of a slice with `sizes` that remain in its result `shape`."""
    kept: list[int] = []
    for dim, size in enumerate(sizes):
        missing = len(shape) - len(kept)
        if missing and (size != 1 or shape[len(kept)] == 1 or missing == len(sizes) - dim):
            kept.append(dim)
    return kept


@by_type
def subview_type(
    source: MemRef, offsets: Shape, sizes: Shape, steps: Shape, shape: Shape
) -> MemRef:
    """Return the type of `memref.subview`, which may drop dimensions of size 1 to get `shape`."""
    strides, offset = _strided(source)
    for start, stride in zip(offsets, strides, strict=True):
        step = _product(start, stride)
        offset = None if offset is None or step is None else offset + step
    kept = kept_dimensions(sizes, shape)
    layout = Strided(tuple(_product(strides[dim], steps[dim]) for dim in kept), offset)
    return MemRef(tuple(sizes[dim] for dim in kept), source.element, layout, source.space)


def transposed_type(source: MemRef, permutation: Sequence[int]) -> MemRef:
    """Return the type of `memref.transpose`."""
    strides, offset = _strided(source)
    shape = source.shape or ()
    layout = Strided(tuple(strides[dim] for dim in permutation), offset)
    return MemRef(tuple(shape[dim] for dim in permutation), source.element, layout, source.space)


def expanded_type(source: MemRef, groups: Sequence[Sequence[int]], shape: Shape) -> MemRef:
    """Return the type of `memref.expand_shape`."""
    if _is_identity(viewable(source)):
        return MemRef(shape, source.element, None, source.space)
    strides, offset = _strided(source)
    result: list[Extent] = [1] * len(shape)
    for group, stride in zip(groups, strides, strict=True):
        for dim in reversed(group):
            result[dim], stride = stride, _product(stride, shape[dim])
    return MemRef(shape, source.element, Strided(tuple(result), offset), source.space)


def is_collapsible(source: MemRef, groups: Sequence[Sequence[int]]) -> bool:
    """Say whether each group of dimensions is surely contiguous. One of size 1 has no say."""
    if source.strided is None or source.shape is None:
        return False
    shape, strides = source.shape, source.strided.strides
    return source.layout is None or all(
        strides[outer] is not None and strides[outer] == times(strides[inner], shape[inner])
        for group in groups
        for outer, inner in pairwise(dim for dim in group if shape[dim] != 1)
    )


def collapsed_type(source: MemRef, groups: Sequence[Sequence[int]], shape: Shape) -> MemRef:
    """Return the type of `memref.collapse_shape`, or that of a copy if `source` cannot collapse."""
    if _is_identity(source) or not is_collapsible(source, groups):
        return MemRef(shape, source.element, None, source.space)
    strides, offset = _strided(source)
    sizes = source.shape or ()
    result = []
    for group in groups:
        inner = max((dim for dim in group if sizes[dim] != 1), default=group[0])
        result.append(strides[inner] if sizes[inner] is not None or inner == group[0] else None)
    return MemRef(shape, source.element, Strided(tuple(result), offset), source.space)


class Reshape(NamedTuple):
    """A `memref.expand_shape` or `collapse_shape`, which is left out if `groups` is None."""

    type: MemRef
    groups: list[list[int]] | None


def reshapes(source: MemRef, shape: Shape) -> list[Reshape]:
    """Return a collapse and an expansion that take a static `source` to `shape`."""
    old = source.shape or ()
    if old == shape:
        return [Reshape(source, None)]
    # Both shapes are cut wherever the numbers of elements in front agree.
    sides = [list(accumulate((n or 0 for n in side), mul)) for side in (old, shape)]
    cuts = sorted((set(sides[0]) & set(sides[1])) - {1})
    before, after = (_grouped(side, cuts) for side in sides)
    middle = tuple(prod(old[dim] or 0 for dim in group) for group in before)
    steps = [Reshape(source, None)]
    if middle != old:
        assert is_collapsible(source, before), "the rules ask for a layout that allows it"
        steps.append(Reshape(collapsed_type(source, before, middle), before))
    if middle != shape:
        steps.append(Reshape(expanded_type(steps[-1].type, after, shape), after))
    return steps


def _grouped(products: list[int], cuts: list[int]) -> list[list[int]]:
    groups: list[list[int]] = [[] for _ in cuts]
    for dim, product in enumerate(products if cuts else ()):
        groups[bisect_left(cuts, product)].append(dim)
    return groups


@by_type
def cast_type(source: MemRef, shape: Shape | None) -> MemRef:
    """Return the type of a cast to `shape` that keeps all that is known of the layout."""
    if source.shape is None or shape is None:
        return MemRef(shape, source.element, None, source.space).with_dynamic_layout()
    return viewable(source)._replace(shape=shape)


@by_type
def can_cast(source: MemRef, target: MemRef) -> bool:
    """Say whether every buffer of type `source` has the layout that `target` promises."""
    if source.space != target.space:
        return False
    if target.shape is None:
        return source.shape is None or source.strided is not None
    if source.shape is not None and source.layout == target.layout:
        return True
    have = (source if source.shape is not None else target.with_dynamic_layout()).strided
    want = target.strided
    if have is None or want is None:
        return False
    if target.layout is None:
        # The identity's dynamic strides are not free: they follow from the sizes.
        known = source.with_identity_layout().strided
        return known is not None and None not in known.strides and have == known
    pairs = zip((*have.strides, have.offset), (*want.strides, want.offset), strict=True)
    return all(promised is None or promised == actual for actual, promised in pairs)


def shapes_clash(a: Shape | None, b: Shape | None) -> bool:
    """Say whether no buffer can have both shapes."""
    if a is None or b is None:
        return False
    return len(a) != len(b) or any(None not in (x, y) and x != y for x, y in zip(a, b, strict=True))


def common_type(a: MemRef, b: MemRef) -> MemRef:
    """Return the most precise type that both cast to. The memory space is that of `a`."""
    if a.layout == b.layout:
        return a
    left, right = _strided(a), _strided(b)
    strides = tuple(x if x == y else None for x, y in zip(left.strides, right.strides, strict=True))
    return a._replace(layout=Strided(strides, left.offset if left.offset == right.offset else None))
