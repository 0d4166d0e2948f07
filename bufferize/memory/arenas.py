"""Replace the temporaries that the rules find by views of one allocation per function."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Builder, segment_sizes
from bufferize.ir.module import Module
from bufferize.ir.nodes import Op
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, byte_size, element_bytes
from bufferize.memory.facts import Facts
from bufferize.memory.packing import extent, lower_bound, pack
from bufferize.memory.placement import Item
from bufferize.memory.plan import Arena, Plan, PlannedBuffer

_MAX_BYTES = 2**63 - 1


class _Temporary(NamedTuple):
    allocation: Op
    type: MemRef
    bytes: int
    first: int
    last: int


def plan_arenas(
    module: Module, alignment: int = 64, engine: str = "clingo", allocations: Sequence[Handle] = ()
) -> Plan:
    """Pack each function's static temporaries, in place, into one arena for each memory space.

    The arenas are not freed. `free_buffers` does that, and must run afterwards if at all. Give both
    the same `allocations`: those stay out of the arenas, so that their handles remain valid.
    """
    if alignment < 1 or alignment & (alignment - 1):
        raise BufferizeError(f"the alignment of an arena must be a power of two, not {alignment}")
    facts = Facts(module, allocations)
    values = {value.id: value for value in facts.outline.values}
    functions = {op.id: op for op in facts.outline.ops if op.name == "func.func"}
    groups: dict[tuple[Op, str | None], list[_Temporary]] = defaultdict(list)
    for id, function, first, last in facts.derive(["arena_buffer"], engine)["arena_buffer"]:
        value = values[id]
        size = byte_size(value.type)
        assert value.op is not None and size is not None
        temporary = _Temporary(value.op, value.type, size, first, last)
        groups[functions[function], value.type.space].append(temporary)
    arenas = [_lay_out(module, key[0], group, alignment) for key, group in groups.items()]
    builder = Builder(module.context)
    for ((function_op, _), group), arena in zip(groups.items(), arenas, strict=True):
        _carve(builder, function_op, group, arena)
    for group in groups.values():
        for temporary in group:
            temporary.allocation.handle.erase()
    return Plan(tuple(arenas))


def _alignment(temporary: _Temporary) -> int:
    """Return the alignment that the allocation asks for, or that its elements need."""
    asked = temporary.allocation.attribute("alignment")
    element = element_bytes(temporary.type.element) or 1
    return max(1 if asked is None else int(asked.value), element & -element)


def _lay_out(module: Module, function: Op, group: list[_Temporary], alignment: int) -> Arena:
    alignment = max(alignment, *map(_alignment, group))
    items = [Item(-(-t.bytes // alignment) * alignment, t.first, t.last) for t in group]
    offsets = pack(items)
    size = extent(items, offsets)
    if size > _MAX_BYTES:
        message = f"the temporaries of this function take {size} bytes, more than an index holds"
        raise BufferizeError(message, module.place(function.handle.location))
    buffers = tuple(
        PlannedBuffer(
            module.place(t.allocation.handle.location), str(t.type), at, t.bytes, t.first, t.last
        )
        for t, at in zip(group, offsets, strict=True)
    )
    name = symbol_name(function.attribute("sym_name"))
    return Arena(name, group[0].type.space, alignment, size, lower_bound(items), buffers)


def _carve(builder: Builder, function: Op, group: list[_Temporary], arena: Arena) -> None:
    builder.before(_anchor(function, group[0].allocation).handle, function.handle.location)
    attributes = {
        "alignment": f"{arena.alignment} : i64",
        "operandSegmentSizes": segment_sizes(0, 0),
    }
    type = MemRef((arena.bytes,), "i8", None, arena.memory_space)
    memory = builder.value("memref.alloc", (), type, attributes)
    for temporary, planned in zip(group, arena.buffers, strict=True):
        old = temporary.allocation.results[0].handle
        builder.before(temporary.allocation.handle)
        operands = [memory, builder.index(planned.offset)]
        old.replace_all_uses_with(builder.value("memref.view", operands, old.type))


def _anchor(function: Op, first: Op) -> Op:
    """Return the last op of the entry block that does not come after the first temporary."""
    entry = function.regions[0].blocks[0]
    return next(op for op in reversed(entry.ops) if op.id <= first.id)
