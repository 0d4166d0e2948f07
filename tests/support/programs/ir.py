"""The form of a generated program: each op holds its MLIR text and a numpy function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Shape = tuple[int, ...]
U64 = np.uint64
NOT_WRITABLE = "bufferization.writable = false"


@dataclass(frozen=True)
class Type:
    """An MLIR type and, for tensors and vectors, the shape that it has at run time."""

    text: str
    shape: Shape = ()

    def __str__(self) -> str:
        return self.text


I1, I64, INDEX = Type("i1"), Type("i64"), Type("index")


@dataclass(eq=False)
class Value:
    """An SSA value. One that is not `readable` may only be overwritten.

    `ties` names what else the program relies on, such as the memory that the value stands for.
    A value may only take the place of one with the same type and the same ties.
    """

    name: str
    type: Type
    readable: bool = True
    ties: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return self.name

    @property
    def shape(self) -> Shape:
        return self.type.shape


@dataclass(eq=False)
class Op:
    """`run` maps operands, then regions as functions, to results. BODY marks a region in `text`."""

    results: list[Value]
    text: str
    operands: list[Value]
    run: Callable[..., Any]
    regions: list[Region]


@dataclass
class Edge:
    """A successor of a branch, with the values that it passes."""

    target: Block
    args: Sequence[Value]

    def __str__(self) -> str:
        return f"{self.target.label}({typed(self.args)})" if self.args else self.target.label


@dataclass(eq=False)
class Block:
    """`end` is the terminator's text. It leaves the region with `yields` if there are no `edges`.

    Otherwise `selector` gives the position of the edge to take; the last edge is the default.
    """

    label: str
    args: list[Value]
    ops: list[Op] = field(default_factory=list)
    end: str = ""
    yields: list[Value] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    selector: Value | None = None


@dataclass(eq=False)
class Region:
    """Blocks in printing order. With a `symbol` it is a function, with `marks` on arguments."""

    blocks: list[Block]
    terminator: str
    results: list[Type] | None = None
    symbol: str = ""
    allows_branches: bool = False
    marks: dict[Value, str] = field(default_factory=dict)
    is_public: bool = False

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    @property
    def args(self) -> list[Value]:
        return self.entry.args


@dataclass(eq=False)
class Global:
    """A global tensor or memref, and what it holds at this point of the evaluation."""

    symbol: str
    type: Type
    initial: Any
    mutable: bool
    current: Any = None


@dataclass
class Program:
    """An entry function, its globals, and the kinds that were used to build it."""

    main: Region
    globals: list[Global]
    kinds: set[str]


def walk(root: Region) -> Iterator[Region]:
    """Yield the region and all regions and callees below it, once each."""
    seen, pending = {root}, [root]
    while pending:
        region = pending.pop()
        yield region
        for inner in (r for op in operations(region) for r in op.regions):
            if inner not in seen:
                seen.add(inner)
                pending.append(inner)


def operations(region: Region) -> Iterator[Op]:
    return (op for block in region.blocks for op in block.ops)


def tensor(shape: Iterable[int], dynamic: Iterable[int] = (), element: str = "i64") -> Type:
    sizes, hidden = tuple(shape), set(dynamic)
    dims = "".join("?x" if d in hidden else f"{n}x" for d, n in enumerate(sizes))
    return Type(f"tensor<{dims}{element}>", sizes)


def vector(shape: Shape, element: str = "i64") -> Type:
    return Type(f"vector<{''.join(f'{n}x' for n in shape)}{element}>", shape)


def join(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def types(values: Iterable[Value]) -> list[Type]:
    return [v.type for v in values]


def typed(values: Sequence[Value]) -> str:
    return f"{join(values)} : {join(types(values))}"


def params(values: Iterable[Value]) -> str:
    return join(f"{v}: {v.type}" for v in values)


def with_args(region: Region) -> str:
    """The text of a region whose op does not declare its arguments."""
    return f"{{\n^bb0({params(region.args)}):\nBODY\n}}"


def replaced(shape: Shape, dim: int, size: int) -> Shape:
    return (*shape[:dim], size, *shape[dim + 1 :])


def updated(array: Any, where: Any, new: Any) -> Any:
    result = array.copy()
    result[where] = np.reshape(new, result[where].shape)
    return result


def tabulate(shape: Shape, element: Callable[..., Any]) -> Any:
    return np.array([element(*at) for at in np.ndindex(shape)], U64).reshape(shape)
