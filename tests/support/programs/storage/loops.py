"""Counted and while loops around a given body."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from support.programs.ir import join, params, typed
from support.programs.storage.builder import Builder
from support.programs.storage.indices import affine, constant, stir, trips
from support.programs.storage.values import Value, type_list


def counted(
    b: Builder, inits: Sequence[Value], stop: Value, step: int, body: Callable[..., list[Value]]
) -> list[Value]:
    def counting(i: Value, *args: Value) -> list[Value]:
        i.high = max(0, (stop.high - 1) // step * step)
        stir(b, i)
        return body(i, *args)

    def run(n: int, *given: Any) -> Any:
        *state, f = given
        for i in range(0, n, step):
            state = f(i, *state)
        return state

    results, start = [v.type for v in inits], [*inits, b.hash]
    block = b.region(["index", *results, "i64"], "scf.yield", counting)
    pairs = join(f"{a} = {v}" for a, v in zip(block.args[1:], start, strict=True))
    text = (
        f"scf.for {block.args[0]} = {constant(b, 0)} to {stop} step {constant(b, step)} "
        f"iter_args({pairs}) -> ({type_list(start)}) {{\nBODY\n}}"
    )
    return b.emit_hashing(results, text, [stop, *start], run, block)


def loop_for(b: Builder, inits: Sequence[Value], body: Callable[..., list[Value]]) -> list[Value]:
    return counted(b, inits, trips(b), 1, lambda _, *args: body(*args))


def loop_while(b: Builder, inits: Sequence[Value], body: Callable[..., list[Value]]) -> list[Value]:
    """A while loop that may work in its test, and hand its tensors on in another order."""
    n, order = trips(b), b.rng.sample(range(len(inits)), len(inits))
    start = [constant(b, 0), *inits, b.hash]
    passed = [inits[k].type for k in order]

    def test(i: Value, *args: Value) -> list[Value]:
        go = b.emit("i1", f"arith.cmpi ult, {i}, {n} : index", [i, n], operator.lt)
        news = body(*args) if b.chance(0.4) else args
        return [go, i, *(news[k] for k in order)]

    def advance(i: Value, *args: Value) -> list[Value]:
        news = body(*args)
        return [affine(b, i, 1, 1), *(news[order.index(k)] for k in range(len(order)))]

    def run(*given: Any) -> Any:
        *state, f, g = given
        while (state := f(*state))[0]:
            state = g(*state[1:])
        return state[1:]

    before = b.region([v.type for v in start], "", test)
    after = b.region(["index", *passed, "i64"], "scf.yield", advance)
    before.ends(f"scf.condition({before.yields[0]}) {typed(before.yields[1:])}")
    pairs = join(f"{a} = {v}" for a, v in zip(before.args, start, strict=True))
    text = (
        f"scf.while ({pairs}) : ({type_list(start)}) -> ({type_list(after.args)}) {{\nBODY\n}} "
        f"do {{\n^bb0({params(after.args)}):\nBODY\n}}"
    )
    return b.emit_hashing(["index", *passed], text, start, run, before, after)[1:]
