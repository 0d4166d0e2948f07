"""Give byte offsets to buffers, so that those in use at the same time do not overlap.

The best packing is NP-hard to find. Cheap methods go first, and the search stops when it is close
to the lower bound or has spent a budget of work that is proportional to the number of buffers.
"""

import random
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

_CLOSE_ENOUGH = 1.01
_ACCEPTABLE = 1.04
_WORK_PER_BUFFER = 400
_SEARCH_WORK = 2_000_000


class Item(NamedTuple):
    """`size` bytes that are in use from `first` to `last`, both included."""

    size: int
    first: int
    last: int


def lower_bound(items: Sequence[Item]) -> int:
    """Return the largest sum of sizes in use at one time."""
    changes = (-items[k].size if ends else items[k].size for _, ends, k in _events(items))
    return max(accumulate(changes), default=0)


def extent(items: Sequence[Item], offsets: Sequence[int]) -> int:
    """Return the bytes that a packing spans."""
    return max((at + item.size for item, at in zip(items, offsets, strict=True)), default=0)


def pack(items: Sequence[Item]) -> list[int]:
    """Return an offset for each item. Each is a sum of sizes, so it keeps their alignment."""
    bound = lower_bound(items)
    best: list[int] = []
    smallest = None
    for attempt, offsets in enumerate(_packings(items, bound)):
        size = extent(items, offsets)
        if smallest is None or size < smallest:
            best, smallest = offsets, size
        if smallest <= bound * (_CLOSE_ENOUGH if attempt < 16 else _ACCEPTABLE):
            break
    return best


def _events(items: Sequence[Item]) -> list[tuple[int, bool, int]]:
    """Return (time, whether it is an end, item) in order. Starts come before ends."""
    starts = [(item.first, False, k) for k, item in enumerate(items)]
    return sorted(starts + [(item.last, True, k) for k, item in enumerate(items)])


def _packings(items: Sequence[Item], bound: int) -> Iterator[list[int]]:
    yield _sweep(items)
    yield _sweep([Item(size, -last, -first) for size, first, last in items])
    items = _compressed(items)
    budget = _SEARCH_WORK + _WORK_PER_BUFFER * len(items)
    chance = random.Random(0)
    rankings = [
        [float(item.size) for item in items],
        [float(item.size * (item.last - item.first + 1)) for item in items],
        [item.last - item.first + item.size / (bound + 1) + 1 for item in items],
    ]
    while budget > 0:
        for rank in rankings:
            space = _Space(max(item.last for item in items) + 1)
            offsets = [0] * len(items)
            for k in sorted(range(len(items)), key=rank.__getitem__, reverse=True):
                offsets[k] = space.place(items[k])
                if space.work > budget:
                    return
            budget -= space.work
            yield offsets
            # Whatever ended up too high is placed earlier next time.
            for k, item in enumerate(items):
                if offsets[k] + item.size > bound:
                    rank[k] *= 1 + chance.random()


def _sweep(items: Sequence[Item]) -> list[int]:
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

    for _, ends, k in _events(items):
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


def _compressed(items: Sequence[Item]) -> list[Item]:
    """Renumber time as coarsely as leaves the same items overlapping."""
    first, last = [0] * len(items), [0] * len(items)
    now, ended = 0, False
    for _, ends, k in _events(items):
        now += ended and not ends
        ended = ends
        (last if ends else first)[k] = now
    return [Item(item.size, first[k], last[k]) for k, item in enumerate(items)]


class _Space:
    """The bytes taken at each time, as a segment tree over time.

    A node lists the bytes that are taken throughout its span, and those taken at some time in it.
    Each list holds the sorted starts and ends of disjoint ranges.
    """

    def __init__(self, duration: int) -> None:
        self.work = 0
        self._leaves = 1 << (duration - 1).bit_length()
        self._throughout: list[list[int]] = [[] for _ in range(2 * self._leaves)]
        self._sometime: list[list[int]] = [[] for _ in range(2 * self._leaves)]

    def place(self, item: Item) -> int:
        """Take the lowest bytes that are free all the time that `item` needs them."""
        inside, above = self._nodes(item)
        lists = [self._sometime[n] for n in inside] + [self._throughout[n] for n in above]
        taken = sorted(r for bounds in lists for r in zip(bounds[::2], bounds[1::2], strict=True))
        self.work += len(lists) + len(taken)
        offset = 0
        for start, end in taken:
            if offset + item.size <= start:
                break
            offset = max(offset, end)
        if item.size:
            for node in inside:
                _occupy(self._throughout[node], offset, offset + item.size)
            for node in (*inside, *above):
                _occupy(self._sometime[node], offset, offset + item.size)
        return offset

    def _nodes(self, item: Item) -> tuple[list[int], set[int]]:
        """Return the nodes that make up the item's span, and their ancestors."""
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
        return inside, above


def _occupy(bounds: list[int], start: int, end: int) -> None:
    low, high = bisect_left(bounds, start), bisect_right(bounds, end)
    bounds[low:high] = [start][low % 2 :] + [end][high % 2 :]
