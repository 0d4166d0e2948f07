"""Steps that read a vector from one tensor and write it to another, or to the same one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from support.programs.builder import Builder
from support.programs.destinations import private_copy
from support.programs.ir import U64, Shape, Value, join, updated, vector
from support.programs.kinds import kind
from support.programs.slices import blank


def _mask(b: Builder, shape: Shape) -> Value:
    type = vector(shape, "i1")
    if b.chance(0.5):
        bits = [b.chance(0.6) for _ in np.ndindex(shape)]
        return b.dense(type, np.array(bits).reshape(shape))

    def run(*bounds: int) -> Any:
        result = np.zeros(shape, bool)
        result[tuple(map(slice, bounds))] = True
        return result

    bounds = [b.index(n + 1) for n in shape]
    return b.emit(type, f"vector.create_mask {join(bounds)} : {type}", bounds, run)


@dataclass
class Transfer:
    """Where a vector lies in a tensor. Its dimension k runs along the tensor's `dims[k]`."""

    tensor: Value
    shape: Shape
    dims: Sequence[int]
    at: list[Value]
    inside: bool
    mask: Value | None
    mask_region: bool

    @property
    def operands(self) -> list[Value]:
        return [*self.at, *[self.mask] * bool(self.mask)]

    def lanes(self, *given: Any) -> Iterator[tuple[Shape, Shape]]:
        """Pair each lane that is enabled and in bounds with its position in the tensor."""
        for lane in np.ndindex(self.shape):
            position = list(given[: len(self.at)])
            for d, i in zip(self.dims, lane, strict=True):
                position[d] += i
            fits = all(i < n for i, n in zip(position, self.tensor.shape, strict=True))
            if fits and (not self.mask or given[-1][lane]):
                yield lane, tuple(position)

    def text(self, head: str, signature: str, result: object) -> str:
        loops = join(f"d{d}" for d in range(len(self.at)))
        attributes = (
            f"{{in_bounds = [{join([str(self.inside).lower()] * len(self.dims))}], "
            f"permutation_map = affine_map<({loops}) -> ({join(f'd{d}' for d in self.dims)})>}}"
        )
        if self.mask and self.mask_region:
            masked = f"{head} {attributes} : {signature}"
            return f"vector.mask {self.mask} {{ {masked} }} : {self.mask.type} -> {result}"
        return f"{head}{f', {self.mask}' if self.mask else ''} {attributes} : {signature}"


def _read(b: Builder, transfer: Transfer) -> Value:
    t, to, padding = transfer.tensor, vector(transfer.shape), b.scalar()

    def run(array: Any, x: Any, *given: Any) -> Any:
        result = np.full(to.shape, x, U64)
        for lane, position in transfer.lanes(*given):
            result[lane] = array[position]
        return result

    head = f"vector.transfer_read {t}[{join(transfer.at)}], {padding}"
    text = transfer.text(head, f"{t.type}, {to}", to)
    return b.emit(to, text, [t, padding, *transfer.operands], run)


def _write(b: Builder, v: Value, transfer: Transfer) -> Value:
    t = transfer.tensor

    def run(lanes: Any, array: Any, *given: Any) -> Any:
        result = blank(t.shape) if array is None else array.copy()
        for lane, position in transfer.lanes(*given):
            result[position] = lanes[lane]
        return result

    head = f"vector.transfer_write {v}, {t}[{join(transfer.at)}]"
    text = transfer.text(head, f"{v.type}, {t.type}", t.type)
    return b.emit(t.type, text, [v, t, *transfer.operands], run)


def _move(
    b: Builder,
    rank: int,
    inside: bool = True,
    permuted: bool = False,
    masked: bool = False,
    mask_region: bool = False,
) -> None:
    source = b.matrix() if rank == 2 or permuted else b.pick()
    target = b.matrix() if rank == 2 or permuted else b.pick()

    def dims(t: Value) -> Sequence[int]:
        if permuted and b.chance(0.7):
            return (1, 0) if rank == 2 else (0,)
        return range(len(t.shape) - rank, len(t.shape))

    def place(t: Value, along: Sequence[int], mask: Value | None) -> Transfer:
        reach = dict(zip(along, shape, strict=True)) if inside else {}
        at = [b.index(n - reach.get(d, 1) + 1) for d, n in enumerate(t.shape)]
        return Transfer(t, shape, along, at, inside, mask, mask_region)

    source_dims, target_dims = dims(source), dims(target)
    limits = [
        min(source.shape[s], target.shape[t], 8) if inside else 4
        for s, t in zip(source_dims, target_dims, strict=True)
    ]
    shape = tuple(b.rng.choice([k for k in (1, 2, 4, n, n) if k <= n]) for n in limits)
    mask = _mask(b, shape) if masked else None
    v = _read(b, place(source, source_dims, mask if b.chance(0.5) else None))
    b.perhaps_step(0.3)
    # vector.mask leaves the disabled lanes of a read undefined, so the write skips the same ones.
    if masked and not mask_region and b.chance(0.5):
        mask = _mask(b, shape)
    _write(b, v, place(target, target_dims, mask))


@kind("transfer", 2)
def step_transfer(b: Builder) -> None:
    _move(b, rank=1)


@kind("transfer_2d")
def step_2d(b: Builder) -> None:
    _move(b, rank=2)


@kind("transfer_permuted")
def step_permuted(b: Builder) -> None:
    _move(b, b.rng.randint(1, 2), permuted=True)


@kind("transfer_out_of_bounds")
def step_out_of_bounds(b: Builder) -> None:
    _move(b, b.rng.randint(1, 2), inside=False)


@kind("transfer_masked")
def step_masked(b: Builder) -> None:
    _move(b, b.rng.randint(1, 2), masked=True)


@kind("transfer_whole")
def step_whole(b: Builder) -> None:
    """Overwrite a whole tensor, which may be a tensor.empty."""
    source = b.pick(lambda s: max(s) <= 8)
    shape, rank = source.shape, len(source.shape)

    def everything(t: Value) -> Transfer:
        return Transfer(t, shape, range(rank), [b.constant(0)] * rank, True, None, False)

    v = _read(b, everything(source))
    b.perhaps_step(0.3)
    _write(b, v, everything(b.destination(shape)))


@kind("vector_mask")
def step_vector_mask(b: Builder) -> None:
    _move(b, b.rng.randint(1, 2), masked=True, mask_region=True)


def _indexed(b: Builder) -> tuple[Value, Value, Value, Value]:
    """A base, distinct indices into it, a mask, and a vector of as many lanes.

    MLIR lowers gathers and scatters only on memrefs of unit stride, so the base is a new buffer.
    """
    base = private_copy(b, b.static(b.pick(lambda s: len(s) == 1 and s[0] >= 4)))
    shape = (b.rng.choice([2, 4]),)
    indices = b.dense(vector(shape, "i32"), np.array(b.rng.sample(range(base.shape[0]), *shape)))
    return base, indices, _mask(b, shape), b.dense(vector(shape), b.data(shape))


@kind("vector_gather", 0.7)
def step_gather(b: Builder) -> None:
    base, indices, mask, rest = _indexed(b)
    if b.chance(0.5):
        b.insert(base)
    text = (
        f"vector.gather {base}[{b.constant(0)}] [{indices}], {mask}, {rest} : "
        f"{base.type}, {indices.type}, {mask.type}, {rest.type} into {rest.type}"
    )
    operands = [base, indices, mask, rest]
    v = b.emit(rest.type, text, operands, lambda a, i, m, other: np.where(m, a[i], other))
    at = [b.index(base.shape[0] - v.shape[0] + 1)]
    _write(b, v, Transfer(b.shaped(base.shape), v.shape, [0], at, True, None, False))


@kind("vector_scatter", 0.7)
def step_scatter(b: Builder) -> None:
    base, indices, mask, v = _indexed(b)

    def run(array: Any, at: Any, enabled: Any, lanes: Any) -> Any:
        return updated(array, at[enabled], lanes[enabled])

    text = (
        f"vector.scatter {base}[{b.constant(0)}] [{indices}], {mask}, {v} : "
        f"{base.type}, {indices.type}, {mask.type}, {v.type} -> {base.type}"
    )
    b.emit(base.type, text, [base, indices, mask, v], run)
