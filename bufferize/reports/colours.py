"""Give each buffer one of a few colours, so that those that are seen together differ."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from bufferize.reports.listing import Listing
from bufferize.reports.report import Lifetime, Report

COLOURS = 10  # As many as assets/page.css defines.
_SAME_LINE = 100.0
_LARGE_AND_LIVE = 0.4

# Two buffers, each by the id of its allocation, and the harm if they have one colour.
_Clash = tuple[int, int, float]


def buffer_colours(report: Report, listing: Listing) -> list[int]:
    """Return a colour for each of the report's lifetimes. Ties go to the colours in turn."""
    harm: defaultdict[int, dict[int, float]] = defaultdict(dict)
    ordered = sorted(report.lifetimes, key=lambda life: (life.first, -life.last))
    clashes = list(_near_in_source(report, listing))
    # The timeline is drawn with the buffers of dynamic size, or without.
    for drawn in (ordered, [life for life in ordered if life.bytes]):
        clashes += [*_near_in_time(drawn), *_both_live(drawn)]
    for a, b, weight in clashes:
        harm[a][b] = harm[b][a] = max(harm[a].get(b, 0.0), weight)
    chosen: dict[int, int] = {}
    for buffer in dict.fromkeys(life.spot.point for life in report.lifetimes):
        costs = {(len(chosen) + k) % COLOURS: 0.0 for k in range(COLOURS)}
        for other, weight in harm[buffer].items():
            if other in chosen:
                costs[chosen[other]] += weight
        chosen[buffer] = min(costs, key=costs.__getitem__)
    return [chosen[life.spot.point] for life in report.lifetimes]


def _near_in_source(report: Report, listing: Listing) -> Iterator[_Clash]:
    buffers = {life.spot.point for life in report.lifetimes}
    mentions = sorted(
        (span.row, buffer)
        for point, buffer in report.memory.items()
        if buffer in buffers and (span := listing.span(point))
    )
    for buffer, other, lines in _recent_pairs(mentions):
        yield buffer, other, 1 / lines if lines else _SAME_LINE


def _near_in_time(ordered: Iterable[Lifetime]) -> Iterator[_Clash]:
    """Buffers that begin in a row are next to each other in the timeline's stack."""
    for buffer, other, steps in _recent_pairs(enumerate(life.spot.point for life in ordered)):
        yield buffer, other, 1 / steps**2


def _both_live(ordered: Iterable[Lifetime]) -> Iterator[_Clash]:
    """Pair each buffer with the largest ones that are live when it begins."""
    largest: list[Lifetime] = []
    for life in ordered:
        largest = [other for other in largest if other.last >= life.first]
        yield from ((life.spot.point, other.spot.point, _LARGE_AND_LIVE) for other in largest)
        largest = sorted([*largest, life], key=lambda each: -(each.bytes or math.inf))[:COLOURS]


def _recent_pairs(mentions: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
    """Pair the buffer at each position with the last few others, and give their distance."""
    recent: dict[int, int] = {}
    for position, buffer in mentions:
        recent.pop(buffer, None)
        yield from ((buffer, other, position - seen) for other, seen in recent.items())
        recent[buffer] = position
        if len(recent) > COLOURS:
            del recent[next(iter(recent))]
