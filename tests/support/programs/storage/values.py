"""Types, values and windows, with what the generator knows about them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from support.programs import ir
from support.programs.ir import U64, Shape, join

Run = Callable[..., Any]
MASK = 2**64 - 1


@dataclass(frozen=True)
class Tensor:
    """A tensor type, with the `shape` that it has at run time. `hidden` dimensions print as `?`."""

    shape: Shape
    bits: int = 64
    hidden: frozenset[int] = frozenset()

    def __str__(self) -> str:
        return f"tensor<{self.contents}>"

    @property
    def contents(self) -> str:
        dims = "".join("?x" if d in self.hidden else f"{n}x" for d, n in enumerate(self.shape))
        return dims + self.element

    @property
    def element(self) -> str:
        return f"i{self.bits}"

    @property
    def rank(self) -> int:
        return len(self.shape)

    def cut(self, array: Any) -> Any:
        return np.asarray(array, U64) & U64(2**self.bits - 1)

    def static(self) -> Tensor:
        return replace(self, hidden=frozenset())

    def dynamic(self) -> Tensor:
        return replace(self, hidden=frozenset(range(self.rank)))


@dataclass(frozen=True)
class MemRef:
    """The type of a memref that holds a `tensor`. A `layout` of None is the identity.

    A layout is the strides and then the offset, with None for those that are not static.
    """

    tensor: Tensor
    layout: tuple[int | None, ...] | None = None
    space: int = 0

    def __str__(self) -> str:
        parts = [self.tensor.contents]
        if self.layout:
            *strides, offset = ("?" if n is None else n for n in self.layout)
            parts.append(f"strided<[{join(strides)}], offset: {offset}>")
        return f"memref<{join([*parts, self.space] if self.space else parts)}>"

    def strided(self) -> MemRef:
        return replace(self, layout=(None,) * (self.tensor.rank + 1))


@dataclass(eq=False)
class Memory:
    """An allocation that the program names. It is written only by the `thread` that made it.

    Memory that is `restricted` only has `to_tensor restrict`, one at a time, and other memory only
    has snapshots. While such a tensor lives, the memory is `lent` and nothing stores to it. It is
    not `readable` either if an op on that tensor may have written it.
    """

    thread: object
    restricted: bool
    writable: bool = True
    lent: bool = False
    readable: bool = True


@dataclass(eq=False)
class Value(ir.Value):
    """An index lies between `low` and `high`. A memref points into one of `memories`."""

    type: Any
    low: int = 0
    high: int = MASK
    used: bool = False
    memories: tuple[Memory, ...] = ()

    @property
    def is_shaped(self) -> bool:
        return str(self.type).startswith(("tensor", "memref"))


Index = Value | int


@dataclass
class Window:
    """A slice. `shown` are the sizes as written, and `dropped` is a unit dimension or None."""

    offsets: list[Index]
    sizes: Shape
    shown: list[Index]
    strides: Shape
    dropped: int | None = None

    def __str__(self) -> str:
        return f"[{join(self.offsets)}] [{join(self.shown)}] [{join(self.strides)}]"

    @property
    def operands(self) -> list[Value]:
        return [o for o in self.offsets if isinstance(o, Value)]

    def type(self, bits: int) -> Tensor:
        kept = [d for d in range(len(self.sizes)) if d != self.dropped]
        hidden = (k for k, d in enumerate(kept) if isinstance(self.shown[d], Value))
        return Tensor(tuple(self.sizes[d] for d in kept), bits, frozenset(hidden))

    def slices(self, given: Iterable[int]) -> tuple[slice, ...]:
        rest = iter(given)
        starts = [o if isinstance(o, int) else next(rest) for o in self.offsets]
        return tuple(
            slice(o, o + n * s, s) for o, n, s in zip(starts, self.sizes, self.strides, strict=True)
        )

    def fits(self, shape: Shape) -> bool:
        tops = [o if isinstance(o, int) else o.high for o in self.offsets]
        ends = [o + (n - 1) * s for o, n, s in zip(tops, self.sizes, self.strides, strict=True)]
        return len(ends) == len(shape) and all(e < n for e, n in zip(ends, shape, strict=True))


def type_list(values: Iterable[Value]) -> str:
    return join(v.type for v in values)


def affine_map(loops: int, dims: Iterable[int]) -> str:
    inputs, results = (join(f"d{d}" for d in side) for side in (range(loops), dims))
    return f"affine_map<({inputs}) -> ({results})>"


def resize(name: str, source: object, old: int, new: int) -> str:
    """Return the line that defines `name` as `source` with another width."""
    if old == new:
        return f"{name} = arith.ori {source}, {source} : i{old}"
    return f"{name} = arith.{'extui' if old < new else 'trunci'} {source} : i{old} to i{new}"
