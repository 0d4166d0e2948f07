"""Skim the sections and tables of MLIR bytecode. Damage shows as a `LookupError`.

The format is described in https://mlir.llvm.org/docs/BytecodeFormat/.
"""

from collections.abc import Iterator

MAGIC = b"ML\xefR"
PRODUCER_START = len(MAGIC) + 1  # The format's version takes one byte.

STRINGS, DIALECTS, ENTRIES, ENTRY_SIZES, OPS = range(5)
# The versions of the format that brought each change.
DIALECT_VERSIONS, NESTED_SECTIONS, ORDERED_USES, OPTIONAL_LOCATIONS, FLAGGED_NAMES, NEWEST = range(
    1, 7
)

# The fields of the builtin attributes and types that hold others, by their codes. "a" is an
# attribute, "t" a type and "n" a number. A capital is a counted list, and "D" one of pairs.
_CONTAINERS = {
    "a": {0: "A", 1: "D", 10: "aa", 12: "A", 13: "Aa", 14: "aa", 21: "a"},
    "t": {2: "TT", 9: "t", 10: "Nta", 11: "aNta", 13: "Nt", 14: "aNt", 15: "T", 16: "t", 17: "at"}
    | {18: "t", 19: "Nt"},
}
_TYPED_ATTRIBUTES = {3: "nt", 20: "taa"} | dict.fromkeys((6, 8, 9, 16, 17, 18, 19), "t")
"""Their text has no bracket around the type, so they add no level."""
Entry = tuple[str, int]
"""An attribute or a type, as "a" or "t" and its index."""


def producer(data: bytes) -> str | None:
    """Return the name and version of the program that wrote `data`, if that is legible."""
    name, end, _ = data[PRODUCER_START:100].partition(b"\0")
    return name.decode() if end and name.isascii() and name.decode().isprintable() else None


class Reader:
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

    def part(self, size: int) -> "Reader":
        """Skip `size` bytes, and return a reader of them."""
        self.at += size
        return Reader(self.data, self.at - size, self.at)

    def rest(self) -> bytes:
        return self.data[self.at : self.end]

    def header(self) -> tuple[int, int, int]:
        """Go to the contents of a section, and return its kind, size and alignment."""
        kind, size, alignment = self.byte(), self.number(), 1
        if kind & 0x80:
            alignment = self.number() or 1
            self.at += -self.at % alignment
        return kind & 0x7F, size, alignment


class Bytecode:
    """A file of a known version. `sections` has the start, end and alignment of each kind."""

    def __init__(self, data: bytes) -> None:
        file = Reader(data, len(MAGIC), len(data))
        self.data = data
        self.version = file.number()
        if self.version > NEWEST:
            raise LookupError(f"version {self.version} is not known")
        while file.byte():  # The producer's name.
            pass
        self.header = data[: file.at]
        self.sections: dict[int, tuple[int, int, int]] = {}
        while file.at < file.end:
            kind, size, alignment = file.header()
            self.sections[kind] = file.part(size).at, file.at, alignment

    def section(self, kind: int) -> Reader:
        return Reader(self.data, *self.sections[kind][:2])

    def names(self) -> tuple[list[bytes], list[bytes]]:
        """Return the names of the dialects, and those of the ops."""
        return _names(self.section(DIALECTS), _strings(self.section(STRINGS)), self.version)

    def entries(self) -> Iterator[tuple[Entry, int, bool, Reader]]:
        """Yield each entry, with its dialect, whether it is written as text, and its bytes."""
        return _entries(self.section(ENTRY_SIZES), self.section(ENTRIES))


def _strings(reader: Reader) -> list[Reader]:
    sizes = reader.numbers(reader.number())
    return [reader.part(size) for size in reversed(sizes)]


def _names(reader: Reader, strings: list[Reader], version: int) -> tuple[list[bytes], list[bytes]]:
    def name(is_flagged: bool) -> tuple[bytes, int]:
        index, flag = divmod(reader.number(), 2 if is_flagged else 1)
        return strings[index].rest()[:-1], flag

    dialects, ops = [], []
    for _ in range(reader.number()):
        dialect, has_version = name(version >= DIALECT_VERSIONS)
        dialects.append(dialect)
        if has_version:
            reader.part(reader.header()[1])
    if version >= OPTIONAL_LOCATIONS:
        reader.number()  # Of ops.
    while reader.at < reader.end:
        dialect = dialects[reader.number()]
        for _ in range(reader.number()):
            ops.append(dialect + b"." + name(version >= FLAGGED_NAMES)[0])
    return dialects, ops


def _entries(sizes: Reader, bodies: Reader) -> Iterator[tuple[Entry, int, bool, Reader]]:
    for table, count in zip("at", sizes.numbers(2), strict=True):
        index = 0
        while index < count:
            dialect = sizes.number()
            for size in sizes.numbers(sizes.number()):
                yield (table, index), dialect, not size & 1, bodies.part(size >> 1)
                index += 1


def builtin_parts(entry: Entry, body: Reader) -> tuple[int, list[Entry]]:
    """Return the brackets that a builtin attribute or type opens in text, and what it holds."""
    kind = body.number()
    if fields := _CONTAINERS[entry[0]].get(kind):
        return 1, _parts(body, fields)
    return 0, _parts(body, _TYPED_ATTRIBUTES.get(kind, "") if entry[0] == "a" else "")


def _parts(body: Reader, fields: str) -> list[Entry]:
    parts = []
    for field in fields:
        count = 1 if field.islower() else body.number() * (2 if field == "D" else 1)
        table = "a" if field == "D" else field.lower()
        parts += [(table, index) for index in body.numbers(count)]
    return parts
