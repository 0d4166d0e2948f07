"""Resolves type declarations, and infers and checks the types in a clause as Soufflé does."""

from collections.abc import Mapping, Sequence

from bufferize.datalog.program import Column, Program, Type
from bufferize.datalog.syntax import (
    Aggregate,
    Arithmetic,
    Atom,
    Cast,
    Clause,
    Comparison,
    Constant,
    Literal,
    Name,
    Term,
    TypeDeclaration,
    Variable,
    outer_names,
    unsupported,
)
from bufferize.errors import BufferizeError, suggestion

_PRIMITIVES = ("number", "symbol")


def resolve_types(declarations: Sequence[TypeDeclaration]) -> dict[str, Type]:
    declared: dict[str, TypeDeclaration] = {}
    for declaration in declarations:
        name = declaration.name
        if name.text in declared or name.text in (*_PRIMITIVES, "float", "unsigned"):
            raise BufferizeError(f"type '{name.text}' is already defined", name.place)
        declared[name.text] = declaration
    for declaration in declarations:
        for part in declaration.parts:
            require_type(part, [*_PRIMITIVES, *declared])

    is_symbol = {"number": False, "symbol": True}
    members = {name: {name} for name in _PRIMITIVES}
    aliases: dict[str, str] = {}
    while declared:
        ready = [d for d in declared.values() if all(part.text in members for part in d.parts)]
        if not ready:
            name = next(iter(declared.values())).name
            raise BufferizeError(f"the definition of type '{name.text}' is circular", name.place)
        for name, parts, is_subtype in ready:
            del declared[name.text]
            if len({is_symbol[part.text] for part in parts}) > 1:
                raise BufferizeError(f"union '{name.text}' mixes numbers and symbols", name.place)
            is_symbol[name.text] = is_symbol[parts[0].text]
            if not is_subtype:
                members[name.text] = set().union(*(members[part.text] for part in parts))
                if len(parts) == 1:
                    aliases[name.text] = aliases.get(parts[0].text, parts[0].text)
                continue
            parent = aliases.get(parts[0].text, parts[0].text)
            if parent not in members[parent]:
                raise BufferizeError(
                    f"'{parts[0].text}' is a union, and has no subtypes", name.place
                )
            for group in members.values():
                if parent in group:
                    group.add(name.text)
            members[name.text] = {name.text}
    return {name: Type(is_symbol[name], frozenset(group)) for name, group in members.items()}


def require_type(name: Name, known: Sequence[str] | Mapping[str, Type]) -> None:
    if name.text in ("float", "unsigned"):
        raise unsupported(f"the type '{name.text}'", name.place)
    if name.text not in known:
        raise BufferizeError(
            f"unknown type '{name.text}'{suggestion(name.text, known)}", name.place
        )


def type_name(program: Program, wanted: Type) -> str:
    """Return the name of the smallest declared type that includes `wanted`."""
    if not wanted.members:
        return _PRIMITIVES[wanted.is_symbol]
    fitting = [name for name, known in program.types.items() if wanted.members <= known.members]
    return min(fitting, key=lambda name: len(program.types[name].members))


def check_types(program: Program, clause: Clause) -> None:
    scope = body_scope(program, clause)
    for column, term in scope.columns(clause.head):
        scope.require_kind(term, column.is_symbol, _expects(clause.head, column))
        found = scope.type_of(term)
        if found and not found.members <= program.types[column.type].members:
            message = f"{_expects(clause.head, column)}, but {scope.describe(term, found)}"
            note = f"if that is meant, convert it with 'as(..., {column.type})'"
            raise BufferizeError(message, term.place, [note])


def body_scope(program: Program, clause: Clause) -> "Scope":
    """Check the body of a safe clause, and return the types of its variables."""
    scope = Scope(program, {})
    scope.infer(clause.body)
    outer = outer_names(clause)
    for literal in clause.body:
        if isinstance(literal, Aggregate):
            inside = Scope(program, scope.types)
            inside.infer(literal.body)
            inside.check(literal.body)
            if literal.target is not None:
                inside.require_kind(literal.target, False, f"'{literal.function}' takes numbers")
                inside.narrow(literal.result, inside.type_of(literal.target))
            scope.types.update({name: t for name, t in inside.types.items() if name in outer})
    scope.infer(clause.body)
    scope.check(clause.body)
    return scope


class Scope:
    """The types of variables. A constant or a computed number has no members, and fits any type."""

    def __init__(self, program: Program, types: Mapping[str, Type]) -> None:
        self._program = program
        self.types = dict(types)

    def infer(self, body: Sequence[Literal]) -> None:
        before = None
        while before != self.types:
            before = dict(self.types)
            for literal in body:
                if isinstance(literal, Atom) and not literal.negated:
                    for column, term in self.columns(literal):
                        self.narrow(term, self._program.types[column.type])
                elif isinstance(literal, Aggregate):
                    self.narrow(literal.result, Type(False, frozenset()))
                elif isinstance(literal, Comparison):  # Soufflé unifies the sides of any of them.
                    self.narrow(literal.left, self.type_of(literal.right))
                    self.narrow(literal.right, self.type_of(literal.left))

    def check(self, body: Sequence[Literal]) -> None:
        for literal in body:
            if isinstance(literal, Atom):
                for column, term in self.columns(literal):
                    self.require_kind(term, column.is_symbol, _expects(literal, column))
            elif isinstance(literal, Aggregate):
                self.require_kind(literal.result, False, f"'{literal.function}' gives a number")
            else:
                left = self.type_of(literal.left)
                is_symbol = literal.operator in ("=", "!=") and left is not None and left.is_symbol
                demand = f"'{literal.operator}' compares {_PRIMITIVES[is_symbol]}s here"
                self.require_kind(literal.left, is_symbol, demand)
                self.require_kind(literal.right, is_symbol, demand)

    def columns(self, atom: Atom) -> list[tuple[Column, Term]]:
        columns = self._program.relations[atom.relation].columns
        return list(zip(columns, atom.arguments, strict=True))

    def type_of(self, term: Term) -> Type | None:
        if isinstance(term, Variable):
            return self.types.get(term.name)
        if isinstance(term, Constant):
            return Type(isinstance(term.value, str), frozenset())
        if isinstance(term, Cast):
            require_type(term.type, self._program.types)
            return self._program.types[term.type.text]
        return Type(False, frozenset()) if isinstance(term, Arithmetic) else None

    def narrow(self, term: Term, required: Type | None) -> None:
        if required is None:
            return
        known = self.type_of(term) or required
        common = known.members & required.members
        disjoint = known.members and required.members and not common
        if disjoint or known.is_symbol != required.is_symbol:
            needed = type_name(self._program, required)
            message = f"{self.describe(term, known)}, but is used as {needed}"
            note = f"if that is meant, convert it with 'as(..., {needed})'"
            same_kind = known.is_symbol == required.is_symbol
            raise BufferizeError(message, term.place, [note] if same_kind else [])
        if isinstance(term, Variable):
            self.types[term.name] = Type(
                known.is_symbol, common or known.members | required.members
            )

    def require_kind(self, term: Term, is_symbol: bool, demand: str) -> None:
        found = self.type_of(term)
        if found and found.is_symbol != is_symbol:
            raise BufferizeError(f"{demand}, but {self.describe(term, found)}", term.place)
        if isinstance(term, Arithmetic):
            for operand in (term.left, term.right):
                self.require_kind(operand, False, f"'{term.operator}' takes numbers")
        elif isinstance(term, Cast):
            demand = "'as' cannot convert between numbers and symbols"
            self.require_kind(term.operand, is_symbol, demand)

    def describe(self, term: Term, found: Type) -> str:
        subject = f"'{term.name}'" if isinstance(term, Variable) else "this"
        return f"{subject} has type {type_name(self._program, found)}"


def _expects(atom: Atom, column: Column) -> str:
    return f"column '{column.name}' of '{atom.relation}' has type {column.type}"
