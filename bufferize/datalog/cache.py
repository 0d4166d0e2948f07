"""Keeps compiled programs, in memory and in the user's cache directory.

An entry holds a hash of every file that it was compiled from, and counts only while they all
match. Failing to read or write the cache is never an error.
"""

import marshal
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import source_hash
from pathlib import Path
from typing import Any

from bufferize.datalog.program import Column, Program, Relation, Rule, Type
from bufferize.errors import BufferizeError, Place
from bufferize.support.files import write_files

_Hashes = dict[str, bytes | None]
"""By file name. None stands for a file that was looked for, and did not exist."""

_MAX_ENTRIES = 64
_HASH_SIZE = len(source_hash(b""))


def fetch(paths: Sequence[Path]) -> Program | None:
    """Return the program that was stored for `paths`, unless one of its files has changed."""
    name = _entry_name(paths)
    slot = _slot(name)
    if name not in slot:
        with suppress(OSError, RuntimeError, ValueError, EOFError, TypeError):
            slot[name] = _unpack((_directory() / name).read_bytes())
    if name not in slot:
        return None
    roots, hashes, program = slot[name]
    unchanged = roots == _roots(paths) and all(_hash_of(f) == old for f, old in hashes.items())
    return program if unchanged else None


def store(paths: Sequence[Path], sources: Mapping[str, bytes | None], program: Program) -> None:
    if any(data is not None and not os.path.isfile(file) for file, data in sources.items()):
        return  # A pipe cannot be read again.
    name = _entry_name(paths)
    hashes = {file: None if data is None else source_hash(data) for file, data in sources.items()}
    _slot(name)[name] = _roots(paths), hashes, program
    with suppress(OSError, RuntimeError, BufferizeError):
        write_files(_directory(), {name: _pack(_roots(paths), hashes, program)})
        entries = sorted(_directory().glob("*.rules"), key=os.path.getmtime)
        for stale in entries[:-_MAX_ENTRIES]:
            stale.unlink()


def _directory() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return (Path(base) if base else Path.home() / ".cache") / "bufferize"


@lru_cache(maxsize=16)
def _slot(name: str) -> dict[str, tuple[list[str], _Hashes, Program]]:
    """Return the place in memory for one entry. Those of programs long unused are dropped."""
    return {}


def _roots(paths: Sequence[Path]) -> list[str]:
    return [str(path) for path in paths]


def _entry_name(paths: Sequence[Path]) -> str:
    location = b"\0".join(os.fsencode(os.path.abspath(path)) for path in paths)
    return f"{source_hash(location + _compiler_version()).hex()}.rules"


@cache
def _compiler_version() -> bytes:
    """Tell a changed module by its time and size, as Python does for its own bytecode."""
    files = ((file.name, file.stat()) for file in os.scandir(os.path.dirname(__file__)))
    stamps = [(name, at.st_mtime_ns, at.st_size) for name, at in files if name.endswith(".py")]
    return repr((sys.version, sorted(stamps))).encode()


def _hash_of(file: str) -> bytes | None:
    try:
        with open(file, "rb", buffering=0) as stream:
            return source_hash(stream.read())
    except OSError:
        return None


def _pack(roots: list[str], hashes: _Hashes, program: Program) -> bytes:
    relations = [
        (name, [tuple(column) for column in columns], doc, is_input, is_output, tuple(place))
        for name, columns, doc, is_input, is_output, place in program.relations.values()
    ]
    types = {name: tuple(definition) for name, definition in program.types.items()}
    rules = [tuple(rule) for rule in program.rules]
    entry = roots, hashes, _shared(relations, {}), types, _shared(rules, {}), program.symbols
    payload = marshal.dumps(entry)
    return source_hash(payload) + payload


def _shared(value: object, seen: dict[str, object]) -> Any:
    """Make equal tuples and strings one object, which is then stored and loaded once."""
    if isinstance(value, list | tuple):
        value = tuple(_shared(item, seen) for item in value)
    return seen.setdefault(repr(value), value)


def _unpack(data: bytes) -> tuple[list[str], _Hashes, Program]:
    payload = memoryview(data)[_HASH_SIZE:]
    if data[:_HASH_SIZE] != source_hash(payload):
        raise ValueError("the cache entry is damaged")
    roots, hashes, relations, types, rules, symbols = marshal.loads(payload)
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
    return roots, hashes, program
