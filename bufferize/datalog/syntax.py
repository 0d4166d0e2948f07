"""The syntax tree of the rule language, after disjunctions and shared heads are multiplied out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from bufferize.errors import BufferizeError, Place


class Name(NamedTuple):
    text: str
    place: Place


class Variable(NamedTuple):
    name: str
    place: Place


class Wildcard(NamedTuple):
    place: Place


class Constant(NamedTuple):
    value: int | str
    place: Place


class Arithmetic(NamedTuple):
    """`operator` is one of `+ - * / % min max`. Unary minus is subtraction from zero."""

    operator: str
    left: "Term"
    right: "Term"
    place: Place

    @property
    def may_trap(self) -> bool:
        """Whether this may divide the least number by -1, which ends a process."""
        is_safe = isinstance(self.right, Constant) and self.right.value != -1
        return self.operator in ("/", "%") and not is_safe


class Cast(NamedTuple):
    operand: "Term"
    type: Name
    place: Place


Term: TypeAlias = Variable | Wildcard | Constant | Arithmetic | Cast


class Atom(NamedTuple):
    relation: str
    arguments: tuple[Term, ...]
    negated: bool
    place: Place


class Comparison(NamedTuple):
    operator: str
    left: Term
    right: Term
    place: Place


class Aggregate(NamedTuple):
    """`result = function target : { body }`, where `count` has no target."""

    result: Term
    function: str
    target: Term | None
    body: tuple[Atom | Comparison, ...]
    place: Place


Literal: TypeAlias = Atom | Comparison | Aggregate


class Clause(NamedTuple):
    head: Atom
    body: tuple[Literal, ...]


class TypeDeclaration(NamedTuple):
    """`name <: parts[0]`, or `name = parts[0] | parts[1] | ...`."""

    name: Name
    parts: tuple[Name, ...]
    is_subtype: bool


class Declaration(NamedTuple):
    name: Name
    columns: tuple[tuple[Name, Name], ...]
    doc: str


class Directive(NamedTuple):
    """`.input`, `.output`, `.include` or `.once`, with the relation or the file that it names."""

    keyword: str
    argument: Name


Statement: TypeAlias = Clause | TypeDeclaration | Declaration | Directive


def unsupported(what: str, place: Place, *notes: str) -> BufferizeError:
    return BufferizeError(f"{what} is outside the supported subset of Soufflé", place, notes)


def terms_of(literal: Literal) -> tuple[Term, ...]:
    """Return the terms of a literal, without those that are inside an aggregate."""
    if isinstance(literal, Atom):
        return literal.arguments
    if isinstance(literal, Comparison):
        return literal.left, literal.right
    return (literal.result,)


def inner_terms(aggregate: Aggregate) -> list[Term]:
    terms = [term for literal in aggregate.body for term in terms_of(literal)]
    return terms if aggregate.target is None else [aggregate.target, *terms]


def leaves(terms: Iterable[Term]) -> Iterator[Variable | Wildcard | Constant]:
    for term in terms:
        if isinstance(term, Arithmetic):
            yield from leaves((term.left, term.right))
        elif isinstance(term, Cast):
            yield from leaves((term.operand,))
        else:
            yield term


def variables(terms: Iterable[Term]) -> list[Variable]:
    return [leaf for leaf in leaves(terms) if isinstance(leaf, Variable)]


def names(terms: Iterable[Term]) -> set[str]:
    return {variable.name for variable in variables(terms)}


def outer_names(clause: Clause) -> set[str]:
    """Return the variables that occur outside aggregates. Any other is local to its aggregate."""
    return names(term for literal in (clause.head, *clause.body) for term in terms_of(literal))


def atoms(body: Iterable[Literal]) -> Iterator[Atom]:
    """Yield the atoms of a body, with those inside aggregates."""
    for literal in body:
        if isinstance(literal, Atom):
            yield literal
        elif isinstance(literal, Aggregate):
            yield from atoms(literal.body)


def positive_atoms(body: Iterable[Literal]) -> list[Atom]:
    """Return the atoms that a body joins, without those inside aggregates."""
    return [literal for literal in body if isinstance(literal, Atom) and not literal.negated]
