"""Steps that build sequential structured loops."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from support.programs.builder import MAX_DEPTH, Builder
from support.programs.conditionals import affine_symbol
from support.programs.elements import digest, select
from support.programs.emitter import Body
from support.programs.ir import I64, INDEX, Region, Value, join, typed, types, with_args
from support.programs.kinds import kind
from support.programs.slices import band, extract_slice, insert_slice, updates
from support.programs.structured import emit_generic, identity, pointwise, scrambled, update


def iteration(b: Builder, i: Value, *args: Value) -> list[Value]:
    """A loop body that yields updates of its arguments, perhaps swapped, or other values."""
    b.widen(i)
    b.some_steps(3)
    yields = []
    for arg in args:
        if arg.type == I64:
            yields.append(digest(b, arg, b.pick()))
        elif b.chance(0.4):
            yields.append(b.of(arg.type))
        else:
            twins = [a for a in args if a.type == arg.type]
            source = b.rng.choice(twins) if b.chance(0.4) else arg
            yields.append(update(b, source) if b.chance(0.8) else source)
    return yields


def _pairs(args: Sequence[Value], inits: Sequence[Value]) -> str:
    return join(f"{a} = {v}" for a, v in zip(args, inits, strict=True))


def _emit_loop(
    b: Builder, head: str, body: Region, bounds: Sequence[Value], inits: Sequence[Value]
) -> list[Value]:
    def run(*given: Any) -> Any:
        *state, f = given[len(bounds) :]
        return reduce(lambda now, i: f(i, *now), range(*given[: len(bounds)]), state)

    results = types(inits)
    text = f"{head} iter_args({_pairs(body.args[1:], inits)}) -> ({join(results)}) {{\nBODY\n}}"
    return b.emit_many(results, text, [*bounds, *inits], run, body)


def emit_for(b: Builder, end: Value, step: int, inits: Sequence[Value], body: Body) -> list[Value]:
    bounds = [b.constant(0), end, b.constant(step)]
    region = b.build([INDEX, *types(inits)], "scf.yield", body)
    head = f"scf.for {region.args[0]} = {bounds[0]} to {end} step {bounds[2]}"
    return _emit_loop(b, head, region, bounds, inits)


@kind("for", 5, nests=True)
def step_for(b: Builder) -> None:
    emit_for(b, b.trips(), 1, b.carried(), partial(iteration, b))


@kind("affine_for", 1.5, nests=True)
def step_affine_for(b: Builder) -> None:
    def body(i: Value, *args: Value) -> list[Value]:
        b.affine_indices.append(i)
        return iteration(b, i, *args)

    inits, end = b.carried(), affine_symbol(b, 4)
    region = b.build([INDEX, *types(inits)], "affine.yield", body)
    _emit_loop(b, f"affine.for {region.args[0]} = 0 to {end}", region, [end], inits)


def _tiled(b: Builder, init: Value) -> Value:
    """Visit the tiles of `init`. A tile is read from the carried tensor, `init` or another."""
    shape, dim = init.shape, b.rng.randrange(len(init.shape))
    n = shape[dim]
    size = b.rng.choice([s for s in (1, 2, 4, n // 2, n) if s and n % s == 0 and n <= 4 * s])
    other, step, end = b.shaped(shape), size, n
    if init.readable and b.chance(0.3):
        # The tiles overlap, or leave gaps.
        step = b.rng.choice([max(size - 1, 1), size + 1])
        end = min(n - size + 1, 4 * step)

    def body(i: Value, carried: Value) -> list[Value]:
        if not init.readable:
            b.hide(carried)
        b.widen(i)
        here = band(shape, dim, i, size)
        sources = [carried, carried, init, other] if init.readable else [other]
        tile = extract_slice(b, b.rng.choice(sources), here)
        if b.chance(0.4):
            # Another trip's tile, which this loop has or has not yet overwritten.
            at = b.arith("subi", b.constant(n - size), i) if b.chance(0.5) else 0
            beside = band(shape, dim, at, size) if b.chance(0.7) else here
            seen = extract_slice(b, b.rng.choice(sources), beside)
            tile = pointwise(b, [seen], tile, accumulate=b.chance(0.7))
        elif b.depth < MAX_DEPTH and b.chance(0.3):
            tile = _tiled(b, tile)
        elif b.chance(0.3):
            tile = pointwise(b, [tile], b.empty(tile.shape))
        else:
            tile = updates(b, tile, least=1)
        return [insert_slice(b, tile, carried, here)]

    return emit_for(b, b.constant(end), step, [init], body)[0]


@kind("tiled_loop", 4, nests=True)
def step_tiled_loop(b: Builder) -> None:
    _tiled(b, b.destination(b.pick().shape))


@kind("loop_into_empty", 2.5, nests=True)
def step_loop_into_empty(b: Builder) -> None:
    """Each trip computes a new value from the carried one, into a tensor.empty from outside."""
    init = b.static(b.pick())
    shape, out = init.shape, b.empty(init.shape)

    def advance(t: Value) -> Value:
        ins = [scrambled(b, t, shape), *[identity(t)] * b.chance(0.3)]
        return emit_generic(b, shape, ins, [identity(out)])[0]

    def body(i: Value, current: Value, *older: Value) -> list[Value]:
        b.widen(i)
        new = advance(current)
        b.perhaps_step(0.3)
        if b.chance(0.3):
            new = advance(new)
        if b.chance(0.4):
            new = pointwise(b, [b.rng.choice([current, init, *older])], new, accumulate=True)
        if b.chance(0.15):
            new = select(b, new, current)
        return [new, *(b.rng.choice([current, current, new]) for _ in older)]

    emit_for(b, b.trips(), 1, [init, *[b.of(init.type)] * b.chance(0.35)], body)


def _emit_while(b: Builder, inits: list[Value], test: Body, advance: Body) -> None:
    """Loop on a counter. Both bodies take it, then their values, and return the other's values."""
    n = b.trips()

    def before_body(i: Value, *args: Value) -> list[Value]:
        return [b.less(i, n), i, *test(i, *args)]

    def after_body(i: Value, *args: Value) -> list[Value]:
        return [b.arith("addi", i, 1), *advance(i, *args)]

    def run(*given: Any) -> Any:
        *state, f, g = given
        while (passed := f(*state))[0]:
            state = g(*passed[1:])
        return passed[1:]

    inits = [b.constant(0), *inits]
    before = b.build(types(inits), "", before_body)
    go, *forwarded = before.entry.yields
    before.entry.end = f"scf.condition({go}) {typed(forwarded)}"
    results = types(forwarded)
    after = b.build(results, "scf.yield", after_body)
    text = (
        f"scf.while ({_pairs(before.args, inits)}) : ({join(types(inits))}) -> ({join(results)}) "
        f"{{\nBODY\n}} do {with_args(after)}"
    )
    b.emit_many(results, text, inits, run, before, after)


@kind("while", 2, nests=True)
def step_while(b: Builder) -> None:
    def test(i: Value, *args: Value) -> Sequence[Value]:
        return iteration(b, i, *args) if b.chance(0.3) else args

    _emit_while(b, b.carried(), test, partial(iteration, b))


@kind("while_uneven", 1.5, nests=True)
def step_while_uneven(b: Builder) -> None:
    """The two regions carry different numbers and types of values."""
    inits = b.carried()

    def test(i: Value, *args: Value) -> list[Value]:
        passed = [*(iteration(b, i, *args) if b.chance(0.5) else args), *b.carried()]
        return b.rng.sample(passed, b.rng.randint(1, min(3, len(passed))))

    def advance(i: Value, *args: Value) -> list[Value]:
        iteration(b, i, *args)
        return b.values(types(inits))

    _emit_while(b, inits, test, advance)
