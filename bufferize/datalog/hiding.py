"""Lets a user's relation have the name of a private one, which a later release may bring."""

from collections.abc import Sequence
from typing import TypeVar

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
_LATER_OUTPUTS = frozenset({"copy"})
"""Inputs and outputs keep their names, but for these, which users' rules may have had first."""


def give_way(library: Sequence[Statement], own: Sequence[Statement]) -> list[Statement]:
    """Rename the relations of `library` that `own` declares too, unless they must keep a name."""
    taken = {each.name.text for each in own if isinstance(each, Declaration)}
    public = {each.argument.text for each in library if isinstance(each, Directive)}
    taken -= public - _LATER_OUTPUTS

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
        return each

    kept = (x for x in library if not (isinstance(x, Directive) and x.argument.text in taken))
    return [*map(moved, kept)] if taken else [*library]
