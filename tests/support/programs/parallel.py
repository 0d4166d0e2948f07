"""Steps that build scf.forall. Threads write disjoint tiles and read the initial contents."""

from typing import Any

from support.programs.builder import Builder
from support.programs.ir import INDEX, Value, join, types, updated
from support.programs.kinds import kind
from support.programs.slices import Window, band, extract_slice
from support.programs.structured import pointwise, update


def _forall(
    b: Builder, threads: int = 2, outputs: int = 1, partial: bool = False, peek: bool = False
) -> None:
    parts = threads * (2 if partial else 1)

    def divisible(shape: tuple[int, ...]) -> list[int]:
        return [d for d, n in enumerate(shape) if n % parts == 0]

    inits = [b.static(b.pick(lambda s: bool(divisible(s)))) for _ in range(outputs)]
    dims = [b.rng.choice(divisible(t.shape)) for t in inits]
    windows: list[Window] = []

    def tile_of(k: int, thread: Value, spread: int) -> Window:
        size = inits[k].shape[dims[k]] // parts
        return band(inits[k].shape, dims[k], b.arith("muli", thread, size * spread), size)

    def new_tile(k: int, i: Value, shared: Value) -> Value:
        spread = b.rng.randint(1, 2) if partial else 1
        windows.append(tile_of(k, i, spread))
        own = extract_slice(b, shared if b.chance(0.8) else inits[k], windows[-1])
        b.some_steps(2 // outputs)
        if peek:
            other = tile_of(k, b.arith("subi", b.constant(threads - 1), i), spread)
            if b.chance(0.3):
                b.scope.append(shared)
                b.extract(shared)
                b.perhaps_step(0.7)
            return pointwise(b, [extract_slice(b, shared, other)], own, b.chance(0.6))
        return update(b, own) if b.chance(0.7) else b.of(own.type)

    def body(i: Value, *shared: Value) -> list[Value]:
        for t in shared:
            b.hide(t)
        b.widen(i)
        tiles = [new_tile(k, i, t) for k, t in enumerate(shared)]
        return [*tiles, *(w.operands[0] for w in windows)]

    def run(*given: Any) -> list[Any]:
        *initial, f = given
        results = list(initial)
        for i in range(threads):
            made = f(i, *initial)
            for k, w in enumerate(windows):
                results[k] = updated(results[k], w.where(made[outputs + k]), made[k])
        return results

    was_parallel, b.in_parallel = b.in_parallel, True
    region = b.build([INDEX, *types(inits)], "", body)
    b.in_parallel = was_parallel
    i, *shared = region.args
    inserts = "".join(
        f"tensor.parallel_insert_slice {tile} into {t}{w} : {w.type} into {t.type}\n"
        for tile, t, w in zip(region.entry.yields[:outputs], shared, windows, strict=True)
    )
    region.entry.end = f"scf.forall.in_parallel {{\n{inserts}}}"
    pairs = join(f"{s} = {t}" for s, t in zip(shared, inits, strict=True))
    text = (
        f"scf.forall ({i}) in ({threads}) shared_outs({pairs}) -> ({join(types(inits))}) "
        "{\nBODY\n}"
    )
    b.emit_many(types(inits), text, inits, run, region)


@kind("forall", 2, nests=True)
def step_forall(b: Builder) -> None:
    _forall(b, threads=b.rng.choice([2, 2, 4]))


@kind("forall_outputs", nests=True)
def step_outputs(b: Builder) -> None:
    """Several shared outputs, which may start from the same tensor."""
    _forall(b, outputs=b.rng.choice([2, 2, 3]))


@kind("forall_one_trip", 0.7, nests=True)
def step_one_trip(b: Builder) -> None:
    _forall(b, threads=1, partial=b.chance(0.5))


@kind("forall_partial", 0.7, nests=True)
def step_partial(b: Builder) -> None:
    """The threads write only half of the output. The rest must survive."""
    _forall(b, partial=True)


@kind("forall_peek", 0.7, nests=True)
def step_peek(b: Builder) -> None:
    """A thread reads another's part of the shared output, and sees the initial contents."""
    _forall(b, peek=True)
