"""Turns parse trees into statements, multiplying out disjunctions and shared heads."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from lark import Token

from bufferize.datalog.program import MAX_NUMBER, MIN_NUMBER
from bufferize.datalog.syntax import (
    Aggregate,
    Arithmetic,
    Atom,
    Cast,
    Clause,
    Comparison,
    Constant,
    Declaration,
    Directive,
    Literal,
    Name,
    Statement,
    Term,
    TypeDeclaration,
    Variable,
    Wildcard,
    unsupported,
)
from bufferize.errors import BufferizeError, Place

MAX_DEPTH = 100
MAX_ALTERNATIVES = 1024

_ESCAPES = dict(zip("\"'\\abfnrtv", "\"'\\\a\b\f\n\r\t\v", strict=True))

Node = Any
"""A lark tree or token, whose shape the grammar fixes."""


class Builder:
    """Builds the syntax of one file. `docs` maps the place of each `.decl` to its comment."""

    def __init__(self, file: str, docs: Mapping[Place, str]) -> None:
        self._file = file
        self._docs = docs

    def statements(self, tree: Node) -> list[Statement]:
        return [statement for node in tree.children for statement in self._statement(node)]

    def alternatives(self, node: Node, depth: int = 0) -> list[tuple[Literal, ...]]:
        """Return a body in disjunctive normal form, with literals in their written order."""
        self._check_depth(node, depth)
        if node.data not in ("disjunction", "conjunction"):
            return [(self._literal(node, depth),)]
        result: list[tuple[Literal, ...]] = [] if node.data == "disjunction" else [()]
        for child in node.children:
            options = self.alternatives(child, depth + 1)
            if node.data == "disjunction":
                result += options
            else:
                result = [start + option for start in result for option in options]
            if len(result) > MAX_ALTERNATIVES:
                message = f"this body has more than {MAX_ALTERNATIVES} alternatives"
                raise BufferizeError(message, self._place(node))
        return result

    def _statement(self, node: Node) -> Iterator[Statement]:
        first, *rest = node.children
        match node.data:
            case "subtype" | "union":
                parts = tuple(map(self._name, rest))
                yield TypeDeclaration(self._name(first), parts, node.data == "subtype")
            case "declaration":
                pairs = (column.children for column in rest[1:])
                columns = tuple((self._name(name), self._name(kind)) for name, kind in pairs)
                for name in rest[0].children:
                    yield Declaration(self._name(name), columns, self._docs[self._place(first)])
            case "directive":
                yield from (Directive(str(first), self._name(name)) for name in rest[0].children)
            case "include":
                yield Directive(".include", Name(self._string(first), self._place(first)))
            case "once":
                yield Directive(".once", self._name(first))
            case "fact":
                yield Clause(self._atom(first), ())
            case _:
                bodies = self.alternatives(rest[0])
                for head in map(self._atom, first.children):
                    yield from (Clause(head, body) for body in bodies)

    def _literal(self, node: Node, depth: int) -> Literal:
        if node.data == "atom":
            return self._atom(node)
        if node.data == "negation":
            return self._atom(node.children[0])._replace(negated=True)
        left, operator, right = node.children
        if node.data == "comparison":
            terms = self._term(left), self._term(right)
            return Comparison(str(operator), *terms, self._place(operator))
        if getattr(left, "data", None) == "aggregate":
            left, right = right, left
        return self._aggregate(self._term(left), right, depth)

    def _aggregate(self, result: Term, node: Node, depth: int) -> Aggregate:
        function, *target, inner = node.children
        place = self._place(function)
        literals, *others = self.alternatives(inner, depth + 1)
        if others:
            raise unsupported("a disjunction inside an aggregate", place)
        body = tuple(literal for literal in literals if not isinstance(literal, Aggregate))
        if len(body) < len(literals):
            raise unsupported("an aggregate inside an aggregate", place)
        term = self._term(target[0]) if target else None
        return Aggregate(result, str(function), term, body, place)

    def _atom(self, node: Node) -> Atom:
        name, *arguments = node.children
        return Atom(str(name), tuple(map(self._term, arguments)), False, self._place(name))

    def _term(self, node: Node, depth: int = 0) -> Term:
        if isinstance(node, Token):
            return self._leaf(node)
        self._check_depth(node, depth)
        if node.data == "arithmetic":
            left, operator, right = node.children
        elif node.data == "extreme":
            operator, left, right = node.children
        elif node.data == "cast":
            keyword, operand, name = node.children
            return Cast(self._term(operand, depth + 1), self._name(name), self._place(keyword))
        else:
            sign, operand = node.children
            place = self._place(sign)
            if getattr(operand, "type", None) == "NUMBER":
                return self._number(operand, -1)._replace(place=place)
            return Arithmetic("-", Constant(0, place), self._term(operand, depth + 1), place)
        operands = self._term(left, depth + 1), self._term(right, depth + 1)
        return Arithmetic(str(operator), *operands, self._place(operator))

    def _leaf(self, token: Token) -> Term:
        if token.type == "NUMBER":
            return self._number(token, 1)
        if token.type == "STRING":
            return Constant(self._string(token), self._place(token))
        if token.type == "WILDCARD":
            return Wildcard(self._place(token))
        return Variable(str(token), self._place(token))

    def _number(self, token: Token, sign: int) -> Constant:
        place = self._place(token)
        if not token.isdigit():
            raise unsupported(f"the number '{token}'", place, "numbers are decimal integers")
        value = sign * int(token.lstrip("0")[:11] or "0")
        if not MIN_NUMBER <= value <= MAX_NUMBER:
            raise BufferizeError("this number does not fit in 32 bits", place)
        return Constant(value, place)

    def _string(self, token: Token) -> str:
        def unescape(escape: re.Match[str]) -> str:
            if escape[1] not in _ESCAPES:
                raise BufferizeError(f"unknown escape '{escape[0]}'", self._place(token))
            return _ESCAPES[escape[1]]

        return re.sub(r"\\(.)", unescape, token[1:-1])

    def _check_depth(self, node: Node, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise BufferizeError("this is nested too deeply", self._place(node))

    def _name(self, token: Token) -> Name:
        return Name(str(token), self._place(token))

    def _place(self, node: Node) -> Place:
        while not isinstance(node, Token):
            node = node.children[0]
        return Place(self._file, node.line or 0, node.column or 0)
