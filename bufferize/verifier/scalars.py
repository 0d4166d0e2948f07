"""Give each scalar of either program its term. Pure ops on equal terms give equal terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from operator import floordiv, mod

from bufferize.ir.attributes import affine_terms
from bufferize.ir.bindings import ir
from bufferize.ir.fragments import all_attributes
from bufferize.ir.nodes import Op
from bufferize.ir.ops import DIALECTS
from bufferize.verifier.terms import Symbol, Term, as_symbol, at_most, born, is_size
from bufferize.verifier.trace import Shape, Version

_PURE_DIALECTS = frozenset({"arith", "complex", "index", "math", "ub", "vector"})
_AFFINE = frozenset({"affine.apply", "affine.max", "affine.min"})
_RING = {
    "arith.addi": lambda a, b: a + b,
    "arith.muli": lambda a, b: a * b,
    "arith.subi": lambda a, b: a - b,
}
_RING |= {f"index.{name[6:9]}": apply for name, apply in _RING.items()}
_FOLDED: dict[str, Callable[..., int]] = {
    f"{dialect}.{name}{sign}{'i' * (dialect == 'arith')}": apply
    for name, apply in (("div", floordiv), ("rem", mod))
    for dialect in ("arith", "index")
    for sign in "su"
}
_DIVIDES = re.compile(r"(?:arith|index)\.(?:(?:ceil|floor)?div|rem)[su]")
_EQUALS = "arith.cmpi", (("predicate", "0 : i64"),), 0, "i1"
_INDEX_CAST = "arith.index_cast", (), 0, "index"
_SELECT = "arith.select", (), 0, "index"
QUOTIENT = "arith.divui", (), 0, "index"
_UNSTATED = ("operandSegmentSizes", "resultSegmentSizes")


def is_shaped(type: object) -> bool:
    """Say whether an outline's type is a tensor or a memref. The others are text."""
    return not isinstance(type, str)


def is_pure(op: Op) -> bool:
    """Say whether `op` only computes scalars from scalars."""
    if not op.results or op.regions or any(is_shaped(use.value.type) for use in op.uses):
        return False
    is_known = op.dialect in _PURE_DIALECTS or op.name in _AFFINE or op.name == "linalg.index"
    return is_known and not any(is_shaped(result.type) for result in op.results)


class Scalars:
    """The terms that have been computed so far. `may_trap` says so of the last op."""

    def __init__(self) -> None:
        self._symbols: dict[Hashable, Symbol] = {}
        self._texts: dict[ir.Attribute | str, str] = {}
        self.may_trap = False
        self.clamps: dict[Term, Term] = {}
        """The larger of each term and 0, where that has been computed."""
        self.listed: dict[Term, Sequence[Term]] = {}
        """The elements of each vector of scalars that has them spelt out, by its `named` term."""

    def apply(self, op: Hashable, *operands: Term) -> Term:
        """Return the one term for `op` of `operands`."""
        return self._symbol(op, operands).term

    def named(self, version: Version) -> Term:
        """Return the one term for all elements of `version`."""
        return self._symbols.setdefault(version, Symbol(version.born)).term

    def element(self, table: Term, index: Term) -> Term:
        """Return an element of the `named` tensor `table`."""
        known = self.listed.get(table, ())
        if isinstance(index, int) and 0 <= index < len(known):
            return known[index]
        return self.apply("element", table, index)

    def as_index(self, integer: Term) -> Term:
        """Return what `arith.index_cast` makes of `integer`."""
        return integer if _is_small(integer) else self.apply(_INDEX_CAST, integer)

    def _symbol(self, op: Hashable, operands: Sequence[Term]) -> Symbol:
        key = op, *operands
        if key not in self._symbols:
            self._symbols[key] = Symbol(born(*operands), op, tuple(operands))
        return self._symbols[key]

    def constant(self, attribute: ir.Attribute) -> Term:
        text = self.text(attribute)
        number, _, type = text.partition(" : ")
        return int(number) if type == "index" else self.apply(text)

    def size(self, shape: Shape, dim: Term) -> Term:
        """Return a size of `shape`."""
        if isinstance(shape, tuple) and isinstance(dim, int) and 0 <= dim < len(shape):
            return shape[dim]
        if isinstance(shape, tuple) and shape:
            picked: Term = 0
            for index, size in enumerate(shape):
                symbol = self._symbol(_SELECT, (self.apply(_EQUALS, dim, index), size, picked))
                picked = symbol.term
        else:
            symbol = self._symbol("size", (dim,) if isinstance(shape, tuple) else (dim, shape))
        symbol.lower[:] = [0]
        return symbol.term

    def rank(self, shape: Shape) -> Term:
        return len(shape) if isinstance(shape, tuple) else self.apply("rank", shape)

    def cast(self, shape: Shape, static: Sequence[int | None] | None) -> Shape:
        """Return `shape` with what a type says of it."""
        if static is None:
            return shape
        return tuple(self.size(shape, d) if n is None else n for d, n in enumerate(static))

    def text(self, attribute: ir.Attribute | str) -> str:
        if attribute not in self._texts:
            self._texts[attribute] = str(attribute)
        return self._texts[attribute]

    def attributes(self, op: Op) -> tuple[tuple[str, str], ...]:
        """Return the attributes that say what `op` computes."""
        if not len(op.handle.attributes):
            return ()
        is_known = op.dialect in DIALECTS or op.dialect in _PURE_DIALECTS
        named = (op.attributes() if is_known else all_attributes(op.handle)).items()
        return tuple(sorted((name, self.text(a)) for name, a in named if name not in _UNSTATED))

    def evaluate(self, op: Op, operands: Sequence[Term]) -> list[Term]:
        """Return the results of a pure op."""
        name, is_index = op.name, str(op.results[0].type) == "index"
        self.may_trap = bool(_DIVIDES.match(name)) and not self._is_positive(operands[1])
        if _DIVIDES.match(name) and (divisor := _unguarded(operands[1])) is not None:
            self.may_trap, operands = False, [operands[0], divisor]
        if name in ("arith.constant", "index.constant") and str(op.results[0].type)[0] != "v":
            return [self.constant(op.attribute("value"))]
        if is_index and name in _RING:
            return [_RING[name](*operands)]
        if name in _AFFINE:
            operands = affine_terms(op.attribute("map").value, operands, self._divide)
            return [self.extreme(name.endswith("min"), operands)]
        if is_index and name == "arith.maxsi" and operands[0] == 0:
            return [self.clamp(operands[1])]
        if is_index and name in ("arith.minsi", "arith.maxsi"):
            return [self.extreme("min" in name, operands)]
        if is_index and name == "arith.index_cast":
            return [self.as_index(operands[0])]
        if name == "arith.select" and operands[1] == operands[2]:
            return [operands[1]]
        key = name, self.attributes(op)
        return [self.again((*key, result.index, result.type), operands) for result in op.results]

    def again(self, op: Hashable, operands: Sequence[Term]) -> Term:
        """Apply the `op` of a symbol to other operands."""
        if op == "clamp":
            return self.clamp(*operands)
        if op in ("min", "max"):
            return self.extreme(op == "min", operands)
        if op in ("mod", "floordiv", "ceildiv"):
            return self._divide(str(op), *operands)
        if op == QUOTIENT and isinstance(operands[1], int) and operands[1] > 0:
            return self.quotient(operands[0], operands[1])
        fold = _FOLDED.get(op[0]) if isinstance(op, tuple) else None
        if fold and all(isinstance(x, int) and x > 0 for x in operands):
            return fold(*operands)
        return self.apply(op, *operands)

    def quotient(self, a: Term, b: int) -> Term:
        """Return the unsigned quotient by a positive number."""
        if b == 1 or (isinstance(a, int) and a >= 0):
            return a // b if isinstance(a, int) else a
        symbol = self._symbol(QUOTIENT, (a, b))
        symbol.lower += [0] * (is_size(a) and 0 not in symbol.lower)
        return symbol.term

    def _is_positive(self, term: Term) -> bool:
        if isinstance(term, int):
            return term > 0
        return any(re.match("[1-9]", str(s.op)) for (s, *_) in filter(None, term.monomials))

    def _divide(self, how: str, a: Term, b: Term) -> Term:
        if not (isinstance(b, int) and b > 0):
            self.may_trap = True
            return self.apply(how, a, b)
        if isinstance(a, int):
            return {"mod": a % b, "floordiv": a // b, "ceildiv": -(-a // b)}[how]
        symbol = self._symbol(how, (a, b))
        if how == "mod":
            symbol.lower[:], symbol.upper[:] = [0], [b - 1]
        return symbol.term

    def extreme(self, is_least: bool, terms: Sequence[Term]) -> Term:
        numbers = [term for term in terms if isinstance(term, int)]
        if len(terms) == 1 or len(numbers) == len(terms):
            return (min if is_least else max)(numbers) if numbers else terms[0]
        for term in terms if numbers else ():
            if all(at_most(term, x) if is_least else at_most(x, term) for x in terms):
                return term
        symbol = self._symbol("min" if is_least else "max", terms)
        (symbol.upper if is_least else symbol.lower)[:] = terms
        if not is_least and 0 not in terms and any(map(is_size, terms)):
            symbol.lower.append(0)
        return symbol.term

    def clamp(self, term: Term) -> Term:
        """Return `maxsi(0, term)`. It is never simplified, so a callee and its caller agree."""
        if isinstance(term, int):
            return max(0, term)
        symbol = self._symbol("clamp", (term,))
        symbol.lower[:], self.clamps[term] = [0, term], symbol.term
        return symbol.term


def _unguarded(divisor: Term) -> Term | None:
    """Return `d` if `divisor` is `d == 0 ? 1 : d`. A quotient by 0 may be taken to be anything."""
    choice = as_symbol(divisor)
    if not (choice and isinstance(choice.op, tuple) and choice.op[0] == "arith.select"):
        return None
    condition, one, plain = choice.operands
    test = as_symbol(condition)
    if not (test and test.op == _EQUALS and test.operands[0] == plain):
        return None
    return plain if _is_number(test.operands[1], 0) and _is_number(one, 1) else None


def _is_number(term: Term, number: int) -> bool:
    symbol = as_symbol(term)
    return str(symbol.op).startswith(f"{number} : ") if symbol else term == number


def as_number(term: Term) -> Term:
    """Return the number that a wide integer constant is, or else `term`."""
    symbol = as_symbol(term)
    found = re.fullmatch(r"(\d+) : i(?:32|64)", str(symbol.op)) if symbol else None
    return int(found[1]) if found else term


def _is_small(term: Term) -> bool:
    """Only a counter has bounds and is no index."""
    return at_most(0, term) and at_most(term, 2**30)
