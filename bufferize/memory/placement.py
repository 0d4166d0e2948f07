"""Three greedy ways to give offsets to buffers. Each is the best on some programs."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple


class Item(NamedTuple):
    """`size` bytes that are in use from `first` to `last`, both included."""

    size: int
    first: int
    last: int


class Attempt(NamedTuple):
    """The offsets, or None if the work ran over its limit. Work counts inner steps."""

    offsets: list[int] | None
    work: int


def events(items: Sequence[Item]) -> list[tuple[int, bool, int]]:
    """Return (time, whether it is an end, item) in order. Starts come before ends."""
    starts = [(item.first, False, k) for k, item in enumerate(items)]
    return sorted(starts + [(item.last, True, k) for k, item in enumerate(items)])


def sweep(items: Sequence[Item]) -> list[int]:
    """Allocate in order of time, each item in the smallest hole that fits."""
    offsets = [0] * len(items)
    holes: list[tuple[int, int]] = []  # (size, start), sorted
    end_of: dict[int, int] = {}
    start_of: dict[int, int] = {}
    top = 0

    def take(start: int) -> int:
        end = end_of.pop(start)
        del start_of[end], holes[bisect_left(holes, (end - start, start))]
        return end

    def give(start: int, end: int) -> None:
        if start < end:
            end_of[start], start_of[end] = end, start
            insort(holes, (end - start, start))

    for _, ends, k in events(items):
        size = items[k].size
        if not size:
            continue
        if ends:
            start, end = offsets[k], offsets[k] + size
            if end in end_of:
                end = take(end)
            if start in start_of:
                start = start_of[start]
                take(start)
            if end == top:
                top = start
            else:
                give(start, end)
        elif (fit := bisect_left(holes, (size, 0))) < len(holes):
            offsets[k] = holes[fit][1]
            give(offsets[k] + size, take(offsets[k]))
        else:
            offsets[k], top = top, top + size
    return offsets


def skyline(items: Sequence[Item], rank: Sequence[float], limit: int) -> Attempt:
    """Fill the lowest stretch of time with the highest-ranking item that fits inside it."""
    waiting = sorted(range(len(items)), key=lambda k: items[k].first)
    firsts = [items[k].first for k in waiting]
    lasts = [item.last for item in items]
    starts, heights = [0, max(lasts) + 1], [0]
    offsets, work = [0] * len(items), 0
    while waiting and work <= limit:
        height = min(heights)
        at = heights.index(height)
        left, right = starts[at : at + 2]
        low, high = bisect_left(firsts, left), bisect_left(firsts, right)
        work += 5 + (high - low) // 16 + len(heights) // 32
        if fitting := [k for k in waiting[low:high] if lasts[k] < right]:
            k = max(fitting, key=rank.__getitem__)
            size, first, last = items[k]
            offsets[k] = height
            index = waiting.index(k, low)
            del waiting[index], firsts[index]
            steps = [(left, height)] * (left < first) + [(first, height + size)]
            steps += [(last + 1, height)] * (last + 1 < right)
        else:  # The space is given up, as far as the lower neighbour.
            steps = [(left, min(heights[max(at - 1, 0) : at] + heights[at + 1 : at + 2]))]
        starts[at : at + 1], heights[at : at + 1] = zip(*steps, strict=True)
        for step in range(min(at + len(steps), len(heights) - 1), max(at - 1, 0), -1):
            if heights[step] == heights[step - 1]:
                del heights[step], starts[step]
    return Attempt(None if waiting else offsets, work)


def first_fit(items: Sequence[Item], rank: Sequence[float], limit: int) -> Attempt:
    """Put each item as low as it goes, the highest-ranking first."""
    space = Space(max(item.last for item in items) + 1)
    offsets = [0] * len(items)
    for k in sorted(range(len(items)), key=rank.__getitem__, reverse=True):
        offsets[k] = space.place(items[k])
        if space.work > limit:
            return Attempt(None, space.work)
    return Attempt(offsets, space.work)


class Space:
    """The bytes taken at each time, as a segment tree over time.

    A node lists the bytes that are taken throughout its span, and those taken at some time in it.
    Each list holds the sorted starts and ends of disjoint ranges.
    """

    def __init__(self, duration: int) -> None:
        self.work = 0
        self._last: tuple[Item | None, tuple[list[int], set[int]]] = None, ([], set())
        self._leaves = 1 << (duration - 1).bit_length()
        self._throughout: list[list[int]] = [[] for _ in range(2 * self._leaves)]
        self._sometime: list[list[int]] = [[] for _ in range(2 * self._leaves)]

    def place(self, item: Item) -> int:
        """Take the lowest bytes that are free all the time that `item` needs them."""
        offset = next(start for start, end in self.gaps(item) if start + item.size <= end)
        self.take(item, offset)
        return offset

    def gaps(self, item: Item) -> Iterator[tuple[int, float]]:
        """Yield the ranges that are free all the time that `item` is in use, lowest first."""
        inside, above = self._nodes(item)
        lists = [self._sometime[n] for n in inside] + [self._throughout[n] for n in above]
        taken = sorted(r for bounds in lists for r in zip(bounds[::2], bounds[1::2], strict=True))
        self.work += len(lists) + len(taken)
        offset = 0
        for start, end in taken:
            if offset <= start:
                yield offset, start
            offset = max(offset, end)
        yield offset, inf

    def take(self, item: Item, offset: int) -> None:
        inside, above = self._nodes(item)
        if item.size:
            for node in inside:
                _occupy(self._throughout[node], offset, offset + item.size)
            for node in (*inside, *above):
                _occupy(self._sometime[node], offset, offset + item.size)

    def _nodes(self, item: Item) -> tuple[list[int], set[int]]:
        """Return the nodes that make up the item's span, and their ancestors."""
        if item is self._last[0]:
            return self._last[1]
        inside = []
        low, high = item.first + self._leaves, item.last + self._leaves + 1
        while low < high:
            if low & 1:
                inside.append(low)
            if high & 1:
                inside.append(high - 1)
            low, high = (low + 1) // 2, high // 2
        above: set[int] = set()
        for node in inside:
            while (node := node // 2) and node not in above:
                above.add(node)
        self._last = item, (inside, above)
        return inside, above


def _occupy(bounds: list[int], start: int, end: int) -> None:
    low, high = bisect_left(bounds, start), bisect_right(bounds, end)
    bounds[low:high] = [start][low % 2 :] + [end][high % 2 :]
