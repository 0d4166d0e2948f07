"""Sizes as formulas, which say when they are equal and how early they can be computed."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, Index
from bufferize.ir.nodes import Op, Value, constant_integer, defining_op
from bufferize.ir.outline import Outline
from bufferize.ir.types import read_tensor
from bufferize.support.patterns import lazy

_DEPTH = 4
"""Index arithmetic is repeated at an earlier point up to this depth."""
_PURE = frozenset(
    [
        *(f"affine.{name}" for name in ("apply", "max", "min")),
        *(f"arith.{name}" for name in ("addi", "constant", "index_cast", "muli", "subi")),
        *(f"arith.{name}" for name in ("maxsi", "maxui", "minsi", "minui")),
        *(f"index.{name}" for name in ("add", "constant", "mul", "sub")),
    ]
)
_UNSAFE_DIVISION = lazy(r"\b(?:ceildiv|floordiv|mod) (?![1-9])")


class Dim(NamedTuple):
    """A size of a tensor."""

    value: Value
    dim: int


class Formula(NamedTuple):
    """The sum of `parts`, or their product."""

    is_sum: bool
    parts: tuple["Size", ...]


Size: TypeAlias = Index | Dim | Formula


def total(parts: Iterable[Size], is_sum: bool = True) -> Size:
    """Return the sum or the product, with the numbers in it worked out."""
    number, others = int(not is_sum), list[Size]()
    for part in parts:
        if isinstance(part, int):
            number = number + part if is_sum else number * part
        else:
            others.append(part)
    others += [number] * (number != int(not is_sum) or not others)
    return others[0] if len(others) == 1 else Formula(is_sum, tuple(others))


def dims(value: Value) -> list[Size]:
    """Return the sizes of a ranked value."""
    return [Dim(value, k) if n is None else n for k, n in enumerate(value.shape)]


class Known(NamedTuple):
    """Equal `key`s are equal numbers, which can be computed after the id `born`."""

    key: Hashable
    born: int


class _Whole(NamedTuple):
    number: int
    born: int
    sizes: list[Known]


class Shapes:
    """`updated` gives, for the id of a result, the operand that it replaces.

    `result_shape` gives the sizes of an op's result in terms of its operands, if it can.
    """

    def __init__(
        self,
        outline: Outline,
        updated: Mapping[int, Value],
        result_shape: Callable[[Op], Sequence[Size] | None],
    ) -> None:
        self._result_shape = result_shape
        self._outline = outline
        self._updated = updated
        self._known: dict[Dim, Known] = {}
        self._scalars: dict[tuple[ir.Value, int], Known] = {}
        self._whole: dict[Value, _Whole] = {}
        self._numbers: dict[Hashable, int] = {}

    def formula(self, size: Dim) -> Size | None:
        """Return a size in terms of the operands of its op, if the op's model can tell."""
        value = size.value
        if value.id in self._updated:
            return dims(self._updated[value.id])[size.dim]
        sizes = value.op and self._result_shape(value.op)
        return sizes[size.dim] if sizes else None

    def of(self, value: Value) -> tuple[int, int]:
        """Return a positive number that is the same for equal shapes, and `born` of its sizes."""
        old = self._updated.get(value.id)
        if old is not None and old in self._whole and old.type.shape == value.type.shape:
            whole = self._whole[old]
        else:
            sizes = [self.known(size) for size in dims(value)]
            keys, births = zip(*sizes, strict=True)
            whole = _Whole(self._numbered(keys), max(births), sizes)
        self._whole[value] = whole
        return whole.number, whole.born

    def born(self, sizes: Iterable[Size]) -> int:
        """Return the id after which all `sizes` can be computed, or 0 if they are constants."""
        return max((self.known(size).born for size in sizes), default=0)

    def known(self, size: Size, depth: int = _DEPTH) -> Known:
        if isinstance(size, int):
            return Known(size, 0)
        if isinstance(size, Formula):
            return self._combined(size.is_sum, [self.known(part) for part in size.parts])
        if isinstance(size, Dim):
            if whole := self._whole.get(size.value):  # This spares a walk along a long chain.
                return whole.sizes[size.dim]
            if size not in self._known:
                value, formula = size.value, self.formula(size)
                birth = value.block.id if value.op is None else value.op.end
                own = Known((value.id, size.dim), birth)
                self._known[size] = own if formula is None else self.known(formula)
            return self._known[size]
        if (size, depth) not in self._scalars:
            self._scalars[size, depth] = self._of_scalar(size, depth)
        return self._scalars[size, depth]

    def _of_scalar(self, size: ir.Value, depth: int) -> Known:
        op = defining_op(size)
        if (number := constant_integer(size)) is not None:
            return Known(number, 0)
        if op is not None and (dim := self._measured(op)) is not None:
            return self.known(dim)
        if op is None or not depth or not _is_pure(op):
            position = self._outline.position(size)
            return Known((position,), position)
        operands = [self.known(operand, depth - 1) for operand in list(op.operands)]
        return self._combined((op.name, size.type, *op.attributes.items()), operands)

    def _combined(self, op: Hashable, operands: Sequence[Known]) -> Known:
        key = "of", self._numbered((op, *(each.key for each in operands)))
        return Known(key, max((each.born for each in operands), default=0))

    def _numbered(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers) + 1)

    def _measured(self, op: ir.Operation) -> Size | None:
        """Return the size that `op` gives, if it is a `tensor.dim` of a ranked tensor."""
        if op.name != "tensor.dim" or (type := read_tensor(op.operands[0].type)) is None:
            return None
        dim = constant_integer(op.operands[1])
        if dim is None or not 0 <= dim < len(type.shape or ()):
            return None
        return dims(self._outline.value(op.operands[0]))[dim]

    def emit(
        self, size: Size, build: Builder, point: int, measure: Callable[[Dim], Index | None]
    ) -> Index:
        """Compute `size` at the id `point`. `measure` gives the size of a value that exists."""
        while isinstance(size, Dim):
            if (measured := measure(size)) is not None:
                return measured  # It has no position, and may have the address of an erased value.
            formula = self.formula(size)
            assert formula is not None, "the rules know when each size can be computed"
            size = formula
        if isinstance(size, Formula):
            parts = [self.emit(part, build, point, measure) for part in size.parts]
            return reduce(build.add if size.is_sum else build.multiply, parts)
        if isinstance(size, int) or self._outline.position(size, default=0) < point:
            return size
        op = defining_op(size)
        assert op is not None
        if (dim := self._measured(op)) is not None:
            return build.index(self.emit(dim, build, point, measure))
        if op.name == "tensor.dim":  # Its operand has become a memref.
            number = constant_integer(op.operands[1])
            assert number is not None, "else the size would be born with its op"
            return build.value("memref.dim", [op.operands[0], build.index(number)], "index")
        operands = [build.index(self.emit(x, build, point, measure)) for x in list(op.operands)]
        return build.value(op.name, operands, size.type, dict(op.attributes.items()))


def _is_pure(op: ir.Operation) -> bool:
    """A division may trap unless its divisor is a positive number, so it stays behind its guard."""
    if op.name not in _PURE:
        return False
    return not (
        op.name.startswith("affine.") and _UNSAFE_DIVISION.search(str(op.attributes["map"]))
    )
