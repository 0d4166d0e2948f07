"""Windows: some elements of a tensor or a buffer, in an order.

Elements are counted in row-major order, so a reshape changes no window. `disjoint` and `within`
are proofs: False means that they are not known to hold.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import product as combinations
from typing import NamedTuple

from bufferize.verifier.terms import Term, at_most, is_nonzero, product, symbols

_ENUMERATED = 4096
"""Static windows of up to this many elements are compared element by element, if all else fails."""


class Range(NamedTuple):
    """`size` indices from `start` on, `step` apart, in a dimension of `extent` elements."""

    extent: Term
    start: Term
    size: Term
    step: Term

    @property
    def last(self) -> Term:
        return self.start + (self.size - 1) * self.step

    def whole(self) -> Range:
        return Range(self.extent, 0, self.extent, 1)


class Box(NamedTuple):
    """A range for each dimension. `order` lists those of several elements, outermost first."""

    ranges: tuple[Range, ...]
    order: tuple[int, ...]

    @property
    def frame(self) -> list[Term]:
        return [range.extent for range in self.ranges]


_Strided = tuple[Term, list[tuple[Term, Term]]]
"""An offset, and a size and a stride for each dimension."""


class Window:
    """Each box of `path` is cut from the one before. Equal keys mean equal elements and order."""

    __slots__ = ("_hash", "births", "born", "key", "path", "strided")

    def __init__(self, path: tuple[Box, ...]) -> None:
        self.path = path
        terms = (term for box in path for range in box.ranges for term in range)
        self.births = {symbol.born for symbol in symbols(*terms)}
        self.born = max(self.births, default=0)
        self.strided = _strided(path)
        self.key: Hashable = path
        if self.strided:
            self.key = self.strided[0], tuple(self.strided[1])
        self._hash = hash(self.key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Window) and self.key == other.key

    @property
    def may_repeat(self) -> bool:
        """Whether a stride may be 0, so that the window has one element several times."""
        return not all(is_nonzero(range.step) for box in self.path for range in box.ranges)

    @property
    def is_empty(self) -> bool:
        return any(range.size == 0 for box in self.path for range in box.ranges)


def cut(
    shape: Sequence[Term],
    starts: Sequence[Term],
    sizes: Sequence[Term],
    steps: Sequence[Term] = (),
    order: Sequence[int] = (),
) -> Window:
    """Return a window of something of `shape`. `order` permutes its dimensions."""
    ranges = map(Range, shape, starts, sizes, steps or [1] * len(shape))
    return Window(_boxed(list(ranges), order or range(len(shape))))


def _boxed(ranges: Sequence[Range], order: Sequence[int]) -> tuple[Box, ...]:
    kept = [dim for dim, range in enumerate(ranges) if (range.extent, range.size) != (1, 1)]
    box = Box(
        tuple(ranges[d]._replace(step=1) if ranges[d].size == 1 else ranges[d] for d in kept),
        tuple(kept.index(dim) for dim in order if ranges[dim].size != 1),
    )
    is_all = all(r == r.whole() for r in box.ranges) and list(box.order) == sorted(box.order)
    return () if is_all else (box,)


def compose(outer: Window, inner: Window) -> Window:
    """Return the window `inner` of the window `outer`."""
    if not outer.path or not inner.path:
        return outer if outer.path else inner
    a, b = outer.path[-1], inner.path[0]
    if [a.ranges[dim].size for dim in a.order] != b.frame:
        return Window(outer.path + inner.path)
    ranges = list(a.ranges)
    for dim, part in zip(a.order, b.ranges, strict=True):
        extent, start, _, step = ranges[dim]
        ranges[dim] = Range(extent, start + part.start * step, part.size, step * part.step)
    return Window(outer.path[:-1] + _boxed(ranges, [a.order[d] for d in b.order]) + inner.path[1:])


def _strided(path: tuple[Box, ...]) -> _Strided | None:
    if not path:
        return None
    offset: Term = 0
    dims: list[tuple[Term, Term]] = [(product(path[0].frame), 1)]
    for box in path:
        if (strides := _strides(dims, box.frame)) is None:
            return None
        for range, stride in zip(box.ranges, strides, strict=True):
            offset += range.start * stride
        dims = []
        for dim in box.order:
            size, stride = box.ranges[dim].size, strides[dim] * box.ranges[dim].step
            if dims and dims[-1][1] == size * stride:
                size *= dims.pop()[0]
            dims.append((size, stride))
    return offset, dims


def _strides(dims: list[tuple[Term, Term]], frame: list[Term]) -> list[Term] | None:
    """Return the strides that `dims` have when they are seen with the shape `frame`."""
    strides: list[Term] = []
    left = list(dims)
    used: Term = 1
    for extent in reversed(frame):
        if not left:
            return None
        strides.append(left[-1][1] * used)
        used *= extent
        if used == left[-1][0]:
            left.pop()
            used = 1
    return None if left else strides[::-1]


def _first_difference(a: Window, b: Window) -> list[tuple[Range, Range]]:
    """Pair the ranges of the first boxes that differ, if they cut the same shape."""
    for x, y in zip(a.path, b.path, strict=False):
        if x != y:
            return list(zip(x.ranges, y.ranges, strict=True)) if x.frame == y.frame else []
    return []


def disjoint(a: Window, b: Window) -> bool:
    """Say whether `a` and `b` surely have no element in common."""
    if a.is_empty or b.is_empty or any(_apart(x, y) for x, y in _first_difference(a, b)):
        return True
    if (x := _span(a)) and (y := _span(b)) and (x[1] < y[0] or y[1] < x[0]):
        return True
    return bool((xs := _elements(a)) and (ys := _elements(b)) and xs.isdisjoint(ys))


def _apart(a: Range, b: Range) -> bool:
    gap = a.start - b.start
    if isinstance(a.step, int) and isinstance(gap, int) and a.step == b.step and a.step > 1:  # noqa: SIM102
        if gap % a.step:
            return True
    is_rising = at_most(0, a.step) and at_most(0, b.step)
    return is_rising and (at_most(a.last + 1, b.start) or at_most(b.last + 1, a.start))


def within(a: Window, b: Window) -> bool:
    """Say whether every element of `a` is surely in `b`."""
    depth = len(b.path)
    if a == b or a.path[:depth] == b.path:
        return True
    if a.path[: depth - 1] == b.path[:-1]:
        pairs = _first_difference(a, b)
        if pairs and all(_inside(x, y) for x, y in pairs):
            return True
    return bool((xs := _elements(a)) and (ys := _elements(b)) and xs <= ys)


def _inside(a: Range, b: Range) -> bool:
    if a == b or b == b.whole():
        return True
    is_dense = b.step == 1 and at_most(0, a.step)
    return is_dense and at_most(b.start, a.start) and at_most(a.last, b.last)


def _numbers(window: Window) -> tuple[int, list[tuple[int, int]]] | None:
    return None if window.born or not window.strided else window.strided  # type: ignore[return-value]


def _span(window: Window) -> tuple[int, int] | None:
    if (numbers := _numbers(window)) is None:
        return None
    offset, reach = numbers[0], [(size - 1) * stride for size, stride in numbers[1]]
    return offset + sum(n for n in reach if n < 0), offset + sum(n for n in reach if n > 0)


def _elements(window: Window) -> set[int] | None:
    if window.born or not window.path or product(r.size for r in window.path[0].ranges) == 0:
        return None
    elements: Sequence[int] | None = None
    for box in window.path:
        if not at_most(product(r.size for r in box.ranges), _ENUMERATED):
            return None
        offset, dims = _numbers(Window((box,))) or (0, [])
        steps = combinations(*([k * stride for k in range(size)] for size, stride in dims))
        at = [offset + sum(each) for each in steps]
        elements = at if elements is None else [elements[k] for k in at if 0 <= k < len(elements)]
    return set(elements or ())


def relative(a: Window, b: Window) -> Window:
    """Return the window of `b` that holds what `a` has of it. All of `b` is always right."""
    pairs = _first_difference(a, b) if len(a.path) == len(b.path) == 1 else []
    if not pairs:
        return ALL
    ranges = [
        Range(y.size, x.start - y.start, x.size, x.step)
        if y.step == 1 and _inside(x, y)
        else Range(y.size, 0, y.size, 1)
        for x, y in (pairs[dim] for dim in b.path[0].order)
    ]
    return Window(_boxed(ranges, range(len(ranges))))


def rebuilt(box: Box, ranges: Sequence[Range]) -> Window:
    """Return the window with other `ranges` in the frame of `box`."""
    return Window(_boxed(ranges, range(len(box.ranges))))


ALL = Window(())
