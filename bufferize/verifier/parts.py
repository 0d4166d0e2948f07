"""Parts: which elements of a value are needed, and what that means in another iteration."""

from __future__ import annotations

from typing import NamedTuple

from bufferize.verifier.terms import Symbol, Term, at_most, born, substitute, symbols
from bufferize.verifier.windows import ALL, Range, Window, compose, disjoint, rebuilt, within

_HOLES = 128
"""Further holes are needed after all, which can only cost a proof."""


class Part(NamedTuple):
    """The elements of the window `focus` that are in none of the windows `holes`."""

    focus: Window = ALL
    holes: tuple[Window, ...] = ()

    def __eq__(self, other: object) -> bool:
        """Equal windows of different shapes stay apart, since a shape is needed to cut further."""
        if not isinstance(other, Part) or not tuple.__eq__(self, other):
            return False
        pairs = zip((self.focus, *self.holes), (other.focus, *other.holes), strict=True)
        return all(a.path == b.path for a, b in pairs)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self)

    @property
    def births(self) -> set[int]:
        """The points at which the scalars of its windows are born."""
        return self.focus.births.union(*(hole.births for hole in self.holes))

    def misses(self, window: Window) -> bool:
        if disjoint(self.focus, window):
            return True
        return any(within(window, hole) for hole in reversed(self.holes))

    def without(self, window: Window) -> Part | None:
        """Return what is left of the part outside of `window`, or None if nothing is."""
        if within(self.focus, window):
            return None
        if disjoint(self.focus, window) or window in self.holes:
            return self
        return Part(self.focus, (*self.holes[-_HOLES:], window))

    def inside(self, window: Window) -> Part:
        """Take this as a part of `window`, and return it as a part of the whole."""
        holes = () if self.holes and window.may_repeat else self.holes
        return Part(compose(window, self.focus), tuple(compose(window, hole) for hole in holes))


WHOLE = Part()


class Counter(NamedTuple):
    """A loop's counter. In another iteration it is `step` times 1 + `gap` away."""

    symbol: Symbol
    step: Term
    gap: Symbol

    @classmethod
    def of(cls, symbol: Symbol, step: Term) -> Counter:
        gap = Symbol(symbol.born)
        gap.lower.append(0)
        return cls(symbol, step, gap)

    @property
    def later(self) -> Term:
        return self.symbol.term + self.step * (self.gap.term + 1)


def earlier(part: Part, start: int, counter: Counter | None = None) -> Part:
    """Return `part` as an earlier iteration of the loop that begins at `start` must see it."""
    holes = tuple(hole for hole in part.holes if hole.born < start)
    return Part(shifted(part.focus, start, counter), holes)


def shifted(window: Window, start: int, counter: Counter | None = None) -> Window:
    """Return a window that holds `window`, whatever the scalars born from `start` on are.

    A range that moves with `counter` is taken in a later iteration.
    """
    if window.born < start:
        return window
    depth = next(k for k in range(len(window.path)) if Window(window.path[: k + 1]).born >= start)
    box = window.path[depth]
    if born(*box.frame) >= start:
        return Window(window.path[:depth])
    ranges = [_shifted(range, start, counter) for range in box.ranges]
    return compose(Window(window.path[:depth]), rebuilt(box, ranges))


def _shifted(range: Range, start: int, counter: Counter | None) -> Range:
    if born(*range) < start:
        return range
    sizes = [range.size, *(bound for symbol in symbols(range.size) for bound in symbol.upper)]
    size = next((n for n in sizes if born(n) < start and at_most(range.size, n)), None)
    moving = {symbol for symbol in symbols(range.start) if symbol.born >= start}
    if size is None or range.step != 1:
        return range.whole()
    if counter and moving == {counter.symbol}:
        later = substitute(range.start, {counter.symbol: counter.later})
        return range._replace(start=later, size=size)
    # A range that is in a later iteration already stays there.
    if not moving or (counter and moving == {counter.symbol, counter.gap}):
        return range._replace(size=size)
    return range.whole()
