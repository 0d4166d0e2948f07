"""Hold bytecode to the limits of text before MLIR reads it, by skimming its tables and its ops.

Nothing is built, and the bytes of constants are skipped. MLIR's reader reports any damage.
The format is described in https://mlir.llvm.org/docs/BytecodeFormat/.
"""

from collections.abc import Iterator
from contextlib import suppress

from bufferize.errors import BufferizeError, Place
from bufferize.ir import limits
from bufferize.ir.bytecode import MAGIC
from bufferize.ir.strings import is_utf8, unreadable

_STRINGS, _DIALECTS, _ENTRIES, _ENTRY_SIZES, _OPS = range(5)
_ATTRIBUTES, _RESULTS, _OPERANDS, _SUCCESSORS, _REGIONS, _USE_ORDERS, _PROPERTIES = (
    1 << bit for bit in range(7)
)
# The versions of the format that brought each change.
_DIALECT_VERSIONS, _NESTED_SECTIONS, _ORDERED_USES, _OPTIONAL_LOCATIONS, _FLAGGED_NAMES, _NEWEST = (
    range(1, 7)
)

# The fields of the builtin attributes and types that hold others, by their codes. "a" is an
# attribute, "t" a type and "n" a number. A capital is a counted list, and "D" one of pairs.
_CONTAINERS = {
    "a": {0: "A", 1: "D", 10: "aa", 12: "A", 13: "Aa", 14: "aa", 21: "a"},
    "t": {2: "TT", 9: "t", 10: "Nta", 11: "aNta", 13: "Nt", 14: "aNt", 15: "T", 16: "t", 17: "at"}
    | {18: "t", 19: "Nt"},
}
_TYPED_ATTRIBUTES = {3: "nt", 6: "t", 16: "t", 18: "t", 19: "t", 20: "taa"}
"""Their text has no bracket around the type, so they add no level."""

_Entry = tuple[str, int]
"""An attribute or a type, as "a" or "t" and its index."""


class _Reader:
    """A position in the file, and the end of its section."""

    def __init__(self, data: bytes, at: int, end: int) -> None:
        self.data = data
        self.at = at
        self.end = end

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def number(self) -> int:
        """Read a number, whose first byte gives its length in trailing zero bits."""
        at = self.at
        first = self.data[at]
        if first & 1:
            self.at = at + 1
            return first >> 1
        size = (first & -first).bit_length() or 9
        self.at = at + size
        return int.from_bytes(self.data[at : at + size], "little") >> min(size, 8)

    def numbers(self, count: int) -> list[int]:
        return [self.number() for _ in range(count)]

    def part(self, size: int) -> "_Reader":
        """Skip `size` bytes, and return a reader of them."""
        self.at += size
        return _Reader(self.data, self.at - size, self.at)

    def rest(self) -> bytes:
        return self.data[self.at : self.end]

    def header(self) -> tuple[int, int]:
        """Go to the contents of a section, and return its kind and size."""
        kind, size = self.byte(), self.number()
        if kind & 0x80:
            alignment = self.number() or 1
            self.at += -self.at % alignment
        return kind & 0x7F, size


def check_bytecode(data: bytes, name: str) -> None:
    """Refuse bytecode that nests too deeply, or that has names which the bindings cannot read."""
    with suppress(LookupError):
        file = _Reader(data, len(MAGIC), len(data))
        if (version := file.number()) > _NEWEST:
            return
        while file.byte():  # The producer's name.
            pass
        sections = {}
        while file.at < file.end:
            kind, size = file.header()
            sections[kind] = file.part(size)
        if message := next(_faults(sections, version), None):
            raise BufferizeError(message, Place(name))


def _faults(sections: dict[int, _Reader], version: int) -> Iterator[str]:
    if _regions_too_deep(sections[_OPS], version):
        yield limits.TOO_MANY_REGIONS
    dialects, ops = _names(sections[_DIALECTS], _strings(sections[_STRINGS]), version)
    yield from (unreadable("an op's name", op) for op in ops if not is_utf8(op))
    levels: dict[_Entry, int] = {}
    parts: dict[_Entry, list[_Entry]] = {}
    for entry, dialect, is_text, body in _entries(sections[_ENTRY_SIZES], sections[_ENTRIES]):
        if is_text:
            if not is_utf8(text := body.rest()[:-1]):
                yield unreadable("the text of an attribute or type", text)
            code = limits.code_of(text)
            if limits.too_long(code):
                yield limits.TOO_MANY_OPERATORS
            levels[entry] = limits.depth(code)
        elif dialects[dialect] == b"builtin":
            kind = body.number()
            if fields := _CONTAINERS[entry[0]].get(kind):
                levels[entry], parts[entry] = 1, _parts(body, fields)
            elif entry[0] == "a" and kind in _TYPED_ATTRIBUTES:
                levels[entry], parts[entry] = 0, _parts(body, _TYPED_ATTRIBUTES[kind])
    if _entries_too_deep(levels, parts):
        yield limits.TOO_MANY_BRACKETS


# Ops


def _regions_too_deep(reader: _Reader, version: int) -> bool:
    """The module's own region is not counted, since text may leave it out."""
    stack = [_block(reader, version)]
    while stack and len(stack) <= limits.MAX_REGIONS + 2:
        if (count := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(_regions(reader, version, count))
    return bool(stack)


def _regions(reader: _Reader, version: int, count: int) -> Iterator[int]:
    for _ in range(count):
        if blocks := reader.number():
            reader.number()  # Of values.
        for _ in range(blocks):
            yield from _block(reader, version)


def _block(reader: _Reader, version: int) -> Iterator[int]:
    """Skip a block. Stop before the regions of each op that has any, and yield their number."""
    number = reader.number
    ops, has_arguments = divmod(number(), 2)
    if has_arguments:
        for _ in range(arguments := number()):
            if number() & 1 or version < _OPTIONAL_LOCATIONS:
                number()
        if version >= _ORDERED_USES and reader.byte():
            _skip_use_orders(reader, arguments)
    for _ in range(ops):
        _, has, _ = number(), reader.byte(), number()  # Its name, its parts and its location.
        reader.numbers((has & (_ATTRIBUTES | _PROPERTIES)).bit_count())
        results = len(reader.numbers(number())) if has & _RESULTS else 0
        for _ in range((has & (_OPERANDS | _SUCCESSORS)).bit_count()):
            reader.numbers(number())
        if has & _USE_ORDERS and version >= _ORDERED_USES:
            _skip_use_orders(reader, results)
        if has & _REGIONS:
            regions, is_isolated = divmod(number(), 2)
            if regions and is_isolated and version >= _NESTED_SECTIONS:
                reader.header()
            yield regions


def _skip_use_orders(reader: _Reader, values: int) -> None:
    for _ in range(reader.number() if values > 1 else 1):
        if values > 1:
            reader.number()
        reader.numbers(reader.number() >> 1)


# Names


def _strings(reader: _Reader) -> list[_Reader]:
    sizes = reader.numbers(reader.number())
    return [reader.part(size) for size in reversed(sizes)]


def _names(
    reader: _Reader, strings: list[_Reader], version: int
) -> tuple[list[bytes], list[bytes]]:
    """Return the names of the dialects, and those of the ops."""

    def name(is_flagged: bool) -> tuple[bytes, int]:
        index, flag = divmod(reader.number(), 2 if is_flagged else 1)
        return strings[index].rest()[:-1], flag

    dialects, ops = [], []
    for _ in range(reader.number()):
        dialect, has_version = name(version >= _DIALECT_VERSIONS)
        dialects.append(dialect)
        if has_version:
            reader.part(reader.header()[1])
    if version >= _OPTIONAL_LOCATIONS:
        reader.number()  # Of ops.
    while reader.at < reader.end:
        dialect = dialects[reader.number()]
        for _ in range(reader.number()):
            ops.append(dialect + b"." + name(version >= _FLAGGED_NAMES)[0])
    return dialects, ops


# Attributes and types


def _entries(sizes: _Reader, bodies: _Reader) -> Iterator[tuple[_Entry, int, bool, _Reader]]:
    """Yield each entry, with its dialect, whether it is written as text, and its bytes."""
    for table, count in zip("at", sizes.numbers(2), strict=True):
        index = 0
        while index < count:
            dialect = sizes.number()
            for size in sizes.numbers(sizes.number()):
                yield (table, index), dialect, not size & 1, bodies.part(size >> 1)
                index += 1


def _parts(body: _Reader, fields: str) -> list[_Entry]:
    parts = []
    for field in fields:
        count = 1 if field.islower() else body.number() * (2 if field == "D" else 1)
        table = "a" if field == "D" else field.lower()
        parts += [(table, index) for index in body.numbers(count)]
    return parts


def _entries_too_deep(levels: dict[_Entry, int], parts: dict[_Entry, list[_Entry]]) -> bool:
    """Add up the `levels` of each chain of parts. An entry that holds itself has no end."""
    depths: dict[_Entry, int] = {}
    pending = [(entry, False) for entry in levels]
    while pending:
        entry, is_ready = pending.pop()
        inner = parts.get(entry, ())
        if is_ready:
            depths[entry] = levels[entry] + max([depths.get(part, 0) for part in inner], default=0)
            if depths[entry] > limits.MAX_DEPTH:
                return True
        elif entry not in depths:
            depths[entry] = limits.MAX_DEPTH + 1
            pending += [(entry, True), *((part, False) for part in inner if part in levels)]
    return False
