"""Translates a checked clause for clingo's grounder. A string becomes its index."""

from collections.abc import Sequence

from bufferize.datalog.program import MIN_NUMBER, engine_name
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
    Wildcard,
)


def to_clingo(clause: Clause, symbols: dict[str, int]) -> str:
    """Return the text of `clause`, adding its new strings to `symbols`."""
    return _Translator(symbols).clause(clause)


class _Translator:
    def __init__(self, symbols: dict[str, int]) -> None:
        self._symbols = symbols
        self._names: dict[object, str] = {}
        self._conditions: list[str] = []

    def clause(self, clause: Clause) -> str:
        self._body(clause.body)
        head = self._atom(clause.head)
        return f"{head}:-{';'.join(self._conditions)}." if self._conditions else f"{head}."

    def _body(self, body: Sequence[Literal]) -> None:
        for literal in body:
            if isinstance(literal, Atom):
                text = self._atom(literal)
            elif isinstance(literal, Comparison):
                text = self._term(literal.left) + literal.operator + self._term(literal.right)
            else:
                text = self._aggregate(literal)
            self._conditions.append(text)

    def _atom(self, atom: Atom) -> str:
        arguments = ",".join(
            "_" if atom.negated and isinstance(term, Wildcard) else self._term(term)
            for term in atom.arguments
        )
        return f"{'not ' * atom.negated}{engine_name(atom.relation)}({arguments})"

    def _aggregate(self, aggregate: Aggregate) -> str:
        outside, self._conditions = self._conditions, []
        self._body(aggregate.body)
        key = ["1" if aggregate.target is None else self._term(aggregate.target)]
        inside, self._conditions = self._conditions, outside
        if aggregate.function in ("count", "sum"):
            # clingo aggregates a set, so each body tuple needs a key of its own.
            positive = (a for a in aggregate.body if isinstance(a, Atom) and not a.negated)
            terms = (term for atom in positive for term in atom.arguments)
            key += [self._term(term) for term in terms if isinstance(term, Variable | Wildcard)]
        value = self._variable(aggregate.place)
        outside.append(f"{value}=#{aggregate.function}{{{','.join(key)}:{','.join(inside)}}}")
        if aggregate.function in ("min", "max"):
            outside.append(f"{value}!={'#sup' if aggregate.function == 'min' else '#inf'}")
        return f"{self._term(aggregate.result)}={value}"

    def _term(self, term: Term) -> str:
        match term:
            case Variable(name):
                return self._variable(name)
            case Constant(str(text)):
                return str(self._symbols.setdefault(text, len(self._symbols)))
            case Constant(number):
                return f"({number})"
            case Cast(operand):
                return self._term(operand)
            case Arithmetic("min" | "max"):
                return self._extreme(term)
            case Arithmetic(operator, left, right):
                operator = operator.replace("%", "\\")
                return f"({self._term(left)}{operator}{self._term(right)})"
        return self._variable(term.place)

    def _extreme(self, term: Arithmetic) -> str:
        """clingo has no conditional term, so select by the sign of a difference, less overflow."""
        a, b = self._variable(object()), self._variable(object())
        self._conditions += [f"{a}={self._term(term.left)}", f"{b}={self._term(term.right)}"]
        less = f"(((({a}-{b})^(({a}^{b})&(({a}-{b})^{a})))&({MIN_NUMBER}))/({MIN_NUMBER}))"
        return f"({b}+({a}-{b})*{less})" if term.operator == "min" else f"({a}-({a}-{b})*{less})"

    def _variable(self, key: object) -> str:
        return self._names.setdefault(key, f"V{len(self._names)}")
