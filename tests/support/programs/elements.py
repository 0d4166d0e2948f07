"""Steps that make a tensor, choose one, or read or write its elements."""

from functools import reduce

import numpy as np

from support.programs.builder import Builder
from support.programs.ir import I64, INDEX, U64, Type, Value, join, tensor, updated
from support.programs.kinds import kind

PRIME = 1000003


def digest(b: Builder, start: Value, t: Value) -> Value:
    """Fold every element of `t`, in order, into the hash `start`."""
    n, rank = b.name("%v"), len(t.shape)
    zero, one, prime = b.constant(0), b.constant(1), b.hide(b.constant(PRIME, I64))
    bounds = [b.constant(size) for size in t.shape]
    prelude = (
        f"{n}_e = tensor.extract {t}[{join(f'{n}_i{d}' for d in range(rank))}] : {t.type}\n"
        f"{n}_m = arith.muli {n}_h{rank - 1}, {prime} : i64\n"
    )
    text = f"arith.addi {n}_m, {n}_e : i64"
    for d in reversed(range(rank)):
        text = (
            f"scf.for {n}_i{d} = {zero} to {bounds[d]} step {one} "
            f"iter_args({n}_h{d} = {f'{n}_h{d - 1}' if d else start}) -> (i64) {{\n"
            f"{prelude}{n}_r{d} = {text}\nscf.yield {n}_r{d} : i64\n}}"
        )
        prelude = ""
    return b.emit(
        I64,
        text,
        [start, t, prime],
        lambda h, a, p: reduce(lambda x, e: x * p + e, a.flat, h),
    )


def select(b: Builder, x: Value, y: Value) -> Value:
    c = b.condition()
    text = f"arith.select {c}, {x}, {y} : {x.type}"
    return b.emit(x.type, text, [c, x, y], lambda p, first, second: first if p else second)


@kind("fresh")
def step_fresh(b: Builder) -> None:
    b.fresh(b.pick().shape)


@kind("fill")
def step_fill(b: Builder) -> None:
    b.fill(b.pick())


@kind("splat")
def step_splat(b: Builder) -> None:
    shape, x = b.pick().shape, b.scalar()
    sizes = [b.constant(shape[0])] * b.chance(0.3)
    to = tensor(shape, range(len(sizes)))
    text = f"tensor.splat {x}{f'[{join(sizes)}]' if sizes else ''} : {to}"
    b.emit(to, text, [x], lambda e: np.full(shape, e, U64))


@kind("extract", 3)
def step_extract(b: Builder) -> None:
    b.extract(b.pick())


@kind("insert", 8)
def step_insert(b: Builder) -> None:
    b.insert(b.pick())


@kind("digest", 2)
def step_digest(b: Builder) -> None:
    digest(b, b.scalar(), b.pick())


@kind("select", 3)
def step_select(b: Builder) -> None:
    t = b.pick()
    select(b, t, b.of(t.type))


def _coordinates(b: Builder, t: Value, unique: bool) -> tuple[list[int], Value, Type]:
    """Choose dimensions of `t`, coordinates in them, and the type of the parts that they name."""
    dims = b.rng.choice([[0], [1], [0, 1]]) if len(t.shape) == 2 else [0]
    points = list(np.ndindex(*(t.shape[d] for d in dims)))
    count = min(b.rng.choice([2, 4]), len(points))
    chosen = b.rng.sample(points, count) if unique else b.rng.choices(points, k=count)
    type = tensor((count, len(dims)), element="index")
    if b.chance(0.5):
        at = b.dense(type, np.array(chosen))
    else:
        at = b.from_elements(type, [b.constant(i, INDEX) for point in chosen for i in point])
    if len(t.shape) == 1 and b.chance(0.5):
        return dims, at, tensor((count, 1))
    return dims, at, tensor((count, *(n for d, n in enumerate(t.shape) if d not in dims)))


def _part(dims: list[int], point: np.ndarray) -> tuple[int | slice, ...]:
    return (*[slice(None)] * dims[0], *point)


@kind("gather")
def step_gather(b: Builder) -> None:
    t = b.static(b.pick())
    dims, at, to = _coordinates(b, t, unique=False)
    text = f"tensor.gather {t}[{at}] gather_dims({dims}) : ({t.type}, {at.type}) -> {to}"
    b.emit(
        to,
        text,
        [t, at],
        lambda a, points: np.array([a[_part(dims, p)] for p in points]).reshape(to.shape),
    )


@kind("scatter")
def step_scatter(b: Builder) -> None:
    t = b.static(b.pick())
    dims, at, parts = _coordinates(b, t, unique=True)
    source = b.of(parts)

    def run(new: np.ndarray, array: np.ndarray, points: np.ndarray) -> np.ndarray:
        for part, point in zip(new, points, strict=True):
            array = updated(array, _part(dims, point), part)
        return array

    text = (
        f"tensor.scatter {source} into {t}[{at}] scatter_dims({dims}) unique : "
        f"({parts}, {t.type}, {at.type}) -> {t.type}"
    )
    b.emit(t.type, text, [source, t, at], run)
