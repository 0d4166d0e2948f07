"""Create ops at an insertion point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

from bufferize.ir.bindings import ir, load_dialects
from bufferize.ir.types import DYNAMIC, MemRef, Tensor

Index: TypeAlias = int | ir.Value
"""A static number, or a value of type `index`."""

TypeLike: TypeAlias = str | MemRef | Tensor | ir.Type

_T = TypeVar("_T")
_PREDICATES = {"eq": 0, "ult": 6}


class Builder:
    """Emits ops before `anchor`, with its location. Types and attributes may be given as text."""

    def __init__(self, context: ir.Context) -> None:
        self.context = context
        self.location = ir.Location.unknown(context)
        self._point: ir.InsertionPoint | None = None
        self._types: dict[str | MemRef | Tensor, ir.Type] = {}
        self._attributes: dict[str, ir.Attribute] = {}
        load_dialects(context, "arith", "bufferization", "linalg", "memref", "scf")

    def before(self, op: ir.OpView, location: ir.Location | None = None) -> None:
        """Emit in front of `op` from now on."""
        self._point = ir.InsertionPoint(op)
        self.location = op.location if location is None else location

    def at_end(self, block: ir.Block) -> None:
        """Emit at the end of a block that has no terminator yet."""
        self._point = ir.InsertionPoint(block)

    def after(self, op: ir.Operation) -> None:
        """Emit right behind `op`, which must not be a terminator."""
        self._point = ir.InsertionPoint.after(op)
        self.location = op.location

    def insert(self, op: ir.OpView) -> None:
        """Emit an op that is in no block."""
        assert self._point is not None
        self._point.insert(op)

    def save(self) -> tuple[ir.InsertionPoint | None, ir.Location]:
        """Return the insertion point and location, for `restore`."""
        return self._point, self.location

    def restore(self, saved: tuple[ir.InsertionPoint | None, ir.Location]) -> None:
        self._point, self.location = saved

    def type(self, type: TypeLike) -> ir.Type:
        if isinstance(type, ir.Type):
            return type
        if (parsed := self._types.get(type)) is None:
            parsed = self._types[type] = ir.Type.parse(str(type), self.context)
        return parsed

    def attribute(self, attribute: str | ir.Attribute) -> ir.Attribute:
        if not isinstance(attribute, str):
            return attribute
        if attribute not in self._attributes:
            self._attributes[attribute] = ir.Attribute.parse(attribute, self.context)
        return self._attributes[attribute]

    def string(self, text: str) -> ir.Attribute:
        """Return a string attribute."""
        return ir.StringAttr.get(text, self.context)

    def create(
        self,
        name: str,
        operands: Sequence[ir.Value] = (),
        results: Iterable[TypeLike] = (),
        attributes: Mapping[str, str | ir.Attribute] | None = None,
        regions: int = 0,
        successors: Sequence[ir.Block] | None = None,
    ) -> ir.Operation:
        """Create an op and return it."""
        return ir.Operation.create(
            name,
            list(map(self.type, results)),
            operands,
            {key: self.attribute(value) for key, value in attributes.items()} if attributes else {},
            successors,
            regions,
            self.location,
            self._point,
        ).operation

    def value(
        self,
        name: str,
        operands: Sequence[ir.Value],
        result: TypeLike,
        attributes: Mapping[str, str | ir.Attribute] | None = None,
    ) -> ir.Value:
        """Create an op with one result and return the result."""
        return self.create(name, operands, [result], attributes).result

    def block(self, region: ir.Region, types: Sequence[TypeLike]) -> ir.Block:
        """Give an empty region its block, and emit there from now on."""
        handles = [self.type(type) for type in types]
        block = ir.Block.create_at_start(region, handles, [self.location] * len(handles))
        self.at_end(block)
        return block

    def index(self, index: Index) -> ir.Value:
        """Return `index` as a value."""
        if not isinstance(index, int):
            return index
        return self.value("arith.constant", (), "index", {"value": f"{index} : index"})

    def add(self, a: Index, b: Index) -> Index:
        if isinstance(a, int) and isinstance(b, int):
            return a + b
        if _is(a, 0) or _is(b, 0):
            return b if _is(a, 0) else a
        return self.arithmetic("arith.addi", a, b)

    def multiply(self, a: Index, b: Index) -> Index:
        if isinstance(a, int) and isinstance(b, int):
            return a * b
        if _is(a, 1) or _is(b, 1):
            return b if _is(a, 1) else a
        return self.arithmetic("arith.muli", a, b)

    def compare(self, predicate: str, a: Index, b: Index) -> ir.Value:
        """Compare two indices by "eq" or "ult"."""
        attributes = {"predicate": f"{_PREDICATES[predicate]} : i64"}
        return self.value("arith.cmpi", [self.index(a), self.index(b)], "i1", attributes)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Make the insertion point and the location current in the bindings, for a user's code."""
        assert self._point is not None
        with self.context, self.location, self._point:
            yield

    def arithmetic(self, name: str, a: Index, b: Index) -> ir.Value:
        """Apply a binary op to two indices."""
        return self.value(name, [self.index(a), self.index(b)], "index")


def _is(index: Index, number: int) -> bool:
    return isinstance(index, int) and index == number


def dynamic(indices: Iterable[Index]) -> list[ir.Value]:
    """Return the indices that are values."""
    return [index for index in indices if not isinstance(index, int)]


def static_array(indices: Iterable[Index | None]) -> str:
    """Return the attribute that goes with the operands `dynamic(indices)`."""
    numbers = ", ".join(str(i if isinstance(i, int) else DYNAMIC) for i in indices)
    return f"array<i64: {numbers}>" if numbers else "array<i64>"


def segment_sizes(*sizes: int) -> str:
    """Return the text of an `operandSegmentSizes` attribute."""
    return f"array<i32: {', '.join(map(str, sizes))}>"


def mixed(static: Iterable[int | None], values: Iterable[_T]) -> list[int | _T]:
    """Merge static numbers with the operands that stand for the dynamic ones."""
    rest = iter(values)
    return [next(rest) if n is None or n == DYNAMIC else n for n in static]


def move_regions(source: ir.Operation, target: ir.Operation) -> None:
    """Move all blocks of one op into the empty regions of another."""
    old, new = source.regions, target.regions
    for index in range(len(old)):
        blocks, region = old[index].blocks, new[index]
        for _ in range(len(blocks)):
            blocks[0].append_to(region)
