"""Tensor and memref types as plain values. An unknown size, stride or offset is None."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from bufferize.ir.bindings import ir
from bufferize.support.memo import by_type

Extent: TypeAlias = int | None
Shape: TypeAlias = tuple[Extent, ...]

DYNAMIC = -(2**63)
"""How MLIR's attributes spell an extent that an operand supplies."""


def times(a: Extent, b: Extent) -> Extent:
    """Multiply two extents."""
    return None if a is None or b is None else a * b


def element_count(shape: Shape | None) -> int | None:
    """Return the number of elements, if it is static."""
    if shape is None or None in shape:
        return None
    return math.prod(n for n in shape if n is not None)


@by_type
def element_bytes(element: str) -> int | None:
    """Return the bytes that one element takes in memory, if that is known."""
    if element == "index":
        return 8
    if scalar := re.match(r"(?:[su]?i|b?f|tf)(\d+)", element):
        return _power_of_two((int(scalar[1]) + 7) // 8)
    if part := re.fullmatch(r"complex<(.*)>", element):
        return times(2, element_bytes(part[1]))
    if vector := re.fullmatch(r"vector<((?:\d+x)*)(\w+)>", element):
        *outer, row = [int(n) for n in vector[1].split("x")[:-1]] or [1]
        lane = element_bytes(vector[2])
        return None if lane is None else math.prod(outer) * _power_of_two(row * lane)
    return None


def _power_of_two(n: int) -> int:
    return 1 << max(n - 1, 0).bit_length()


def _spell(extent: Extent) -> str:
    return "?" if extent is None else str(extent)


def _dimensions(shape: Shape | None) -> str:
    return "*x" if shape is None else "".join(f"{_spell(n)}x" for n in shape)


class Strided(NamedTuple):
    """The layout `strided<[...], offset: ...>`."""

    strides: Shape
    offset: Extent

    def __str__(self) -> str:
        return f"strided<[{', '.join(map(_spell, self.strides))}], offset: {_spell(self.offset)}>"


@by_type
def row_major(shape: Shape) -> Strided:
    """Return the strides of the identity layout."""
    strides: list[Extent] = []
    stride: Extent = 1
    for size in reversed(shape):
        strides.append(stride)
        stride = times(stride, size)
    return Strided(tuple(reversed(strides)), 0)


class Mapped(NamedTuple):
    """A layout given as an affine map, with its strides if it has any."""

    text: str
    strided: Strided | None

    def __str__(self) -> str:
        return self.text


class Tensor(NamedTuple):
    """A tensor type. `shape` is None if it is unranked."""

    shape: Shape | None
    element: str
    encoding: str | None = None

    def __str__(self) -> str:
        encoding = f", {self.encoding}" if self.encoding else ""
        return f"tensor<{_dimensions(self.shape)}{self.element}{encoding}>"


class MemRef(NamedTuple):
    """A memref type. `layout` is None for the identity."""

    shape: Shape | None
    element: str
    layout: Strided | Mapped | None = None
    space: str | None = None

    def __str__(self) -> str:
        rest = "".join(f", {part}" for part in (self.layout, self.space) if part is not None)
        return f"memref<{_dimensions(self.shape)}{self.element}{rest}>"

    @property
    def strided(self) -> Strided | None:
        """The strides and offset, unless the type is unranked or has another kind of layout."""
        if self.shape is None:
            return None
        if isinstance(self.layout, Mapped):
            return self.layout.strided
        return self.layout or row_major(self.shape)

    def with_identity_layout(self) -> "MemRef":
        return MemRef(self.shape, self.element, None, self.space)

    def with_dynamic_layout(self) -> "MemRef":
        layout = None if self.shape is None else Strided((None,) * len(self.shape), None)
        return MemRef(self.shape, self.element, layout, self.space)


@by_type
def guessed_bytes(type: Tensor | MemRef) -> int:
    """Return a size to rank buffers by, with a guess for what is not known until run time."""
    shape = (None,) if type.shape is None else type.shape
    return math.prod(64 if n is None else n for n in shape) * (element_bytes(type.element) or 4)


def byte_size(type: Tensor | MemRef) -> int | None:
    """Return the bytes of all elements, if that is static."""
    return times(element_count(type.shape), element_bytes(type.element))


def extents(numbers: Sequence[int]) -> Shape:
    """Convert MLIR's static sizes, strides or offsets."""
    return tuple(None if n == DYNAMIC else n for n in numbers)


def read_tensor(type: ir.Type) -> Tensor | None:
    """Return `type` as a tensor type, or None if it is something else."""
    if isinstance(type, ir.RankedTensorType):
        plain = Tensor(extents(type.shape), str(type.element_type))
        # The bindings cannot hold every attribute, so the encoding is cut from the printed type.
        return plain._replace(encoding=str(type)[len(str(plain)) + 1 : -1] or None)
    if isinstance(type, ir.UnrankedTensorType):
        return Tensor(None, str(type.element_type))
    return None


def read_memref(type: ir.Type) -> MemRef | None:
    """Return `type` as a memref type, or None if it is something else."""
    if not isinstance(type, ir.MemRefType | ir.UnrankedMemRefType):
        return None
    space = None if type.memory_space is None else str(type.memory_space)
    if isinstance(type, ir.UnrankedMemRefType):
        return MemRef(None, str(type.element_type), None, space)
    layout: Strided | Mapped | None = None
    if isinstance(type.layout, ir.StridedLayoutAttr):
        layout = Strided(extents(type.layout.strides), extents([type.layout.offset])[0])
    elif type.affine_map != ir.AffineMap.get_identity(type.rank, type.context):
        layout = Mapped(str(type.layout), _strides_of(type))
    return MemRef(extents(type.shape), str(type.element_type), layout, space)


def _strides_of(type: ir.MemRefType) -> Strided | None:
    try:
        strides, offset = type.get_strides_and_offset()
    except RuntimeError:
        return None
    return Strided(extents(strides), extents([offset])[0])
