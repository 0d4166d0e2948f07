"""The offsets, sizes and strides of a slice."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Index, mixed
from bufferize.ir.layouts import subview_type
from bufferize.ir.nodes import Op, constant_integer, defining_op
from bufferize.ir.types import MemRef, Shape, extents


def _static(indices: Iterable[Index]) -> Shape:
    return tuple(index if isinstance(index, int) else None for index in indices)


def _folded(indices: Iterable[Index]) -> tuple[Index, ...]:
    known = ((i, i if isinstance(i, int) else constant_integer(i)) for i in indices)
    return tuple(index if number is None else number for index, number in known)


def _is_dim(size: Handle, tensors: tuple[Handle, ...], dim: int) -> bool:
    op = defining_op(size)
    if op is None or op.name != "tensor.dim":
        return False
    return op.operands[0] in tensors and constant_integer(op.operands[1]) == dim


class Window(NamedTuple):
    """One offset, size and stride for each dimension of the tensor that is sliced."""

    offsets: tuple[Index, ...]
    sizes: tuple[Index, ...]
    strides: tuple[Index, ...]

    @classmethod
    def of(cls, op: Op) -> "Window":
        """Read the window of an op with `static_offsets`, `static_sizes` and `static_strides`."""
        rest = iter(op.operands(len(op.uses)))
        names = ("static_offsets", "static_sizes", "static_strides")
        return cls(*(tuple(mixed(op.integers(name), rest)) for name in names))

    @classmethod
    def dense(cls, offsets: Iterable[Index], sizes: Iterable[Index]) -> "Window":
        """Return the window with these offsets and sizes that skips no element."""
        starts = tuple(offsets)
        return cls(starts, tuple(sizes), (1,) * len(starts))

    def folded(self) -> "Window":
        """Replace the operands that are constants by their numbers."""
        return Window(*map(_folded, self))

    def covers(self, shape: Shape | None) -> bool:
        """Say whether the window is all of a tensor of this static shape."""
        offsets, sizes, strides = map(_static, self.folded())
        dims = zip(offsets, sizes, strides, strict=True)
        whole = all(start == 0 and (step == 1 or size == 1) for start, size, step in dims)
        return whole and None not in sizes and sizes == shape

    def may_repeat(self) -> bool:
        """Say whether a dimension of several elements may have the stride 0."""
        dims = zip(_static(self.sizes), _static(self.strides), strict=True)
        return any(size not in (0, 1) and not stride for size, stride in dims)

    def measures(self, *tensors: Handle) -> bool:
        """Say whether the window is all of `tensors`, of one shape, going by `tensor.dim`."""
        offsets, sizes, strides = self.folded()
        shape = extents(tensors[0].type.shape)
        return (set(_static(offsets)), set(_static(strides))) == ({0}, {1}) and all(
            size == shape[dim] if isinstance(size, int) else _is_dim(size, tensors, dim)
            for dim, size in enumerate(sizes)
        )

    def type_in(self, source: MemRef, shape: Shape) -> MemRef:
        """Return the type of this window of `source`, for a result of `shape`."""
        offsets, sizes, strides = map(_static, self)
        return subview_type(source, offsets, sizes, strides, shape)

    def place_in(self, place: Hashable, shape: Shape | None) -> Hashable:
        """Name this window of the memory `place`, which is seen with `shape`.

        Equal names mean the same elements in the same order. A static window of a window gets the
        name that it would have if it were cut directly.
        """
        if self.covers(shape):
            return place
        window = self.folded()
        if isinstance(place, _Cut) and _static(place.window.sizes) == shape:
            pairs = list(zip(place.window.offsets, window.offsets, strict=True))
            if set(_static(place.window.strides)) == {1} and all(map(_addable, pairs)):
                offsets = tuple(map(_added, pairs))
                return place._replace(window=window._replace(offsets=offsets))
        return _Cut(place, shape, window)


class _Cut(NamedTuple):
    place: Hashable
    shape: Shape | None
    window: Window


def _addable(pair: tuple[Index, Index]) -> bool:
    static = _static(pair)
    return 0 in static or None not in static


def _added(pair: tuple[Index, Index]) -> Index:
    a, b = pair
    if isinstance(a, int) and isinstance(b, int):
        return a + b
    return b if isinstance(a, int) else a
