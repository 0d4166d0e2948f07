"""The arenas of a plan for the page, with each planned buffer tied to its allocation."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from bufferize.memory.plan import Arena, Plan
from bufferize.reports.data import Json
from bufferize.reports.index import Index
from bufferize.reports.report import Lifetime, Report, Spot

_POSITION = re.compile(r":(\d+):(\d+)")


def packed_sites(plan: Plan, report: Report, index: Index) -> set[int]:
    """Return the sites of the allocations that are known to lie in an arena."""
    ties = (k for _, tied in _tied_arenas(plan, report, index) for k in tied.values())
    return {report.lifetimes[k].spot.point for k in ties}


def arena_maps(plan: Plan, report: Report, index: Index) -> list[Json]:
    """A buffer's `lifetime` is an index into the report's, or None if that is not certain."""
    maps = []
    for arena, tied in _tied_arenas(plan, report, index):
        buffers = [
            vars(buffer) | {"place": buffer.place._asdict(), "lifetime": tied.get(k)}
            for k, buffer in enumerate(arena.buffers)
        ]
        maps.append(vars(arena) | {"buffers": buffers})
    return maps


def _tied_arenas(plan: Plan, report: Report, index: Index) -> list[tuple[Arena, dict[int, int]]]:
    types = {(item.spot.point, item.bytes): item.type for item in report.allocations}
    kinds = [(life.function, types.get((life.spot.point, life.bytes))) for life in report.lifetimes]
    return [(arena, _ties(arena, report.lifetimes, kinds, index)) for arena in plan.arenas]


def _ties(
    arena: Arena, lifetimes: Sequence[Lifetime], kinds: Sequence[Hashable], index: Index
) -> dict[int, int]:
    """A buffer is allocated where its life begins, as before a loop, or else at its own op.

    Buffers of one type at one place are paired in order, if there are as many on each side.
    """
    tied: dict[int, int] = {}
    order = sorted(range(len(lifetimes)), key=lambda k: lifetimes[k].spot.point)
    begins = [_spot_at(index, life.first) or life.spot for life in lifetimes]
    for spots in (begins, [life.spot for life in lifetimes]):
        taken = set(tied.values())
        offered, wanted = defaultdict(list), defaultdict(list)
        for k in order:
            if k not in taken:
                offered[kinds[k], _position(spots[k])].append(k)
        for k, buffer in enumerate(arena.buffers):
            if k not in tied:
                position = buffer.place.line, buffer.place.column
                wanted[(arena.function, buffer.type), position].append(k)
        for key, planned in wanted.items():
            if len(planned) == len(offered[key]):
                tied.update(zip(planned, offered[key], strict=True))
    return tied


def _spot_at(index: Index, point: int) -> Spot | None:
    return index.spot(point) if index.op(point) in index.op_names else None


def _position(spot: Spot) -> tuple[int, int]:
    """A plan goes by an op's explicit location, if it has one."""
    if spot.origin is None:
        return spot.place.line, spot.place.column
    found = _POSITION.search(spot.origin)
    return (int(found[1]), int(found[2])) if found else (0, 0)
