"""Prints a checked clause for Soufflé, over numbers alone: a string becomes its index."""

from bufferize.datalog.program import engine_name
from bufferize.datalog.syntax import (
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


def to_souffle(clause: Clause, symbols: dict[str, int]) -> str:
    """Return the text of `clause`, adding its new strings to `symbols`."""
    head = _literal(clause.head, symbols)
    body = ", ".join(_literal(literal, symbols) for literal in clause.body)
    return f"{head} :- {body}." if body else f"{head}."


def _literal(literal: Literal, symbols: dict[str, int]) -> str:
    if isinstance(literal, Atom):
        arguments = ", ".join(_term(term, symbols) for term in literal.arguments)
        return f"{'!' * literal.negated}{engine_name(literal.relation)}({arguments})"
    if isinstance(literal, Comparison):
        return f"{_term(literal.left, symbols)} {literal.operator} {_term(literal.right, symbols)}"
    target = "" if literal.target is None else _term(literal.target, symbols)
    body = ", ".join(_literal(inner, symbols) for inner in literal.body)
    return f"{_term(literal.result, symbols)} = {literal.function} {target} : {{ {body} }}"


def _term(term: Term, symbols: dict[str, int]) -> str:
    match term:
        case Variable(name):
            return name
        case Constant(str(text)):
            return str(symbols.setdefault(text, len(symbols)))
        case Constant(number):
            return str(number)
        case Cast(operand):
            return _term(operand, symbols)
        case Arithmetic("min" | "max" as function, left, right):
            return f"{function}({_term(left, symbols)}, {_term(right, symbols)})"
        case Arithmetic(operator, left, right) if term.may_trap:
            # Divide by 1 in place of -1, and put the sign back.
            divisor = _term(right, symbols)
            twice = f"(2 * (lnot ({divisor} + 1)))"
            result = f"({_term(left, symbols)} {operator} ({divisor} + {twice}))"
            return result if operator == "%" else f"({result} * (1 - {twice}))"
        case Arithmetic(operator, left, right):
            return f"({_term(left, symbols)} {operator} {_term(right, symbols)})"
    return "_"
