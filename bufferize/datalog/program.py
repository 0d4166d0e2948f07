"""A checked program, in the form that the engines run and the cache stores."""

from typing import Any, NamedTuple

from bufferize.errors import BufferizeError, Place, suggestion

Row = tuple[Any, ...]
"""One `int` for each number column, and one `str` for each symbol column."""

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


class Rule(NamedTuple):
    """A clause with one head and no disjunction, translated for each engine."""

    head: str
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


def engine_name(relation: str) -> str:
    """Return a name for `relation` that is an identifier, and no keyword, in both engines."""
    return "r_" + relation.replace("?", "Q_Q")
