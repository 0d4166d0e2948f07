"""Read the descriptions of destination-passing ops from TOML."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from bufferize.errors import BufferizeError, Place, suggestion
from bufferize.extensions.description import Description
from bufferize.extensions.effects import Effects, Fault, OpInfo, position
from bufferize.ir.types import read_tensor
from bufferize.support.files import read_text

_Table = dict[str, Any]
_Keys = tuple[str, ...]

_OPERANDS = ("reads", "elementwise", "updates", "overwrites")
_KEYS = (*_OPERANDS, "contiguous", "rename", "call")
_COMPATIBLE = (("reads", "elementwise"), ("reads", "updates"))


def read_descriptions(path: Path) -> list[Description]:
    """Return a description for each table of the file."""
    text = read_text(path)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error), re.DOTALL)
        message, *numbers = found.groups() if found else (str(error),)
        place = Place(str(path), *map(int, numbers))
        raise BufferizeError(f"this is not valid TOML: {message}", place) from None
    except RecursionError:
        raise BufferizeError("this TOML is nested too deeply", Place(str(path))) from None
    lines = _lines(text)

    def place_of(keys: _Keys) -> Place:
        known = (lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines)
        return Place(str(path), next(known, 0))

    descriptions = []
    for keys, table in _op_tables(document):
        for key, message in _faults(".".join(keys), table):
            raise BufferizeError(message, place_of((*keys, key)))
        describe = partial(_describe, table)
        rename, call = table.get("rename"), table.get("call")
        descriptions.append(
            Description(".".join(keys), place_of(keys), describe, None, rename, call)
        )
    return descriptions


def _op_tables(document: _Table) -> Iterator[tuple[_Keys, _Table]]:
    """Yield the tables that stand for ops, so that `[my.op]` means the same as `["my.op"]`."""
    pending: list[tuple[_Keys, _Table]] = [((), document)]
    while pending:
        keys, table = pending.pop()
        own = {key: value for key, value in table.items() if not isinstance(value, dict)}
        if own or (keys and not table):
            yield keys, own
        pending += [((*keys, key), table[key]) for key in reversed(table) if key not in own]


def _lines(text: str) -> dict[_Keys, int]:
    """Return the line of each table and key, which `tomllib` does not keep."""
    lines: dict[_Keys, int] = {}
    header: _Keys = ()
    for number, line in enumerate(text.split("\n"), 1):
        is_header = line.lstrip().startswith("[")
        with suppress(tomllib.TOMLDecodeError):
            node = tomllib.loads(line if is_header else f"{line.partition('=')[0]}= 0")
            keys = () if is_header else header
            while isinstance(node, dict) and node:
                ((key, node),) = node.items()
                keys = (*keys, key)
                lines.setdefault(keys, number)
            if is_header:
                header = keys
                lines[keys] = number
    return lines


def _faults(name: str, table: _Table) -> Iterator[tuple[str, str]]:
    """Yield each key that is wrong whatever the op looks like, and why."""
    for key, value in table.items():
        if not name:
            yield key, f"'{key}' belongs in the table of an op, such as [my.scale]"
        elif key not in _KEYS:
            hint = suggestion(key.lower(), _KEYS) or f"; the keys are {', '.join(_KEYS)}"
            yield key, f"unknown key '{key}'{hint}"
        elif key in _OPERANDS:
            if not isinstance(value, list) or any(type(number) is not int for number in value):
                yield key, f"'{key}' must be a list of operand numbers, such as [0, 1]"
            elif len(set(value)) < len(value):
                yield key, f"'{key}' lists an operand twice"
        elif key == "contiguous" and not isinstance(value, bool):
            yield key, "'contiguous' must be true or false"
        elif key != "contiguous" and not isinstance(value, str):
            yield key, f"'{key}' must be a name in quotes"
    for a, b in combinations([key for key in table if key in _OPERANDS], 2):
        both = set(table[a]) & set(table[b])
        if both and (a, b) not in _COMPATIBLE and (b, a) not in _COMPATIBLE:
            yield b, f"operand {min(both)} of '{name}' cannot be in both '{a}' and '{b}'"
    if not any(table.get(key) for key in _OPERANDS):
        yield "", f"'{name}' lists no operand under any of {', '.join(_OPERANDS)}"
    if table.get("elementwise") and not (table.get("updates") or table.get("overwrites")):
        yield "elementwise", f"'{name}' is elementwise, but neither updates nor overwrites"


def _describe(table: _Table, op: OpInfo, effects: Effects) -> None:
    effects.reads(*table.get("reads", ()))
    effects.elementwise(*table.get("elementwise", ()))
    if table.get("contiguous"):
        effects.contiguous()
    destinations = sorted(
        (position(number, len(op.operand_types), "operand"), key)
        for key in ("updates", "overwrites")
        for number in table.get(key, ())
    )
    results = [index for index, type in enumerate(op.result_types) if read_tensor(type)]
    if len(results) != len(destinations):
        raise Fault(
            f"needs one destination for each tensor result, and has {len(destinations)} "
            f"for {len(results)}"
        )
    for (operand, key), result in zip(destinations, results, strict=True):
        (effects.updates if key == "updates" else effects.overwrites)(operand, result)
