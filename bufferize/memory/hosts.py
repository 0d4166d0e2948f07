"""Share temporaries out between an arena and the results that are not written yet.

An arena is held as long as any buffer in it, so it adds to the results even where the temporaries
themselves are dead by then. A result that hosts temporaries makes up for that.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from bufferize.memory.packing import compressed, lower_bound, pack
from bufferize.memory.placement import Item, Space

_WORTH_HOSTING = 1.01
_WORTH_GROWING = 1.03
_NEGLIGIBLE_BYTES = 256
_WORK_PER_BUFFER = 200
_BASE_WORK = 50_000


class Share(NamedTuple):
    """The offset of each item that lies in the result `host`, or else in an arena of its own."""

    host: int | None
    offsets: dict[int, int]


def share_out(items: Sequence[Item], results: Sequence[Item], may_grow: bool) -> list[Share]:
    """Place each item. If nothing else keeps the peak down, one result `may_grow` into the arena.

    The results must end after all items. Each lies at the offset 0 of its own memory.
    """
    bound = lower_bound([*items, *results])
    guests: list[Share] = []
    grown: int | None = None
    peak = _peak(items, results, guests, None)
    if results and peak > _WORTH_HOSTING * bound + _NEGLIGIBLE_BYTES:
        order = sorted(range(len(results)), key=lambda k: (-results[k].size, -results[k].first))
        hosted = _fill(items, results, order, bound)
        if (lower := _peak(items, results, hosted, None)) < peak:
            guests, peak = hosted, lower
        if may_grow and peak > _WORTH_GROWING * bound + _NEGLIGIBLE_BYTES:
            hosted = _fill(items, results, order[1:], bound)
            if _WORTH_HOSTING * _peak(items, results, hosted, order[0]) < peak:
                guests, grown = hosted, order[0]
    rest = _rest(items, guests)
    if not rest:
        return guests
    pinned = [] if grown is None else [results[grown]]
    offsets = pack([*pinned, *(items[k] for k in rest)], bool(pinned))
    return [Share(grown, dict(zip(rest, offsets[len(pinned) :], strict=True))), *guests]


def _rest(items: Sequence[Item], guests: list[Share]) -> list[int]:
    taken = {k for share in guests for k in share.offsets}
    return [k for k in range(len(items)) if k not in taken]


def _peak(
    items: Sequence[Item], results: Sequence[Item], guests: list[Share], grown: int | None
) -> int:
    """Return the most that is allocated at once, if the arena is packed perfectly."""
    blocks = dict(enumerate(results))
    for host, offsets in guests:
        assert host is not None
        first = min(items[k].first for k in offsets)
        blocks[host] = results[host]._replace(first=min(first, results[host].first))
    rest = [items[k] for k in _rest(items, guests)] + ([] if grown is None else [blocks.pop(grown)])
    if rest:
        blocks[-1] = Item(lower_bound(rest), min(x.first for x in rest), max(x.last for x in rest))
    return lower_bound(list(blocks.values()))


def _fill(
    items: Sequence[Item], results: Sequence[Item], hosts: list[int], bound: int
) -> list[Share]:
    """Fill the `hosts`, largest first, with the items that are in use when most is needed."""
    if not hosts:
        return []
    timed = compressed([*items, *results])
    items, results = timed[: len(items)], timed[len(items) :]
    duration = max(item.last for item in timed) + 1
    walls = [0, *accumulate(results[k].size for k in hosts)]
    space = Space(duration)
    for k, wall in zip(hosts, walls, strict=False):
        space.take(results[k], wall)
    loads, room = _highest_loads(items, duration), bound - sum(each.size for each in results)
    found: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for k in sorted(range(len(items)), key=lambda k: (-loads[k], -items[k].size)):
        if loads[k] <= room or space.work > _BASE_WORK + _WORK_PER_BUFFER * len(timed):
            break
        if 0 < items[k].size <= walls[1] and (offset := _fit(space, items[k], walls)) is not None:
            space.take(items[k], offset)
            at = bisect_right(walls, offset) - 1
            found[hosts[at]][k] = offset - walls[at]
    return [Share(*each) for each in sorted(found.items())]


def _fit(space: Space, item: Item, walls: list[int]) -> int | None:
    """Return the lowest free offset at which `item` lies between two walls, which come closer."""
    for start, end in space.gaps(item):
        at = bisect_right(walls, start)
        for low, high in zip([start, *walls[at : at + 1]], walls[at : at + 2], strict=False):
            if low + item.size <= min(end, high):
                return low
    return None


def _highest_loads(items: Sequence[Item], duration: int) -> list[int]:
    """Return for each item the largest sum of sizes at any time while it is in use."""
    changes = [0] * (duration + 1)
    for size, first, last in items:
        changes[first] += size
        changes[last + 1] -= size
    levels = [list(accumulate(changes))]  # Level n has the maxima over 2**n steps.
    while (step := 1 << len(levels) - 1) < duration:
        levels.append(list(map(max, levels[-1], levels[-1][step:])))
    spans = ((first, last, (last - first + 1).bit_length() - 1) for _, first, last in items)
    return [max(levels[n][first], levels[n][last + 1 - (1 << n)]) for first, last, n in spans]
