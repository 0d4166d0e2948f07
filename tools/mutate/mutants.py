"""The conditions of the rules, and the rules without one of them.

A condition is a literal of a body, also inside a disjunction or an aggregate. If it is a whole
alternative, that alternative goes with it, as it would in an editor. A case is a whole rule or a
whole alternative.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal as OneOf
from typing import NamedTuple

from bufferize.datalog import Program, load_program
from bufferize.datalog.compiler import check_clause, read_statements, translate
from bufferize.datalog.strata import stratify
from bufferize.datalog.syntax import (
    Aggregate,
    Arithmetic,
    Atom,
    Cast,
    Clause,
    Comparison,
    Constant,
    Literal,
    Term,
    Variable,
)
from bufferize.errors import BufferizeError, Place
from tools.mutate.cache import digest

Kind = OneOf["conjunct", "alternative", "aggregated", "case"]


class Mutant(NamedTuple):
    """The rules without `condition`. `clauses` replace those with their numbers, or drop them."""

    condition: Literal
    kind: Kind
    clauses: dict[int, Clause | None]
    key: str
    """A name that stays the same when other rules are edited."""

    @property
    def place(self) -> Place:
        return self.condition.place


class Rules:
    """A program with its clauses, whose numbers are those of its translated rules."""

    def __init__(self, main: Path) -> None:
        self.program = load_program(main)
        statements, sources = read_statements([main])
        self.files = [Path(file) for file, data in sources.items() if data is not None]
        self.clauses = [statement for statement in statements if isinstance(statement, Clause)]
        self.groups = stratify(self.clauses)

    def mutants(self, files: Iterable[Path]) -> list[Mutant]:
        """Return a mutant for each condition in `files`, valid or not, in the order of the text."""
        holders, found = self._holders(files), []
        for literal, numbers in holders.items():
            around = {other for number in numbers for other in self.clauses[number].body}
            # Disjunctions are multiplied out, so a neighbour is what never occurs without it.
            if any(holders[other] <= numbers for other in around - {literal}):
                found.append(self._mutant(literal, "conjunct", numbers, literal, ()))
            else:
                found.append(self._mutant(literal, "alternative", numbers, literal, None))
            if isinstance(literal, Aggregate):
                for inner in literal.body:
                    rest = literal._replace(body=tuple(x for x in literal.body if x != inner))
                    found.append(self._mutant(inner, "aggregated", numbers, literal, (rest,)))
        return sorted(found, key=lambda mutant: mutant.place)

    def cases(self, files: Iterable[Path]) -> list[Mutant]:
        """Return a mutant without each rule and each alternative, named by its first condition."""
        first: dict[frozenset[int], Literal] = {}
        for literal, numbers in sorted(self._holders(files).items(), key=lambda x: x[0].place):
            first.setdefault(frozenset(numbers), literal)
        return [self._mutant(x, "case", set(numbers), x, None) for numbers, x in first.items()]

    def _holders(self, files: Iterable[Path]) -> dict[Literal, set[int]]:
        """Return the numbers of the clauses that each literal of `files` is in."""
        wanted = set(map(str, files))
        holders: defaultdict[Literal, set[int]] = defaultdict(set)
        for number, clause in enumerate(self.clauses):
            for literal in clause.body if clause.head.place.file in wanted else ():
                holders[literal].add(number)
        return holders

    def _mutant(
        self,
        condition: Literal,
        kind: Kind,
        numbers: set[int],
        old: Literal,
        new: tuple[Literal, ...] | None,
    ) -> Mutant:
        clauses: dict[int, Clause | None] = dict.fromkeys(sorted(numbers))
        for number in clauses if new is not None else ():
            head, body = self.clauses[number]
            at = body.index(old)
            clauses[number] = Clause(head, (*body[:at], *(new or ()), *body[at + 1 :]))
        before_and_after = [*(self.clauses[number] for number in clauses), *clauses.values()]
        texts = [[spelt(part) for part in (c.head, *c.body)] for c in before_and_after if c]
        return Mutant(condition, kind, clauses, digest(texts))

    def is_valid(self, mutant: Mutant) -> bool:
        """Say whether the text would still be accepted."""
        if mutant.kind == "alternative":  # Unless it is the whole body.
            head = self.clauses[min(mutant.clauses)].head
            return any(
                c.head == head and k not in mutant.clauses for k, c in enumerate(self.clauses)
            )
        try:
            for clause in filter(None, mutant.clauses.values()):
                if any(isinstance(part, Aggregate) and not part.body for part in clause.body):
                    return False
                check_clause(self.program, clause, self.groups)
        except BufferizeError:
            return False
        return True

    def are_in(self, program: Program) -> bool:
        """Say whether `program` has these rules, and perhaps a user's or a query after them."""
        return program.rules[: len(self.clauses)] == self.program.rules

    def mutated(self, program: Program, mutant: Mutant) -> Program:
        """Return a program that these rules are in, with the mutant's in their place."""
        symbols = {text: index for index, text in enumerate(program.symbols)}
        rules = (
            translate(clause, number, self.groups, symbols) if clause else rule
            for number, rule in enumerate(program.rules)
            if (clause := mutant.clauses.get(number)) or number not in mutant.clauses
        )
        return program._replace(rules=tuple(rules))


def spelt(literal: Literal) -> str:
    """Return a literal as text."""
    if isinstance(literal, Atom):
        return f"{'!' * literal.negated}{literal.relation}({', '.join(_terms(literal.arguments))})"
    if isinstance(literal, Comparison):
        return f" {literal.operator} ".join(_terms([literal.left, literal.right]))
    result, *target = _terms([literal.result, *([literal.target] if literal.target else [])])
    body = ", ".join(map(spelt, literal.body))
    return " ".join([result, "=", literal.function, *target, ": {", body, "}"])


def _terms(terms: Iterable[Term]) -> Iterator[str]:
    for term in terms:
        if isinstance(term, Arithmetic):
            a, b = _terms([term.left, term.right])
            operator = term.operator
            yield f"{operator}({a}, {b})" if operator.isalpha() else f"({a} {operator} {b})"
        elif isinstance(term, Cast):
            yield f"as({next(_terms([term.operand]))}, {term.type.text})"
        elif isinstance(term, Constant):
            yield f'"{term.value}"' if isinstance(term.value, str) else str(term.value)
        else:
            yield term.name if isinstance(term, Variable) else "_"
