"""A checked program, in the form that the engines run and the cache stores."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar, cast, get_args

from bufferize.errors import BufferizeError, Place, suggestion

Row = tuple[int | str, ...]
"""One `int` for each number column, and one `str` for each symbol column."""

_Row = TypeVar("_Row", bound=Row)

HIDDEN = "?hidden"
"""Ends the name of a built-in relation if a user's rules have taken its own."""

MIN_NUMBER = -(2**31)
MAX_NUMBER = 2**31 - 1


class Column(NamedTuple):
    name: str
    type: str
    is_symbol: bool


class Relation(NamedTuple):
    name: str
    columns: tuple[Column, ...]
    doc: str
    is_input: bool
    is_output: bool
    place: Place

    @property
    def is_hidden(self) -> bool:
        return self.name.endswith(HIDDEN)


Constants = tuple[tuple[int, int], ...]
"""The columns of an atom that hold a constant, each with its value as the engines see it."""


class Rule(NamedTuple):
    """A clause with one head and no disjunction, translated for each engine."""

    head: str
    constants: Constants
    """Those of the head."""
    group: str
    """One of the relations that depend on each other together with the head, the same for all."""
    matches: tuple[tuple[str, Constants], ...]
    """For the rule to fire, each of these relations must have a row with these constants."""
    misses: tuple[tuple[str, Constants], ...]
    """And none of these may have one."""
    requires: tuple[str, ...]
    """The relations that must have a row for the rule to fire."""
    reads: tuple[str, ...]
    clingo: tuple[str, ...]
    souffle: str


class Type(NamedTuple):
    """A type as the set of the `<:` types in it, so that subtyping is inclusion."""

    is_symbol: bool
    members: frozenset[str]


class Program(NamedTuple):
    relations: dict[str, Relation]
    """In the order of their declarations."""
    types: dict[str, Type]
    rules: tuple[Rule, ...]
    symbols: tuple[str, ...]
    """The strings in the rules. The translations hold their indices here instead."""

    def relation(self, name: str, place: Place | None = None) -> Relation:
        """Return the relation called `name`, or raise an error that suggests another."""
        if name not in self.relations:
            hint = suggestion(name, self.relations)
            raise BufferizeError(f"unknown relation '{name}'{hint}", place)
        return self.relations[name]

    def swapped(self, name: str) -> str:
        """Turn a relation's name into its key, or its key into its name.

        Facts are held by key, so that a user's rules cannot change what `facts["x"]` means. A
        built-in relation's key is the name that it was declared with, and a user's relation that
        hides it has the hidden name as its key. Any other name is its own key.
        """
        other = name.removesuffix(HIDDEN) if name.endswith(HIDDEN) else name + HIDDEN
        return other if other in self.relations else name

    def keyed(self, key: str) -> Relation:
        """Return the relation that has this key."""
        return self.relation(self.swapped(key))


def numbers(rows: Sequence[Row]) -> Sequence[tuple[int, ...]]:
    """Read a relation that has no symbol column."""
    assert not rows or str not in map(type, rows[0])
    return cast("Sequence[tuple[int, ...]]", rows)


def pairs(rows: Sequence[Row], column: int = 1) -> dict[int, int]:
    """Map the first column of a relation to another. Both hold numbers."""
    return {int(row[0]): int(row[column]) for row in rows}


def typed(rows: Sequence[Row], columns: type[_Row]) -> Sequence[_Row]:
    """Read a relation whose rows are `columns`, such as `tuple[int, str]`."""
    assert not rows or tuple(map(type, rows[0])) == get_args(columns)
    return cast("Sequence[_Row]", rows)


def engine_name(relation: str) -> str:
    """Return a name for `relation` that is an identifier, and no keyword, in both engines."""
    return "r_" + relation.replace("?", "Q_Q")
