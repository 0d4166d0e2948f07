"""Keeps compiled programs, in memory and in the user's cache directory.

An entry holds the bytes of every file that it was compiled from, and counts only while they all
match. Failing to read or write the cache is never an error.
"""

import marshal
import os
import sys
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from bufferize.datalog.program import Column, Program, Relation, Rule, Type
from bufferize.errors import BufferizeError, Place
from bufferize.support.files import write_files

Sources = Mapping[str, bytes | None]

_MAX_ENTRIES = 64
_CHECKSUM_SIZE = 4


def fetch(paths: Sequence[Path]) -> Program | None:
    """Return the program that was stored for `paths`, unless one of its files has changed."""
    name = _entry_name(paths)
    slot = _slot(name)
    if name not in slot:
        with suppress(OSError, RuntimeError, ValueError, EOFError, TypeError):
            slot[name] = _unpack((_directory() / name).read_bytes())
    if name not in slot:
        return None
    roots, sources, program = slot[name]
    unchanged = roots == _roots(paths) and all(_contents(f) == data for f, data in sources.items())
    return program if unchanged else None


def store(paths: Sequence[Path], sources: Sources, program: Program) -> None:
    if any(data is not None and not os.path.isfile(file) for file, data in sources.items()):
        return  # A pipe cannot be read again.
    name = _entry_name(paths)
    _slot(name)[name] = _roots(paths), sources, program
    with suppress(OSError, RuntimeError, BufferizeError):
        write_files(_directory(), {name: _pack(_roots(paths), sources, program)})
        entries = sorted(_directory().glob("*.rules"), key=os.path.getmtime)
        for stale in entries[:-_MAX_ENTRIES]:
            stale.unlink()


def _directory() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return (Path(base) if base else Path.home() / ".cache") / "bufferize"


@lru_cache(maxsize=16)
def _slot(name: str) -> dict[str, tuple[list[str], Sources, Program]]:
    """Return the place in memory for one entry. Those of programs long unused are dropped."""
    return {}


def _roots(paths: Sequence[Path]) -> list[str]:
    return [str(path) for path in paths]


def _entry_name(paths: Sequence[Path]) -> str:
    location = b"\0".join(os.fsencode(os.path.abspath(path)) for path in paths)
    return f"{zlib.crc32(location):08x}-{_compiler_version():08x}.rules"


@cache
def _compiler_version() -> int:
    checksum = zlib.crc32(sys.version.encode())
    for module in sorted(entry.path for entry in os.scandir(os.path.dirname(__file__))):
        checksum = zlib.crc32(_contents(module) or b"", checksum)
    return checksum


def _contents(file: str) -> bytes | None:
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except OSError:
        return None


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CHECKSUM_SIZE)


def _pack(roots: list[str], sources: Sources, program: Program) -> bytes:
    relations = [
        (name, [tuple(column) for column in columns], doc, is_input, is_output, tuple(place))
        for name, columns, doc, is_input, is_output, place in program.relations.values()
    ]
    types = {name: tuple(definition) for name, definition in program.types.items()}
    rules = [tuple(rule) for rule in program.rules]
    entry = roots, dict(sources), _shared(relations, {}), types, _shared(rules, {}), program.symbols
    payload = marshal.dumps(entry)
    return _checksum(payload) + payload


def _shared(value: object, seen: dict[str, object]) -> Any:
    """Make equal tuples and strings one object, which is then stored and loaded once."""
    if isinstance(value, list | tuple):
        value = tuple(_shared(item, seen) for item in value)
    return seen.setdefault(repr(value), value)


def _unpack(data: bytes) -> tuple[list[str], Sources, Program]:
    payload = data[_CHECKSUM_SIZE:]
    if data[:_CHECKSUM_SIZE] != _checksum(payload):
        raise ValueError("the cache entry is damaged")
    roots, sources, relations, types, rules, symbols = marshal.loads(payload)
    column = cache(Column._make)
    program = Program(
        {
            name: Relation(name, tuple(map(column, columns)), doc, read, written, Place(*at))
            for name, columns, doc, read, written, at in relations
        },
        {name: Type._make(definition) for name, definition in types.items()},
        tuple(map(Rule._make, rules)),
        symbols,
    )
    return roots, sources, program
