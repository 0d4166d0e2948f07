"""Recover what the parser drops: the SSA names, and where each op is written in the source."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import ir
from bufferize.ir.locations import describe_location, without_locations
from bufferize.ir.module import Module
from bufferize.ir.outline import Outline
from bufferize.ir.source import Source

_NAME = r"%[\w$.-]+"
_RESULTS_BACKWARDS = re.compile(
    rb"\s*=(?:\s*(?:\d+\s*:\s*)?[\w$.-]+%\s*,)*\s*(?:\d+\s*:\s*)?[\w$.-]+%"
)
_RESULT = re.compile(rf"({_NAME})(?:\s*:\s*(\d+))?")


class Names(NamedTuple):
    """By id: each value's name, the place of each op and block argument, and explicit `loc`s."""

    values: dict[int, str]
    places: dict[int, Place]
    origins: dict[int, str]


def read_names(source: Source, outline: Outline, outline_of: Callable[[Module], Outline]) -> Names:
    """Name the nodes of `outline`, which `outline_of` made from `source`.

    What the text does not tell, as with bytecode, is named as MLIR's printer would.
    """
    text = source.content if isinstance(source.content, str) else ""
    plain = outline
    if (blanked := without_locations(text)) != text:
        try:
            plain, text = outline_of(Source(blanked, source.name).parse()), blanked
        except BufferizeError:  # A location was an attribute.
            text = ""
    names = Names({}, {}, {})
    for op, twin in zip(outline.ops, plain.ops, strict=True):
        names.places[op.id] = plain.module.place(twin.handle.location)
        if (
            op.handle.location.is_a_file()
            and outline.module.place(op.handle.location) == names.places[op.id]
            and text
        ):
            continue
        if origin := describe_location(op.handle.location, outline.module.name):
            names.origins[op.id] = origin
    _name_values(plain, text.encode(errors="replace"), names)
    return names


def _name_values(outline: Outline, data: bytes, names: Names) -> None:
    starts = [0, *(match.end() for match in re.finditer(rb"\n", data))]
    backwards, printer = data[::-1], None
    spelt: dict[int, list[str]] = {}
    for value in outline.values:
        place = outline.module.place(value.handle.location)
        at = starts[place.line - 1] + place.column - 1 if 0 < place.line <= len(starts) else -1
        name = None
        if value.op is None:
            names.places[value.id] = place
            if data and at >= 0 and (own := re.compile(_NAME.encode()).match(data, at)):
                name = own[0].decode()
        elif data and at >= 0:
            if value.op.id not in spelt:
                before = _RESULTS_BACKWARDS.match(backwards, len(data) - at)
                spelt[value.op.id] = _result_names(before[0][::-1].decode() if before else "")
            name = next(iter(spelt[value.op.id][value.index : value.index + 1]), None)
        if name is None:
            printer = printer or ir.AsmState(outline.module.operation)
            name = value.handle.get_name(printer)
        names.values[value.id] = name


def _result_names(text: str) -> list[str]:
    """List the names that `%a, %b:2 =` defines."""
    groups = ((name, int(count or 1)) for name, count in _RESULT.findall(text))
    return [f"{name}#{k}" if count > 1 else name for name, count in groups for k in range(count)]
