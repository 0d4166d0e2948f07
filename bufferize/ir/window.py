"""The offsets, sizes and strides of a slice."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Index, mixed
from bufferize.ir.layouts import subview_type
from bufferize.ir.nodes import Op, constant_integer
from bufferize.ir.shapes import Size
from bufferize.ir.types import MemRef, Shape

_S = TypeVar("_S", bound=Size, covariant=True)
_T = TypeVar("_T", bound=Size)


def _static(indices: Iterable[Size]) -> Shape:
    return tuple([index if isinstance(index, int) else None for index in indices])


def _folded(indices: Iterable[_T]) -> tuple[_T | int, ...]:
    known = ((i, constant_integer(i) if isinstance(i, ir.Value) else None) for i in indices)
    return tuple(index if number is None else number for index, number in known)


class Window(NamedTuple, Generic[_S]):
    """One offset, size and stride for each dimension of the tensor that is sliced."""

    offsets: tuple[_S | int, ...]
    sizes: tuple[_S | int, ...]
    strides: tuple[_S | int, ...]

    @staticmethod
    def of(op: Op) -> "Window[Index]":
        """Read the window of an op with `static_offsets`, `static_sizes` and `static_strides`."""
        rest = iter(op.operands(len(op.uses)))
        names = ("static_offsets", "static_sizes", "static_strides")
        return Window(*(tuple(mixed(op.integers(name), rest)) for name in names))

    @staticmethod
    def dense(offsets: Iterable[_T], sizes: Iterable[_T]) -> "Window[_T]":
        """Return the window with these offsets and sizes that skips no element."""
        starts = tuple(offsets)
        return Window(starts, tuple(sizes), (1,) * len(starts))

    def folded(self) -> "Window[_S]":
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

    def layout_in(self, shape: Shape) -> int:
        """Return how the window of a new buffer of `shape` is laid out, as `model_place` counts."""
        _, sizes, strides = map(_static, self.folded())
        if self.covers(shape):
            return 0
        long = [dim for dim, size in enumerate(sizes) if size != 1]
        if long and (strides[long[-1]] != 1 or any(n != 1 for n in shape[long[-1] + 1 :])):
            return 3
        inner = range(long[0] + 1 if long else len(shape), len(shape))
        is_packed = all(sizes[dim] is not None and sizes[dim] == shape[dim] for dim in inner)
        return 1 if is_packed and all(strides[dim] == 1 for dim in long) else 2

    def type_in(self, source: MemRef, shape: Shape) -> MemRef:
        """Return the type of this window of `source`, for a result of `shape`."""
        offsets, sizes, strides = map(_static, self)
        return subview_type(source, offsets, sizes, strides, shape)
