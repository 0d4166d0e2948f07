"""Keep the bindings' bytecode reader from hanging on a type deep inside an attribute.

Below five levels, that reader puts a part off until later, and forgets whether it was a type or an
attribute. It never does so with a part that it has read before. So the first op gets a *primer*
as its location, which lists such parts from the inside out.
"""

from graphlib import CycleError, TopologicalSorter

from bufferize.ir.bindings import ir
from bufferize.ir.bytecode_format import ENTRIES, ENTRY_SIZES, OPS, Bytecode, Entry, builtin_parts

_SAFE_HEIGHT = 4
_ARRAY, _TYPE_ATTRIBUTE, _FUSED_WITH_METADATA = 0, 6, 13
_PADDING = b"\xcb"


def primed(data: bytes) -> bytes | None:
    """Return `data` with a primer, or None if it needs none or is damaged."""
    try:
        file = Bytecode(data)
        builtin = file.names()[0].index(b"builtin")
        order = _endangered(file, builtin)
        return _joined(file, _with_primer(file, builtin, order)) if order else None
    except (LookupError, ValueError, CycleError):
        return None


def remove_primer(module: ir.Module) -> None:
    """Give the first op of the file its own location back. A module may have been put around it."""
    op = module.operation
    if not op.location.is_a_fused():
        op = module.body.operations[0].operation
    op.location = op.location.locations[0]


def _endangered(file: Bytecode, builtin: int) -> list[Entry]:
    """Return the tall entries that mix types and attributes, each after all that it holds."""
    parts = {
        entry: builtin_parts(entry, body)[1]
        for entry, dialect, is_text, body in file.entries()
        if dialect == builtin and not is_text
    }
    heights: dict[Entry, int] = {}
    mixed: set[Entry] = set()
    for entry in TopologicalSorter(parts).static_order():
        inner = parts.get(entry, ())
        heights[entry] = max((heights[part] + 1 for part in inner), default=0)
        if any(part[0] != entry[0] or part in mixed for part in inner):
            mixed.add(entry)
    needed = {entry for entry in mixed if heights[entry] > _SAFE_HEIGHT}
    for entry in reversed(heights):
        if entry in needed:
            needed.update(parts.get(entry, ()))
    return [entry for entry in heights if entry in needed]


def _with_primer(file: Bytecode, builtin: int, order: list[Entry]) -> dict[int, bytes]:
    """Return the sections that change. The new attributes follow the old ones."""
    sizes, ops = file.section(ENTRY_SIZES), file.section(OPS)
    attributes, types = sizes.numbers(2)
    first_group, seen, length = sizes.at, 0, 0
    while seen < attributes:
        sizes.number()  # The dialect.
        group = sizes.numbers(sizes.number())
        seen, length = seen + len(group), length + sum(size >> 1 for size in group)
    first_op = ops.at
    _, _, _ = ops.number(), ops.number(), ops.byte()  # The count of ops, a name and its parts.
    before_location, location = file.data[first_op : ops.at], ops.number()

    added: list[bytes] = []
    members: list[int] = []
    for table, index in order:
        members.append(index if table == "a" else attributes + len(added))
        if table == "t":
            added.append(_numbers(_TYPE_ATTRIBUTE, index))
    added.append(_numbers(_ARRAY, len(members), *members))
    added.append(_numbers(_FUSED_WITH_METADATA, 1, location, attributes + len(added) - 1))
    new_group = _numbers(builtin, len(added), *(len(body) << 1 | 1 for body in added))
    old_groups, bodies = file.data[first_group : sizes.at], file.section(ENTRIES).rest()
    attributes += len(added)
    return {
        ENTRY_SIZES: _numbers(attributes, types) + old_groups + new_group + sizes.rest(),
        ENTRIES: b"".join([bodies[:length], *added, bodies[length:]]),
        OPS: before_location + _numbers(attributes - 1) + ops.rest(),
    }


def _joined(file: Bytecode, changed: dict[int, bytes]) -> bytes:
    data = bytearray(file.header)
    for kind, (start, end, alignment) in file.sections.items():
        contents = changed.get(kind) or memoryview(file.data)[start:end]
        data += bytes([kind | 0x80]) + _numbers(len(contents), alignment)
        data += _PADDING * (-len(data) % alignment)
        data += contents
    return bytes(data)


def _numbers(*numbers: int) -> bytes:
    """Encode numbers of up to 56 bits, as `Reader.number` reads them."""
    sizes = ((number, max(1, -(-number.bit_length() // 7))) for number in numbers)
    return b"".join(((2 * n + 1) << (size - 1)).to_bytes(size, "little") for n, size in sizes)
