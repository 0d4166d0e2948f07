"""A light view of the IR that holds only what concerns one kind of type, tensors or memrefs.

Every node has an `id`, and ids ascend in program order: an op, its results, its uses, its regions,
and then its `end`. Blocks are ordered so that only a loop branches backwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar, cast

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir, items
from bufferize.ir.locations import place_of
from bufferize.ir.types import MemRef, Shape, Tensor


class Value:
    """An op result or block argument of the type that is followed."""

    __slots__ = ("block", "handle", "id", "index", "op", "type", "uses")

    def __init__(
        self,
        id: int,
        handle: ir.Value,
        type: Tensor | MemRef,
        index: int,
        op: Op | None,
        block: Block,
    ) -> None:
        self.id = id
        self.handle = handle
        self.type = type
        self.index = index
        self.op = op
        self.block = block
        self.uses: list[Use] = []

    @property
    def shape(self) -> Shape:
        """The shape of a value that is known to have a rank."""
        assert self.type.shape is not None
        return self.type.shape

    @property
    def static_shape(self) -> tuple[int, ...]:
        assert None not in self.shape
        return cast("tuple[int, ...]", self.shape)

    @property
    def tensor(self) -> Tensor:
        assert isinstance(self.type, Tensor)
        return self.type

    @property
    def memref(self) -> MemRef:
        assert isinstance(self.type, MemRef)
        return self.type


class Use:
    """Operand number `index` of `op`."""

    __slots__ = ("id", "index", "op", "value")

    def __init__(self, id: int, op: Op, index: int, value: Value) -> None:
        self.id = id
        self.op = op
        self.index = index
        self.value = value


class Block:
    """A block. `last` is the id of its last op, whether that is followed or not.

    `cycle` holds the first and the last block of the loop of branches that it is in, if any.
    """

    __slots__ = ("arguments", "cycle", "end", "handle", "id", "last", "ops", "region", "successors")

    def __init__(self, handle: ir.Block, region: Region) -> None:
        self.id = self.last = self.end = 0
        self.handle = handle
        self.region = region
        self.arguments: list[Value] = []
        self.ops: list[Op] = []
        self.successors: list[Block] = []
        self.cycle: tuple[Block, Block] | None = None

    def argument(self, index: int) -> Value:
        """Return the argument with this number."""
        return _numbered(self.arguments, index)


class Region:
    """Region number `index` of `op`. Its id is that of its entry block."""

    __slots__ = ("blocks", "index", "op")

    def __init__(self, op: Op, index: int) -> None:
        self.op = op
        self.index = index
        self.blocks: list[Block] = []

    @property
    def id(self) -> int:
        return self.blocks[0].id

    @property
    def end(self) -> int:
        return self.blocks[-1].end


class Op:
    """An operation. `uses` and `results` leave out the operands and results of other types.

    `regions` is empty unless something inside them is followed.
    """

    __slots__ = ("block", "end", "file", "handle", "id", "name", "regions", "results", "uses")
    block: Block
    file: str
    """What the parsed text is called. Only the root has it."""

    def __init__(self, id: int, handle: ir.Operation, name: str) -> None:
        self.id = self.end = id
        self.handle = handle
        self.name = name
        self.uses: list[Use] = []
        self.results: list[Value] = []
        self.regions: list[Region] = []

    @property
    def parent(self) -> Op:
        """The op that holds this one. The root has none."""
        return self.block.region.op

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    def ancestors(self) -> Iterator[Op]:
        """Yield the enclosing ops, innermost first."""
        op = self
        while hasattr(op, "block"):
            op = op.parent
            yield op

    def use(self, index: int) -> Use:
        """Return the use that is operand number `index`."""
        return _numbered(self.uses, index)

    def result(self, index: int) -> Value:
        """Return the result with this number."""
        return _numbered(self.results, index)

    def operands(self, start: int = 0, stop: int | None = None) -> list[ir.Value]:
        """Return the current operands, of any type, from `start` to `stop`."""
        return list(self.handle.operands)[start:stop]

    def segments(self) -> list[list[ir.Value]]:
        """Return the current operands in the groups of `operandSegmentSizes`."""
        rest = iter(self.handle.operands)
        return [[next(rest) for _ in range(n)] for n in self.integers("operandSegmentSizes")]

    def attribute(self, name: str) -> ir.Attribute | Any:
        """Return the named attribute or property, or None if it is optional and absent."""
        attributes = self.handle.attributes
        return attributes[name] if name in attributes else None  # noqa: SIM401

    def integers(self, name: str) -> list[int]:
        """Return the named array of integers, which is empty if the op lacks it."""
        array = self.attribute(name)
        return [] if array is None else items(array)

    def attributes(self) -> dict[str, ir.Attribute | str]:
        """Return all attributes and properties, for a builder, which takes text too."""
        try:
            return dict(self.handle.attributes.items())
        except RuntimeError:
            raise self.error("the names of this op's attributes must be UTF-8") from None

    def error(self, message: str, *notes: str) -> BufferizeError:
        """Return an error that points at this op."""
        *_, root = self, *self.ancestors()
        return BufferizeError(message, place_of(self.handle.location, root.file), notes)


_Node = TypeVar("_Node", Use, Value)


def _numbered(nodes: list[_Node], index: int) -> _Node:
    """Find a node by its `index` in a list that is sorted by it and may have gaps."""
    low, high = 0, len(nodes)
    while low < high:
        middle = (low + high) // 2
        if nodes[middle].index == index:
            return nodes[middle]
        low, high = (middle + 1, high) if nodes[middle].index < index else (low, middle)
    raise LookupError(f"number {index} has another type")


def defining_op(value: ir.Value) -> ir.Operation | None:
    """Return the op that `value` is a result of."""
    owner = value.owner
    return None if isinstance(owner, ir.Block) else owner.operation


def is_argument_of(value: ir.Value, block: Block) -> bool:
    """Say whether `value` is an argument of `block`."""
    return defining_op(value) is None and bool(value.owner == block.handle)


def constant_integer(value: ir.Value) -> int | None:
    """Return the integer that `value` holds, if a constant op defines it."""
    op = defining_op(value)
    if op is None or op.name not in ("arith.constant", "index.constant"):
        return None
    number = op.attributes["value"]
    return int(number.value) if isinstance(number, ir.IntegerAttr) else None
