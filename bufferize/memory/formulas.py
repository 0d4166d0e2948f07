"""Sizes as formulas over a function's arguments, which can be computed before its body runs."""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Iterable, Iterator
from functools import reduce
from itertools import count
from typing import TypeAlias
from weakref import WeakValueDictionary

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder

SAMPLE = 64
"""Buffers are arranged as if each dynamic size of an argument were this. Any other works too."""

_INDEX_OPS = {"add": "arith.addi", "mul": "arith.muli", "min": "arith.minsi", "max": "arith.maxsi"}
_AFFINE_DIVISIONS = ("floordiv", "ceildiv", "mod")
_COMPARISONS = [operator.eq, operator.ne, *2 * [operator.lt, operator.le, operator.gt, operator.ge]]
_MEANINGS: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "min": min,
    "max": max,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "select": lambda condition, a, b: a if condition else b,
    "ceildiv": lambda a, b: -(-a // (b or 1)),
    **dict.fromkeys(("div", "floordiv"), lambda a, b: a // (b or 1)),
    **dict.fromkeys(("rem", "mod"), lambda a, b: a % (b or 1)),
    **dict.fromkeys(("ext", "trunc", "index_cast", "cast"), lambda a: a),
}
_Attributes: TypeAlias = tuple[tuple[str, str], ...]
_Origin: TypeAlias = tuple[int, int | None]
_known: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()
_serials = count()


class Node:
    """A scalar that is not a plain index. Equal formulas are one object.

    `op` is an MLIR op's name, which has `attributes`, or an operator on indices, or an "argument",
    whose `origin` is its number and dimension. An unknown has a number of its own there. A node
    `varies` if the arguments do not determine it.
    """

    __slots__ = (
        "__weakref__",
        "attributes",
        "op",
        "operands",
        "origin",
        "sample",
        "type",
        "varies",
    )

    def __init__(
        self,
        op: str,
        operands: tuple[Formula, ...],
        attributes: _Attributes,
        type: str,
        origin: _Origin,
    ) -> None:
        self.op, self.operands, self.attributes, self.type = op, operands, attributes, type
        self.origin = origin
        self.varies: bool = op in ("data", "counter") or any(map(varies, operands))
        self.sample: int = _sample(op, [sample(each) for each in operands], attributes)

    def __add__(self, other: Formula) -> Formula:
        return apply("add", self, other)

    def __mul__(self, other: Formula) -> Formula:
        return apply("mul", self, other)

    __radd__ = __add__
    __rmul__ = __mul__


Formula: TypeAlias = int | Node


def varies(formula: Formula) -> bool:
    return not isinstance(formula, int) and formula.varies


def sample(formula: Formula) -> int:
    """Return a typical value. It guides the packing, and need not be right."""
    return formula if isinstance(formula, int) else formula.sample


def _sample(op: str, operands: list[int], attributes: _Attributes) -> int:
    if op.endswith(".constant") or op == "arith.cmpi":
        word = dict(attributes)["predicate" if operands else "value"].split()[0]
        number = int(word) if word.lstrip("-").isdigit() else int(word == "true")
        return int(_COMPARISONS[number](*operands)) if operands else number
    name = op.rpartition(".")[2]
    stems = (name, name[:-1], name[:-2])
    meaning = next((_MEANINGS[stem] for stem in stems if stem in _MEANINGS), None)
    return max(-(2**63), min(meaning(*operands), 2**63)) if meaning else SAMPLE


def node(
    op: str,
    operands: Iterable[Formula] = (),
    attributes: _Attributes = (),
    type: str = "index",
    origin: _Origin = (0, None),
) -> Node:
    key = op, tuple(operands), attributes, type, origin
    return _known.get(key) or _known.setdefault(key, Node(*key))


def argument(index: int, dim: int | None, type: str = "index") -> Node:
    """Return a size of an argument, or with no `dim` the scalar argument itself."""
    return node("argument", type=type, origin=(index, dim))


def data() -> Node:
    """Return a new scalar of which nothing is known."""
    return node("data", origin=(next(_serials), None))


def counter(low: Formula, high: Formula) -> Node:
    """Return a new scalar that is at least `low`, and less than `high`."""
    return node("counter", (low, high), origin=(next(_serials), None))


def apply(op: str, *operands: Formula) -> Formula:
    """Apply "add", "mul", "min", "max" or an affine division to indices."""
    if all(isinstance(each, int) for each in operands):
        return _MEANINGS[op](*operands)
    if op in ("add", "mul"):
        a, b = operands[::-1] if isinstance(operands[0], int) else operands
        if b == (op == "mul"):
            return a
        if b == 0:
            return 0
        if isinstance(a, Node) and a.op == op and isinstance(a.operands[1], int) and type(b) is int:
            return apply(op, a.operands[0], _MEANINGS[op](a.operands[1], b))
        operands = a, b
    return node(op, operands)


def quotient(a: Formula, b: int) -> Formula:
    """Divide a size by a positive number."""
    return a // b if isinstance(a, int) else a if b == 1 else node("arith.divui", (a, b))


def largest(formulas: Iterable[Formula]) -> Formula:
    """Return the largest of some sizes, or 0."""
    distinct = list(dict.fromkeys(formulas))
    number = max((each for each in distinct if isinstance(each, int)), default=0)
    others = [each for each in distinct if not isinstance(each, int)]
    terms: list[Formula] = [*others, number] if number or not others else [*others]
    return reduce(lambda a, b: apply("max", a, b), terms)


def _postorder(formula: Formula, done: Container[Formula]) -> Iterator[Node]:
    """Yield the nodes that are not `done`, operands first. The caller must add each to `done`."""
    stack = [formula]
    while stack:
        top = stack[-1]
        if isinstance(top, int) or top in done:
            stack.pop()
        elif waiting := [x for x in top.operands if not isinstance(x, int) and x not in done]:
            stack += reversed(waiting)
        else:
            yield top


class Substitution:
    """Rewrites formulas with another formula in the place of each argument."""

    def __init__(self, given: Callable[[Node], Formula]) -> None:
        self._given = given
        self._done: dict[Node, Formula] = {}

    def __call__(self, formula: Formula) -> Formula:
        for each in _postorder(formula, self._done):
            self._done[each] = self._rewritten(each, [self(x) for x in each.operands])
        return formula if isinstance(formula, int) else self._done[formula]

    def _rewritten(self, old: Node, operands: list[Formula]) -> Formula:
        if old.op == "argument":
            return self._given(old)
        if old.op in ("data", "counter"):
            return data()
        if "." not in old.op:
            return apply(old.op, *operands)
        if old.op == "arith.divui" and all(isinstance(x, int) and x > 0 for x in operands):
            return sample(operands[0]) // sample(operands[1])
        return node(old.op, operands, old.attributes, old.type)


def upper_bound(formula: Formula, sign: int = 1, depth: int = 8) -> Formula | None:
    """Bound a formula by one that does not vary. With the `sign` -1, bound it from below."""
    if isinstance(formula, int) or not formula.varies:
        return formula
    op, operands = formula.op, formula.operands
    if not depth:
        return None
    if op == "counter":
        return upper_bound(operands[1] + -1 if sign > 0 else operands[0], sign, depth - 1)
    if op == "mul" and isinstance(factor := operands[1], int):
        bound = upper_bound(operands[0], sign if factor > 0 else -sign, depth - 1)
        return None if bound is None else bound * factor
    if op not in ("add", "min", "max"):
        return None
    found = (upper_bound(each, sign, depth - 1) for each in operands)
    bounds = [each for each in found if each is not None]
    if op == ("min" if sign > 0 else "max"):
        numbers = [each for each in bounds if isinstance(each, int)]
        return sign * min(sign * n for n in numbers) if numbers else next(iter(bounds), None)
    return apply(op, *bounds) if len(bounds) == len(operands) else None


class Prologue:
    """Computes formulas at the start of a function, each once."""

    def __init__(self, builder: Builder, entry: ir.Block, location: ir.Location) -> None:
        self._builder, self._location = builder, location
        self._arguments, self._first = entry.arguments, entry.operations[0]
        self._values: dict[Formula, ir.Value] = {}

    def index(self, formula: Formula) -> ir.Value:
        """Return the value of a formula. A number is emitted at the builder's insertion point."""
        if isinstance(formula, int):
            return self._builder.index(formula)
        outside = self._builder.save()
        self._builder.before(self._first, self._location)
        for each in _postorder(formula, self._values):
            self._values[each] = self._emit(each, [self._value(x) for x in each.operands])
        self._builder.restore(outside)
        return self._values[formula]

    def _value(self, formula: Formula) -> ir.Value:
        if isinstance(formula, int) and formula not in self._values:
            self._values[formula] = self._builder.index(formula)
        return self._values[formula]

    def _emit(self, each: Node, operands: list[ir.Value]) -> ir.Value:
        build = self._builder
        if each.op == "argument":
            value, dim = self._arguments[each.origin[0]], each.origin[1]
            if dim is None:
                return value
            query = "tensor.dim" if str(value.type).startswith("tensor") else "memref.dim"
            return build.value(query, [value, self._value(dim)], "index")
        if each.op in _AFFINE_DIVISIONS:
            map = f"affine_map<()[s0] -> (s0 {each.op} {each.operands[1]})>"
            return build.value("affine.apply", operands[:1], "index", {"map": map})
        if each.op in _INDEX_OPS and len(operands) > 2:
            names = ", ".join(f"s{k}" for k in range(len(operands)))
            map = f"affine_map<()[{names}] -> ({names})>"
            return build.value(f"affine.{each.op}", operands, "index", {"map": map})
        is_division = "div" in each.op or "rem" in each.op
        if is_division and not _is_positive(each.operands[1]):
            operands[1] = self._nonzero(operands[1], each.type)
        return build.value(
            _INDEX_OPS.get(each.op, each.op), operands, each.type, dict(each.attributes)
        )

    def _nonzero(self, divisor: ir.Value, type: str) -> ir.Value:
        """The body may never divide where its divisor is 0, so the prologue must not trap there."""
        build = self._builder
        zero, one = (
            build.value("arith.constant", (), type, {"value": f"{n} : {type}"}) for n in (0, 1)
        )
        return build.value("arith.select", [build.compare("eq", divisor, zero), one, divisor], type)


def _is_positive(formula: Formula) -> bool:
    return (isinstance(formula, int) or formula.op == "arith.constant") and sample(formula) > 0
