"""What a user's `describe` sees of an op, and what it can say about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any

from bufferize.facts import OpFacts
from bufferize.ir.bindings import ir
from bufferize.ir.fragments import all_attributes
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.types import element_count

_Type = Any
"""The bindings give each type a class of its own, with members such as `element_type`."""


class Fault(Exception):
    """A description does not fit its op. The message completes "the model of X ..."."""


class OpInfo:
    """An op as it is on tensors. Types and attributes are objects of MLIR's Python bindings."""

    def __init__(self, op: Op) -> None:
        self._op = op

    @property
    def name(self) -> str:
        """The op's name, with its dialect."""
        return self._op.name

    @cached_property
    def operand_types(self) -> tuple[_Type, ...]:
        """The type of each operand."""
        types = [operand.type for operand in self._op.operands()]
        for use in self._op.uses:  # While the op is rewritten, some of these are memrefs already.
            types[use.index] = ir.Type.parse(str(use.value.type), self._op.handle.context)
        return tuple(types)

    @property
    def result_types(self) -> tuple[_Type, ...]:
        """The type of each result."""
        return tuple(self._op.handle.results.types)

    @property
    def tensor_operands(self) -> tuple[int, ...]:
        """The numbers of the operands that are tensors."""
        return tuple(use.index for use in self._op.uses)

    @cached_property
    def attributes(self) -> Mapping[str, ir.Attribute]:
        """The attributes and properties, by name."""
        return MappingProxyType(all_attributes(self._op.handle))


@dataclass
class Summary:
    """All that has been said of one op. Each tensor result is in one of the three mappings."""

    op: Op
    facts: OpFacts
    read: list[Use] = field(default_factory=list)
    elementwise: list[Use] = field(default_factory=list)
    overwritten: list[Use] = field(default_factory=list)
    written: dict[Value, Use] = field(default_factory=dict)
    viewed: dict[Value, Use] = field(default_factory=dict)
    new: dict[Value, Use | None] = field(default_factory=dict)
    contiguous: bool = False

    def use(self, number: int) -> Use:
        """Return the tensor operand with this number."""
        index = position(number, len(self.op.handle.operands), "operand")
        try:
            return self.op.use(index)
        except LookupError:
            raise Fault(f"takes operand {index} for a tensor, which it is not") from None

    def result(self, number: int) -> Value:
        """Return the tensor result with this number."""
        index = position(number, len(self.op.handle.results), "result")
        try:
            return self.op.result(index)
        except LookupError:
            raise Fault(f"takes result {index} for a tensor, which it is not") from None

    def has(self, result: Value) -> bool:
        return result in self.written or result in self.viewed or result in self.new

    def check(self) -> None:
        """Raise a fault for what is left unsaid, and for what cannot all be true."""
        written, viewed = list(self.written.values()), list(self.viewed.values())
        for use in self.op.uses:
            operand = f"operand {use.index}"
            if use not in self.read and use not in written:
                raise Fault(f"does not say whether {operand}, a tensor, is read or written")
            if written.count(use) > 1:
                raise Fault(f"writes two results into {operand}")
            if use in viewed and (use in written or use in self.elementwise):
                raise Fault(f"takes a view of {operand}, so it cannot be written or elementwise")
            if use in self.overwritten and use in self.read:
                raise Fault(f"both reads and overwrites {operand}; say that it updates it")
            if use in self.elementwise and use in written:
                raise Fault(f"lists {operand} as an elementwise input and as a destination")
        for result in self.op.results:
            if not self.has(result):
                raise Fault(f"does not say which buffer holds result {result.index}, a tensor")
        if self.elementwise and not (self.written or self.new):
            raise Fault("is elementwise, but writes nothing")

    def finish(self) -> None:
        """State the elementwise inputs, now that all destinations are known."""
        for source in self.elementwise:
            alike = (use for use in self.written.values() if _is_as_large(source.value, use.value))
            self.facts.elementwise(source, *alike)


def _is_as_large(source: Value, destination: Value) -> bool:
    """Say whether an input is surely not broadcast."""
    shape = destination.type.shape
    return source is destination or (
        element_count(shape) is not None and source.type.shape == shape
    )


def position(number: int, count: int, noun: str) -> int:
    """Return the index of one of `count` operands or results. A negative number counts back."""
    if not isinstance(number, int) or isinstance(number, bool):
        raise Fault(f"gives {number!r} where the number of an op's {noun} belongs")
    if not -count <= number < count:
        raise Fault(f"names {noun} {number}, but the op has {count}, numbered from 0")
    return number % count


class Effects:
    """States what an op does to buffers. Every tensor operand and result must be mentioned.

    Operands and results are given by their number among all of the op's, tensors or not.
    """

    def __init__(self, summary: Summary) -> None:
        self._summary, self._facts = summary, summary.facts

    def reads(self, *operands: int) -> None:
        """The op may load any element of these operands, at any time while it runs."""
        uses = list(map(self._summary.use, operands))
        self._summary.read += uses
        self._facts.reads(*uses)

    def elementwise(self, *operands: int) -> None:
        """The op loads element i of these operands only before it stores element i of a result."""
        self.reads(*operands)
        self._summary.elementwise += map(self._summary.use, operands)

    def updates(self, operand: int, result: int) -> None:
        """`result` is the buffer of `operand` after the op has written it. Old elements matter."""
        use, value = self._writes(operand, result)
        self._summary.read.append(use)
        self._facts.updates(use, value)

    def overwrites(self, operand: int, result: int) -> None:
        """As `updates`, but the op stores to every element and needs none of the old ones."""
        use, value = self._writes(operand, result)
        self._summary.overwritten.append(use)
        self._facts.overwrites(use, value)

    def view(self, operand: int, result: int, *, writable: bool = False) -> None:
        """`result` shows elements of `operand`. It is `writable` if it shows none of them twice."""
        use, value = self._summary.use(operand), self._undescribed(result)
        if use.value.type.element != value.type.element:
            raise Fault(f"takes '{value.type}' for a view of '{use.value.type}'")
        self._summary.read.append(use)
        self._summary.viewed[value] = use
        self._facts.view(use, value, writable=writable)

    def new(self, result: int, *, like: int | None = None) -> None:
        """The op fills a new buffer for `result`, with the dynamic sizes of operand `like`."""
        value = self._undescribed(result)
        use = None if like is None else self._summary.use(like)
        if value.type.shape is None:
            raise Fault(f"allocates result {value.index}, which has no rank")
        if use and (
            use.value.type.shape is None or len(use.value.type.shape) != len(value.type.shape)
        ):
            raise Fault(f"sizes '{value.type}' like '{use.value.type}', which has another rank")
        self._summary.new[value] = use
        self._facts.new(value)

    def contiguous(self) -> None:
        """The op needs the identity layout. A buffer that may have another is copied for it."""
        self._summary.contiguous = True
        self._facts.contiguous(*self._summary.op.uses)

    def _writes(self, operand: int, result: int) -> tuple[Use, Value]:
        use, value = self._summary.use(operand), self._undescribed(result)
        if use.value.type != value.type:
            raise Fault(
                f"writes result {value.index}, a '{value.type}', "
                f"into operand {use.index}, a '{use.value.type}'"
            )
        self._summary.written[value] = use
        return use, value

    def _undescribed(self, result: int) -> Value:
        value = self._summary.result(result)
        if self._summary.has(value):
            raise Fault(f"describes result {value.index} twice")
        return value
