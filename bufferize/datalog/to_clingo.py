"""Translates a checked clause for clingo's grounder. A string becomes its index."""

from collections.abc import Collection, Sequence

from bufferize.datalog.join_order import arrange, arrange_aggregate
from bufferize.datalog.lowering import Lowering
from bufferize.datalog.program import MIN_NUMBER, engine_name
from bufferize.datalog.syntax import (
    Aggregate,
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Constant,
    Literal,
    Term,
    Variable,
    positive_atoms,
    variables,
)


def to_clingo(
    clause: Clause, label: int, recursive: Collection[str], symbols: dict[str, int]
) -> tuple[str, ...]:
    """Return the statements for `clause`, adding its new strings to `symbols`.

    `label` is unique to the clause, and `recursive` holds the relations that depend on its head.
    """
    lowering = Lowering(clause, label, recursive)
    return tuple(_Printer(lowering.recursive, symbols).clause(c) for c in lowering.clauses)


class _Printer:
    """Prints one lowered clause."""

    def __init__(self, recursive: Collection[str], symbols: dict[str, int]) -> None:
        self._recursive = recursive
        self._symbols = symbols
        self._names: dict[object, str] = {}
        self._equations: list[str] = []  # Those that the terms printed so far rely on.

    def clause(self, clause: Clause) -> str:
        if clause.body and isinstance(clause.body[-1], Aggregate):
            body = self._aggregate(clause.body[-1], clause.body[:-1])
        else:
            body = self._join(arrange(clause.body, self._recursive))
        head = self._atom(clause.head)
        body += self._equations
        return f"{head}:-{';'.join(body)}." if body else f"{head}."

    def _join(self, body: Sequence[Literal]) -> list[str]:
        is_join = len(positive_atoms(body)) > 1
        return [self._literal(part, is_join) for part in body]

    def _literal(self, literal: Literal, hide_size: bool) -> str:
        if isinstance(literal, Atom):
            return self._atom(literal, hide_size and not literal.negated)
        assert isinstance(literal, Comparison)
        left, right = self._term(literal.left), self._term(literal.right)
        if literal.operator in ("=", "!="):
            return left + literal.operator + right
        # Given 0 <= X and X < 1000000, the grounder would try each number. A bitwise "or" hides X.
        return f"({left}?0){literal.operator}({right}?0)"

    def _atom(self, atom: Atom, hide_size: bool = False) -> str:
        # --X matches as X does, but the grounder estimates no rows for it. See join_order.py.
        arguments = ",".join(
            "--" * (hide_size and isinstance(term, Variable)) + self._term(term)
            for term in atom.arguments
        )
        return f"{'not ' * atom.negated}{engine_name(atom.relation)}({arguments})"

    def _aggregate(self, aggregate: Aggregate, groups: Sequence[Literal]) -> list[str]:
        """`groups` is the one atom that binds the outer variables, if there are any."""
        joined = positive_atoms(aggregate.body)
        condition = self._join(arrange_aggregate(aggregate.body, self._recursive, groups))
        element = ["1" if aggregate.target is None else self._term(aggregate.target)]
        if aggregate.function in ("count", "sum"):
            # clingo aggregates a set, so each tuple of the body needs an element of its own.
            found = variables(term for atom in joined for term in atom.arguments)
            element += dict.fromkeys(map(self._term, found))
        condition += self._equations
        self._equations = []
        value = self._term(aggregate.result)
        body = [self._literal(part, True) for part in groups]
        body.append(f"{value}=#{aggregate.function}{{{','.join(element)}:{','.join(condition)}}}")
        if aggregate.function in ("min", "max"):
            body.append(f"{value}!={'#sup' if aggregate.function == 'min' else '#inf'}")
        return body

    def _term(self, term: Term) -> str:
        if isinstance(term, Variable):
            return self._variable(term.name)
        if isinstance(term, Constant):
            if isinstance(term.value, str):
                return str(self._symbols.setdefault(term.value, len(self._symbols)))
            return f"({term.value})"
        assert isinstance(term, Arithmetic)
        left, right = self._term(term.left), self._term(term.right)
        if term.operator in ("min", "max"):
            return self._extreme(term.operator, left, right)
        if term.operator == "*":  # Hidden, or the grounder would solve for a factor by dividing.
            return f"(({left}?0)*({right}?0))"
        if term.may_trap:  # Divide by 1 in place of -1, and put the sign back.
            twice = f"(2*(1/(|{right}+1|+1)))"
            if term.operator == "%":
                return f"({left}\\({right}+{twice}))"
            return f"(({left}/({right}+{twice}))*(1-{twice}))"
        return "(" + left + term.operator.replace("%", "\\") + right + ")"

    def _extreme(self, function: str, left: str, right: str) -> str:
        """clingo has no conditional term, so select by the overflow-proof sign of a - b."""
        a, b = self._variable(object()), self._variable(object())
        self._equations += [f"{a}={left}", f"{b}={right}"]
        less = f"(((({a}-{b})^(({a}^{b})&(({a}-{b})^{a})))&({MIN_NUMBER}))/({MIN_NUMBER}))"
        return f"({b}+({a}-{b})*{less})" if function == "min" else f"({a}-({a}-{b})*{less})"

    def _variable(self, key: object) -> str:
        return self._names.setdefault(key, f"V{len(self._names)}")
