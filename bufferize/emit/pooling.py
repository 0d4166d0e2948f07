"""Let allocations of one kind take turns, by the lifetimes that the rules give them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from bufferize.analysis.relations import Rows
from bufferize.datalog import numbers, pairs

_LONGEST_WAIT = 1024
"""A dead buffer waits for at most so many events among buffers of other kinds."""
_SLACK = 64
"""A large buffer is not allocated anew to save this fraction of the peak."""
_LARGE = 16
"""A buffer is large if it is more than this fraction of the peak."""


class _Buffer(NamedTuple):
    start: int
    last: int
    site: int


class Pools:
    """`owner` gives the earlier site whose memory a site takes, and `before` the loop in front of
    which a site is allocated. `spans` has the ids between which each allocation is needed.
    """

    def __init__(
        self,
        rows: Rows,
        ends: Mapping[int, tuple[int, int]],
        sizes: Mapping[int, int],
        destinations: Mapping[int, int],
    ) -> None:
        """`ends` has the block and the end of each loop, and `sizes` the bytes of each site.

        Sites with one of the same `destinations` write one tensor of the source.
        """
        self._destinations = destinations
        self.owner: dict[int, int] = {}
        self.before = pairs(rows["hoistable"])
        self.spans: dict[int, tuple[int, int]] = {}
        self._sizes = sizes
        self._kinds: dict[int, Hashable] = {int(row[0]): row[1:] for row in rows["site_kind"]}
        self._escaping = {site for (site,) in rows["first_escapes"]}
        self._fresh = {site for (site,) in rows["site_fresh"]}
        scopes: defaultdict[int, list[_Buffer]] = defaultdict(list)
        for site, block, start, last in numbers(rows["lifetime"]):
            scopes[self.before.get(site) or block].append(_Buffer(start, last, site))
        # What is taken out of a loop is there all the time, so to wait costs nothing.
        for loop in set(self.before.values()):
            block, end = ends[loop]
            owners = self._share(scopes.pop(loop), minds_peak=False)
            scopes[block] += [_Buffer(loop, end, site) for site in owners]
        for buffers in scopes.values():
            self._share(buffers, minds_peak=True)

    def _share(self, buffers: list[_Buffer], minds_peak: bool) -> list[int]:
        """Assign owners, and return the sites that have none."""
        events = [(start, False, site) for start, _, site in buffers]
        events += [(last, True, site) for _, last, site in buffers if site not in self._escaping]
        events.sort()
        waits = list(self._waits(events))
        if minds_peak and len({self._kinds.get(buffer.site) for buffer in buffers}) > 1:
            waits = self._affordable(events, waits)
        for freed, taken in sorted(waits):
            dead, site = events[freed][2], events[taken][2]
            self.owner[site] = self.owner.get(dead, dead)
        for start, last, site in sorted(buffers):
            owner = self.owner.get(site, site)
            self.spans[owner] = (start if owner == site else self.spans[owner][0], last)
        return [buffer.site for buffer in buffers if buffer.site not in self.owner]

    def _waits(self, events: list[tuple[int, bool, int]]) -> Iterator[tuple[int, int]]:
        """Pair each start with the latest end of its kind that is not taken yet."""
        dead: defaultdict[Hashable, list[int]] = defaultdict(list)
        for at, (_, ends, site) in enumerate(events):
            if (kind := self._kinds.get(site)) is None:
                continue
            if ends:
                dead[kind].append(at)
            elif dead[kind] and site not in self._fresh:
                yield dead[kind].pop(), at

    def _affordable(
        self, events: list[tuple[int, bool, int]], waits: list[tuple[int, int]]
    ) -> list[tuple[int, int]]:
        """Keep the waits that stay within the peak of the source. Small buffers give way first."""
        sizes = [self._sizes[site] for _, _, site in events]
        load = list(
            accumulate(-n if ends else n for n, (_, ends, _) in zip(sizes, events, strict=True))
        )
        peak, kept = self._source_peak(events), []
        for freed, taken in sorted(waits, key=lambda wait: (-sizes[wait[0]], wait[1] - wait[0])):
            size = sizes[freed]
            limit = peak + peak // _SLACK * (size > peak // _LARGE)
            if taken - freed > _LONGEST_WAIT:
                continue
            if (
                all(ends for _, ends, _ in events[freed:taken])
                or max(load[freed:taken]) + size <= limit
            ):
                load[freed:taken] = [n + size for n in load[freed:taken]]
                kept.append((freed, taken))
        return kept

    def _source_peak(self, events: list[tuple[int, bool, int]]) -> int:
        """Return the peak if a shared destination keeps one buffer until its last user ends."""
        keys = [self._destinations.get(site, -site) for _, _, site in events]
        last = {key: at for at, key in enumerate(keys)}
        live, idle = Counter[int](), dict[int, int]()
        load = peak = 0
        for at, ((_, ends, site), key) in enumerate(zip(events, keys, strict=True)):
            live[key] += -1 if ends else 1
            if not ends:
                load += self._sizes[site] - idle.pop(key, 0)
            elif live[key] or at == last[key]:
                load -= self._sizes[site]
            else:
                idle[key] = self._sizes[site]
            peak = max(peak, load)
        return peak
