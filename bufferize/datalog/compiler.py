"""Compiles rule files and queries: gathers the statements, checks them and translates them."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from bufferize.datalog.aggregates import check_aggregates
from bufferize.datalog.hiding import give_way
from bufferize.datalog.parser import parse_file, parse_query
from bufferize.datalog.program import Column, Constants, Program, Relation, Rule, Type
from bufferize.datalog.safety import check_safety
from bufferize.datalog.strata import stratify
from bufferize.datalog.syntax import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Constant,
    Declaration,
    Directive,
    Name,
    Statement,
    TypeDeclaration,
    Variable,
    Wildcard,
    atoms,
    terms_of,
    variables,
)
from bufferize.datalog.to_clingo import to_clingo
from bufferize.datalog.to_souffle import to_souffle
from bufferize.datalog.typecheck import (
    body_scope,
    check_types,
    require_type,
    resolve_types,
    type_name,
)
from bufferize.errors import BufferizeError, Place, suggestion
from bufferize.support.files import decode, read_bytes

_QUERY_FILE = "<query>"
_MAX_INCLUDE_DEPTH = 100


def compile_files(paths: Sequence[Path]) -> tuple[Program, dict[str, bytes | None]]:
    """Return the program, and the contents of each file it came from. None marks a missing file."""
    statements, sources = read_statements(paths)
    types = resolve_types([s for s in statements if isinstance(s, TypeDeclaration)])
    program = Program({}, types, (), ())
    for statement in statements:
        if isinstance(statement, Declaration):
            _declare(program, statement)
    for statement in statements:
        if isinstance(statement, Directive):
            _mark(program, statement)
    clauses = [statement for statement in statements if isinstance(statement, Clause)]
    return _with_clauses(program, clauses), sources


def read_statements(paths: Sequence[Path]) -> tuple[list[Statement], dict[str, bytes | None]]:
    """Return the statements of these files and of those that they include, and their contents."""
    reader = _Reader(paths[0].parent)
    reader.read(paths[0])
    library, reader.statements = reader.statements, []
    for path in paths[1:]:
        reader.read(path)
    return [*give_way(library, reader.statements), *reader.statements], reader.sources


def compile_query(program: Program, text: str) -> tuple[Program, Relation]:
    bodies = parse_query(text, _QUERY_FILE)
    place = Place(_QUERY_FILE, 1, 1)
    name = "query"
    while name in program.relations:
        name += "_"
    answers: dict[str, Variable] = {}
    terms = (term for body in bodies for literal in body for term in terms_of(literal))
    for variable in sorted(variables(terms), key=lambda variable: variable.place):
        answers.setdefault(variable.name, variable)
    clauses = [Clause(Atom(name, tuple(answers.values()), False, place), body) for body in bodies]
    for clause in clauses:
        for atom in atoms(clause.body):
            _check_arity(program, atom)
        check_safety(clause)
    scopes = [body_scope(program, clause) for clause in clauses]
    columns = tuple(
        _answer_column(program, variable, [scope.types[variable.name] for scope in scopes])
        for variable in answers.values()
    )
    relation = Relation(name, columns, text, False, False, place)
    extended = program._replace(relations={**program.relations, name: relation})
    return _with_clauses(extended, clauses), relation


class _Reader:
    """Follows includes: first beside the including file, then beside the program's main file."""

    def __init__(self, library: Path) -> None:
        self.statements: list[Statement] = []
        self.sources: dict[str, bytes | None] = {}
        self._library = library
        self._seen: set[str] = set()

    def read(self, path: Path, depth: int = 0) -> None:
        data = self.sources[str(path)] = read_bytes(path)
        identity = os.path.realpath(path)
        if identity in self._seen:
            return
        self._seen.add(identity)
        for statement in parse_file(decode(data), str(path)):
            if not isinstance(statement, Directive) or statement.keyword in (".input", ".output"):
                self.statements.append(statement)
            elif statement.keyword == ".include":
                if depth == _MAX_INCLUDE_DEPTH:
                    raise BufferizeError("includes are nested too deeply", statement.argument.place)
                self.read(self._find(statement.argument, path.parent), depth + 1)

    def _find(self, name: Name, beside: Path) -> Path:
        for folder in (beside, self._library):
            if os.path.isfile(folder / name.text):
                return folder / name.text
            self.sources[str(folder / name.text)] = None
        known = [path.name for folder in (beside, self._library) for path in folder.glob("*.dl")]
        raise BufferizeError(f"cannot find '{name.text}'{suggestion(name.text, known)}", name.place)


def _declare(program: Program, declaration: Declaration) -> None:
    name, place = declaration.name
    if name in program.relations:
        note = f"the first declaration is at {program.relations[name].place}"
        raise BufferizeError(f"relation '{name}' is already declared", place, [note])
    columns: dict[str, Column] = {}
    for column, kind in declaration.columns:
        if column.text in columns:
            raise BufferizeError(f"'{name}' already has a column '{column.text}'", column.place)
        require_type(kind, program.types)
        columns[column.text] = Column(column.text, kind.text, program.types[kind.text].is_symbol)
    relation = Relation(name, tuple(columns.values()), declaration.doc, False, False, place)
    program.relations[name] = relation


def _mark(program: Program, directive: Directive) -> None:
    relation = program.relation(*directive.argument)
    program.relations[relation.name] = relation._replace(
        is_input=relation.is_input or directive.keyword == ".input",
        is_output=relation.is_output or directive.keyword == ".output",
    )


def _with_clauses(program: Program, clauses: Sequence[Clause]) -> Program:
    for clause in clauses:
        for atom in (clause.head, *atoms(clause.body)):
            _check_arity(program, atom)
    groups = stratify(clauses)
    for clause in clauses:
        check_clause(program, clause, groups)
    symbols = {text: index for index, text in enumerate(program.symbols)}
    numbered = enumerate(clauses, len(program.rules))
    rules = tuple(translate(clause, label, groups, symbols) for label, clause in numbered)
    return program._replace(rules=program.rules + rules, symbols=tuple(symbols))


def check_clause(program: Program, clause: Clause, groups: Mapping[str, Collection[str]]) -> None:
    """Raise an error if `clause` is unsafe or mistyped. `groups` are those of `stratify`."""
    check_safety(clause)
    check_aggregates(clause, groups[clause.head.relation])
    check_types(program, clause)


def _check_arity(program: Program, atom: Atom) -> None:
    columns = program.relation(atom.relation, atom.place).columns
    if len(columns) != len(atom.arguments):
        signature = ", ".join(f"{column.name}: {column.type}" for column in columns)
        raise BufferizeError(
            f"'{atom.relation}' takes {len(columns)} argument{'s' * (len(columns) != 1)}, "
            f"not {len(atom.arguments)}",
            atom.place,
            [f"it is declared as {atom.relation}({signature})"],
        )


def translate(
    clause: Clause, label: int, groups: Mapping[str, Collection[str]], symbols: dict[str, int]
) -> Rule:
    """Return a checked clause for both engines. No other clause may have the same `label`."""
    needing_rows = [
        literal
        for literal in clause.body
        if not isinstance(literal, Aggregate) or literal.function in ("min", "max")
    ]
    clingo = to_clingo(clause, label, groups[clause.head.relation], symbols)
    plain = [literal for literal in clause.body if isinstance(literal, Atom)]
    equal = {
        part.left.name: part.right
        for part in clause.body
        if isinstance(part, Comparison) and part.operator == "=" and isinstance(part.left, Variable)
    }

    def constants(atom: Atom) -> Constants:
        terms = (equal.get(t.name, t) if isinstance(t, Variable) else t for t in atom.arguments)
        return tuple(
            (column, symbols[term.value] if isinstance(term.value, str) else term.value)
            for column, term in enumerate(terms)
            if isinstance(term, Constant)
        )

    def is_fixed(atom: Atom) -> bool:
        return all(isinstance(term, Constant | Wildcard) for term in atom.arguments)

    return Rule(
        head=clause.head.relation,
        constants=constants(clause.head),
        group=min(groups[clause.head.relation]),
        matches=tuple((a.relation, constants(a)) for a in plain if not a.negated and constants(a)),
        misses=tuple((a.relation, constants(a)) for a in plain if a.negated and is_fixed(a)),
        requires=tuple({atom.relation: None for atom in atoms(needing_rows) if not atom.negated}),
        reads=tuple({atom.relation: None for atom in atoms(clause.body)}),
        clingo=clingo,
        souffle=to_souffle(clause, symbols),
    )


def _answer_column(program: Program, variable: Variable, types: Sequence[Type]) -> Column:
    is_symbol = types[0].is_symbol
    if any(other.is_symbol != is_symbol for other in types):
        message = f"'{variable.name}' is a number in one alternative, and a symbol in another"
        raise BufferizeError(message, variable.place)
    members = frozenset[str]().union(*(other.members for other in types))
    return Column(variable.name, type_name(program, Type(is_symbol, members)), is_symbol)
