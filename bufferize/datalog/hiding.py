"""Lets a user's relation have the name of a built-in one, which a later release may bring."""

from collections.abc import Sequence
from typing import TypeVar

from bufferize.datalog.fixed_names import FIXED_NAMES
from bufferize.datalog.program import HIDDEN
from bufferize.datalog.syntax import (
    Aggregate,
    Atom,
    Clause,
    Declaration,
    Directive,
    Literal,
    Statement,
)

_Literal = TypeVar("_Literal", bound=Literal)


def give_way(library: Sequence[Statement], own: Sequence[Statement]) -> list[Statement]:
    """Rename the relations of `library` that `own` declares too, unless their names are fixed."""
    taken = {each.name.text for each in own if isinstance(each, Declaration)} - FIXED_NAMES

    def renamed(literal: _Literal) -> _Literal:
        if isinstance(literal, Aggregate):
            return literal._replace(body=tuple(map(renamed, literal.body)))
        if isinstance(literal, Atom) and literal.relation in taken:
            return literal._replace(relation=literal.relation + HIDDEN)
        return literal

    def moved(each: Statement) -> Statement:
        if isinstance(each, Clause):
            return Clause(renamed(each.head), tuple(map(renamed, each.body)))
        if isinstance(each, Declaration) and each.name.text in taken:
            return each._replace(name=each.name._replace(text=each.name.text + HIDDEN))
        if isinstance(each, Directive) and each.argument.text in taken:
            return each._replace(argument=each.argument._replace(text=each.argument.text + HIDDEN))
        return each

    return [*map(moved, library)] if taken else [*library]
