"""Give byte offsets to buffers, so that those in use at the same time do not overlap.

The best packing is NP-hard to find. Cheap methods go first, and the search stops when it is close
to the lower bound or has spent a budget of work that is proportional to the number of buffers.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, cycle, islice, zip_longest
from math import inf

from bufferize.memory.placement import Attempt, Item, events, first_fit, skyline, sweep

_Method = Callable[[Sequence[Item], Sequence[float], int], Attempt]

_CLOSE_ENOUGH = 1.01
_ACCEPTABLE = 1.04
_QUICK_ATTEMPTS = 16
_MAX_ROUNDS = 300
_WORK_PER_BUFFER = 150
_SEARCH_WORK = 1_000_000


def lower_bound(items: Sequence[Item]) -> int:
    """Return the largest sum of sizes in use at one time."""
    changes = (-items[k].size if ends else items[k].size for _, ends, k in events(items))
    return max(accumulate(changes), default=0)


def extent(items: Sequence[Item], offsets: Sequence[int]) -> int:
    """Return the bytes that a packing spans."""
    return max((at + item.size for item, at in zip(items, offsets, strict=True)), default=0)


def pack(items: Sequence[Item], pinned: bool = False) -> list[int]:
    """Return an offset for each item. Each is a sum of sizes, so it keeps their alignment.

    If the first item is `pinned`, it gets the offset 0. It must then be the last to end.
    """
    bound = lower_bound(items)
    best: list[int] = []
    smallest = None
    for attempt, offsets in enumerate(_packings(items, bound, pinned)):
        if pinned and offsets[0]:
            continue
        size = extent(items, offsets)
        if smallest is None or size < smallest:
            best, smallest = offsets, size
        if smallest <= bound * (_CLOSE_ENOUGH if attempt < _QUICK_ATTEMPTS else _ACCEPTABLE):
            break
    return best


def _packings(items: Sequence[Item], bound: int, pinned: bool) -> Iterator[list[int]]:
    yield sweep(items)
    yield sweep([Item(size, -last, -first) for size, first, last in items])
    items = compressed(items)
    by_size = [float(item.size) for item in items]
    by_area = [float(item.size * (item.last - item.first + 1)) for item in items]
    by_length = [item.last - item.first + 1 + item.size / (bound + 1) for item in items]
    if pinned:
        by_size[0] = by_area[0] = by_length[0] = inf
    searches = [
        _search(first_fit, items, [by_size, by_area, by_length], bound),
        _search(skyline, items, [by_length, by_area], bound),
    ]
    for pair in zip_longest(*searches):
        yield from (offsets for offsets in pair if offsets is not None)


def _search(
    method: _Method, items: Sequence[Item], rankings: list[list[float]], bound: int
) -> Iterator[list[int]]:
    """Try the rankings in turn, and each time promote the items that ended up above `bound`."""
    budget = _SEARCH_WORK + _WORK_PER_BUFFER * len(items)
    chance = random.Random(0)
    for rank in islice(cycle([list(rank) for rank in rankings]), _MAX_ROUNDS):
        offsets, work = method(items, rank, budget)
        if offsets is None:
            return
        budget -= work
        yield offsets
        for k, item in enumerate(items):
            if offsets[k] + item.size > bound:
                rank[k] *= 1 + chance.random()


def compressed(items: Sequence[Item]) -> list[Item]:
    """Renumber time as coarsely as leaves the same items overlapping."""
    first, last = [0] * len(items), [0] * len(items)
    now, ended = 0, False
    for _, ends, k in events(items):
        now += ended and not ends
        ended = ends
        (last if ends else first)[k] = now
    return [Item(item.size, first[k], last[k]) for k, item in enumerate(items)]
