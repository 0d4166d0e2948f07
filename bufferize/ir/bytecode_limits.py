"""Hold bytecode to the limits of text before MLIR reads it, by skimming its tables and its ops.

Nothing is built, and the bytes of constants are skipped. MLIR's reader reports any damage.
"""

from collections.abc import Iterator
from contextlib import suppress

from bufferize.errors import BufferizeError, Place
from bufferize.ir import limits
from bufferize.ir.bytecode_format import (
    NESTED_SECTIONS,
    OPS,
    OPTIONAL_LOCATIONS,
    ORDERED_USES,
    Bytecode,
    Entry,
    Reader,
    builtin_parts,
)
from bufferize.ir.strings import is_utf8, unreadable
from bufferize.support.patterns import lazy

_ATTRIBUTES, _RESULTS, _OPERANDS, _SUCCESSORS, _REGIONS, _USE_ORDERS, _PROPERTIES = (
    1 << bit for bit in range(7)
)
_IDENTITY_LAYOUT = lazy(rb"affine_map<(\([d\d, ]*\)) -> \1>")
"""Bytecode gives each plain memref this layout, which text leaves out."""


def check_bytecode(data: bytes, name: str) -> None:
    """Refuse bytecode that nests too deeply, or that has names which the bindings cannot read."""
    with suppress(LookupError):
        file = Bytecode(data)
        if message := next(_faults(file), None):
            raise BufferizeError(message, Place(name))


def _faults(file: Bytecode) -> Iterator[str]:
    if _regions_too_deep(file.section(OPS), file.version):
        yield limits.TOO_MANY_REGIONS
    dialects, ops = file.names()
    yield from (unreadable("an op's name", op) for op in ops if not is_utf8(op))
    levels: dict[Entry, int] = {}
    parts: dict[Entry, list[Entry]] = {}
    for entry, dialect, is_text, body in file.entries():
        if is_text:
            if not is_utf8(text := body.rest()[:-1]):
                yield unreadable("the text of an attribute or type", text)
            code = limits.code_of(text)
            if limits.too_long(code):
                yield limits.TOO_MANY_OPERATORS
            levels[entry] = 0 if _IDENTITY_LAYOUT.fullmatch(code) else limits.depth(code)
        elif dialects[dialect] == b"builtin":
            levels[entry], parts[entry] = builtin_parts(entry, body)
    if _entries_too_deep(levels, parts):
        yield limits.TOO_MANY_BRACKETS


# Ops


def _regions_too_deep(reader: Reader, version: int) -> bool:
    """The module's own region is not counted, since text may leave it out."""
    stack = [_block(reader, version)]
    while stack and len(stack) <= limits.MAX_REGIONS + 2:
        if (count := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(_regions(reader, version, count))
    return bool(stack)


def _regions(reader: Reader, version: int, count: int) -> Iterator[int]:
    for _ in range(count):
        if blocks := reader.number():
            reader.number()  # Of values.
        for _ in range(blocks):
            yield from _block(reader, version)


def _block(reader: Reader, version: int) -> Iterator[int]:
    """Skip a block. Stop before the regions of each op that has any, and yield their number."""
    number = reader.number
    ops, has_arguments = divmod(number(), 2)
    if has_arguments:
        for _ in range(arguments := number()):
            if number() & 1 or version < OPTIONAL_LOCATIONS:
                number()
        if version >= ORDERED_USES and reader.byte():
            _skip_use_orders(reader, arguments)
    for _ in range(ops):
        _, has, _ = number(), reader.byte(), number()  # Its name, its parts and its location.
        reader.numbers((has & (_ATTRIBUTES | _PROPERTIES)).bit_count())
        results = len(reader.numbers(number())) if has & _RESULTS else 0
        for _ in range((has & (_OPERANDS | _SUCCESSORS)).bit_count()):
            reader.numbers(number())
        if has & _USE_ORDERS and version >= ORDERED_USES:
            _skip_use_orders(reader, results)
        if has & _REGIONS:
            regions, is_isolated = divmod(number(), 2)
            if regions and is_isolated and version >= NESTED_SECTIONS:
                reader.header()
            yield regions


def _skip_use_orders(reader: Reader, values: int) -> None:
    for _ in range(reader.number() if values > 1 else 1):
        if values > 1:
            reader.number()
        reader.numbers(reader.number() >> 1)


# Attributes and types


def _entries_too_deep(levels: dict[Entry, int], parts: dict[Entry, list[Entry]]) -> bool:
    """Add up the `levels` of each chain of parts. An entry that holds itself has no end."""
    depths: dict[Entry, int] = {}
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
