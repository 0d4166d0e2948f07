"""Assemble the report on one rewrite from its ledger and the derived relations."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from bufferize.analysis.relations import Rows
from bufferize.emit.driver import Rewritten
from bufferize.emit.ledger import Cost
from bufferize.ir.module import all_operations
from bufferize.ir.types import MemRef, byte_size, element_bytes
from bufferize.job import Job
from bufferize.reports import causes, loops, memory, savings
from bufferize.reports.arena_map import packed_sites
from bufferize.reports.cures import Advisor, heap_allocations
from bufferize.reports.index import Index, ids
from bufferize.reports.report import Arena, Group, Item, Lifetime, Report

# What is not known until run time still needs a rank in the report.
_GUESSED_TRIPS = 16
_GUESSED_EXTENT = 64
_GUESSED_ELEMENT_BYTES = 4

RELATIONS = (
    *memory.RELATIONS,
    *causes.RELATIONS,
    *loops.RELATIONS,
    *savings.RELATIONS,
    "op_opaque",
)


def build_report(job: Job, index: Index, rewritten: Rewritten) -> Report:
    rows, advisor = job.relations.fetch(RELATIONS), Advisor(job, index, rewritten)
    held = memory.Memory(index, rows, rewritten.pools)
    nest = loops.Loops(index, rows, advisor.ops)
    costs = [*rewritten.costs, *_conversions(index, rows, advisor)]
    entries = [pair for cost in costs for pair in _entries(index, cost, held, nest)]
    items = [item for _, item in entries]
    plan, on_memrefs = rewritten.plan, _ops_without_tensors(advisor)
    report = Report(
        file=job.source.name,
        groups=(Group(tuple(items)),),
        arenas=tuple(
            Arena(a.function, a.bytes, len(a.buffers), a.kind)
            for a in (plan.arenas if plan else ())
        ),
        savings=savings.find_savings(index, rows, rewritten),
        lifetimes=tuple(
            Lifetime(item.spot, item.function, item.bytes, *held.span(item.cause, item.spot.point))
            for item in items
            if item.kind == "allocation"
        ),
        memory=held.owners,
        heap_allocations=heap_allocations(rewritten),
        input_copies=on_memrefs["memref.copy"] + on_memrefs["linalg.copy"],
        input_allocations=on_memrefs["memref.alloc"],
    )
    packed = packed_sites(plan, report, index) if plan else set()
    why = causes.Causes(index, rows, advisor, rewritten, packed)
    # Only so many cures are tried, so the costliest go first.
    entries.sort(key=lambda pair: (pair[1].kind != "copy", -pair[1].weight))
    explained = (item._replace(reasons=item.reasons or why.of(cost)) for cost, item in entries)
    return replace(report, groups=_grouped(explained))


def _conversions(index: Index, rows: Rows, advisor: Advisor) -> Iterator[Cost]:
    """A `linalg.copy` that states no wish stays as it is, and the ledger does not have it."""
    wishes, opaque = ids(rows["wish"]), ids(rows["op_opaque"])
    for op, name in index.op_names.items():
        uses = [use for (use,) in index.uses_of.get(op, ())]
        if name == "linalg.copy" and uses and uses[0] not in wishes and op not in opaque:
            type = advisor.ops[op].uses[-1].value.type
            yield Cost("copy", "move", op, uses[0], MemRef(type.shape, type.element))


def _ops_without_tensors(advisor: Advisor) -> Counter[str]:
    ops = list(advisor.ops.values())
    names = Counter(op.name for op in all_operations(ops[0].handle))
    return names - Counter(op.name for op in ops if op.uses)


def _entries(
    index: Index, cost: Cost, held: memory.Memory, nest: loops.Loops
) -> Iterator[tuple[Cost, Item]]:
    around = nest.around(held.emitted_at(cost))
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
        (),
    )
    yield cost, item
    if cost.has_table:
        reasons = (causes.shape_table(index, cost),)
        yield cost, item._replace(type="memref<?xindex>", bytes=None, weight=trips, reasons=reasons)


def _guessed_bytes(type: MemRef) -> int:
    shape = (None,) if type.shape is None else type.shape
    elements = math.prod(_GUESSED_EXTENT if n is None else n for n in shape)
    return elements * (element_bytes(type.element) or _GUESSED_ELEMENT_BYTES)


def _grouped(items: Iterable[Item]) -> tuple[Group, ...]:
    by_cause: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in sorted(items, key=lambda item: (-item.weight, item.spot.point, item.kind)):
        first = item.reasons[0]
        by_cause[first.code, first.root, first.remedy, first.cap].append(item)
    groups = [Group(tuple(members)) for members in by_cause.values()]
    return tuple(sorted(groups, key=lambda group: (not group.copies, -group.weight)))
