"""Assemble the report on one rewrite from its ledger and the derived relations."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from bufferize.analysis.relations import Rows
from bufferize.emit.driver import Rewritten
from bufferize.emit.ledger import Cost
from bufferize.ir.types import MemRef, byte_size, element_bytes
from bufferize.job import Job
from bufferize.reports import causes, loops, savings
from bufferize.reports.index import Index
from bufferize.reports.report import Arena, Group, Item, Lifetime, Report

# What is not known until run time still needs a rank in the report.
_GUESSED_TRIPS = 16
_GUESSED_EXTENT = 64
_GUESSED_ELEMENT_BYTES = 4

_RELATIONS = ("point_memory", "memory_span", "memory_before")


def build_report(job: Job, index: Index, rewritten: Rewritten) -> Report:
    rows = job.relations.fetch(
        [*_RELATIONS, *causes.RELATIONS, *loops.RELATIONS, *savings.RELATIONS]
    )
    items = list(_items(job, index, rows, rewritten.costs))
    arenas = rewritten.plan.arenas if rewritten.plan else ()
    memory: dict[int, int] = dict(rows["point_memory"])
    return Report(
        file=job.source.name,
        groups=_grouped(items),
        arenas=tuple(Arena(a.function, a.bytes, len(a.buffers)) for a in arenas),
        savings=savings.find_savings(index, rows),
        lifetimes=tuple(_lifetimes(index, rows, memory, items)),
        memory=memory,
    )


def _items(job: Job, index: Index, rows: Rows, costs: Iterable[Cost]) -> Iterator[Item]:
    why, nest = causes.Causes(index, rows), loops.Loops(index, rows, job.outline)
    before: dict[int, int] = dict(rows["memory_before"])
    for cost in costs:
        is_site = cost.kind == "allocation" and cost.cause in ("operand", "result", "spare")
        around = nest.around(before.get(cost.subject, cost.op) if is_site else cost.op)
        trips = math.prod(_GUESSED_TRIPS if loop.trips is None else loop.trips for loop in around)
        item = Item(
            cost.kind,
            cost.cause,
            index.spot(cost.subject),
            index.function(cost.op),
            str(cost.type),
            byte_size(cost.type),
            around,
            trips * _guessed_bytes(cost.type),
            why.of(cost),
        )
        yield item
        if cost.kind == "allocation" and (cost.source or cost.type).shape is None:
            reason = causes.shape_table(index, cost)
            yield item._replace(type="memref<?xindex>", bytes=None, weight=trips, reasons=(reason,))


def _guessed_bytes(type: MemRef) -> int:
    shape = (None,) if type.shape is None else type.shape
    elements = math.prod(_GUESSED_EXTENT if n is None else n for n in shape)
    return elements * (element_bytes(type.element) or _GUESSED_ELEMENT_BYTES)


def _grouped(items: Iterable[Item]) -> tuple[Group, ...]:
    by_cause: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in sorted(items, key=lambda item: (-item.weight, item.spot.point)):
        by_cause[item.reasons[0].code, item.reasons[0].root].append(item)
    groups = [Group(tuple(members)) for members in by_cause.values()]
    return tuple(sorted(groups, key=lambda group: (not group.copies, -group.weight)))


def _lifetimes(
    index: Index, rows: Rows, memory: dict[int, int], items: Iterable[Item]
) -> Iterator[Lifetime]:
    spans = {owner: (first, last) for owner, first, last in rows["memory_span"]}
    for item in items:
        if item.kind == "allocation":
            point = item.spot.point
            first, last = spans.get(memory.get(point, point), (point, point))
            # The rules know nothing of a copy for a layout. It lasts no longer than its original.
            if item.cause in ("layout", "snapshot"):
                first = index.op(point)
            yield Lifetime(item.spot, item.function, item.bytes, first, last)
