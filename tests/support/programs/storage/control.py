"""Steps with loops and branches."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from support.programs.ir import params, typed
from support.programs.storage.builder import Body, Builder, step
from support.programs.storage.indices import affine, condition, constant, trips
from support.programs.storage.loops import counted, loop_for, loop_while
from support.programs.storage.tensors import carried, iteration, of, pick, successor
from support.programs.storage.values import Value, Window, type_list
from support.programs.storage.windows import box, extract_slice, insert_slice


@step("for", 4, nests=True)
def step_for(b: Builder) -> None:
    loop_for(b, carried(b), partial(iteration, b))


@step("tiled", 3, nests=True)
def step_tiled(b: Builder) -> None:
    """A loop over tiles, which reads them, or their neighbours, from the init or the argument."""
    t = pick(b)
    shape, d = t.type.shape, b.rng.randrange(t.type.rank)
    size = b.rng.randint(1, max(1, shape[d] // 2))
    stride, halo = b.rng.choice([size, size, 1]), int(size < shape[d] and b.chance(0.3))

    def body(i: Value, arg: Value) -> list[Value]:
        def at(start: Value) -> Window:
            offsets = [start if k == d else 0 for k in range(len(shape))]
            return box(b, offsets, (*shape[:d], size, *shape[d + 1 :]))

        own = at(i)
        windows = [own, replace(own, offsets=at(affine(b, i, 1, 1)).offsets) if halo else own]
        b.windows += windows
        b.rng.shuffle(windows)
        tile = extract_slice(b, b.rng.choice([t, arg]), windows[0])
        b.steps(0, 1)
        result = insert_slice(b, b.retire(successor(b, tile)), arg, windows[1])
        b.steps(0, b.chance(0.2))
        return [result]

    counted(b, [t], constant(b, shape[d] - size - halo + 1), stride, body)


@step("while", 3, nests=True)
def step_while(b: Builder) -> None:
    loop_while(b, carried(b), partial(iteration, b))


def branch_arm(b: Builder, sources: Sequence[Value]) -> Body:
    def body() -> list[Value]:
        b.steps(0, 2)
        return [successor(b, v) if b.chance(0.5) else of(b, v.type) for v in sources]

    return b.region([], "scf.yield", body)


def choose_arm(b: Builder, c: Value, first: Body, second: Body) -> list[Value]:
    """An scf.if."""
    text = f"scf.if {c} -> ({type_list(first.yields)}) {{\nBODY\n}} else {{\nBODY\n}}"
    results = [v.type for v in first.yields[:-1]]
    return b.emit_hashing(results, text, [c], lambda p, f, g: f() if p else g(), first, second)


@step("if", 2, nests=True)
def step_if(b: Builder) -> None:
    sources, c = carried(b), condition(b)
    choose_arm(b, c, branch_arm(b, sources), branch_arm(b, sources))


@step("blocks", 1, nests=True)
def step_blocks(b: Builder) -> None:
    """A loop made of branches, whose body has two arms that both go back to its head."""
    inits, n = carried(b), trips(b)
    start, arms = [constant(b, 0), *inits, b.hash], []

    def head(i: Value, *args: Value) -> list[Value]:
        b.steps(0, 1)
        go = b.emit("i1", f"arith.cmpi ult, {i}, {n} : index", [i, n], operator.lt)
        c = condition(b)
        for _ in range(2):
            arms.append(b.region([], "", lambda: [affine(b, i, 1, 1), *iteration(b, *args)]))
        arms.append(branch_arm(b, args))
        return [go, c]

    def run(*given: Any) -> Any:
        *state, first, left, right, last = given
        while (choice := first(*state))[0]:
            state = left() if choice[1] else right()
        return last()

    def entered(i: Value, *args: Value) -> list[Value]:
        b.hash = args[-1]
        return head(i, *args[:-1])

    top = b.region([v.type for v in start], "", entered, hashes=False)
    go, c = top.yields
    top.ends(f"cf.cond_br {go}, ^body, ^exit\n^body:\ncf.cond_br {c}, ^left, ^right")
    for arm in arms[:2]:
        arm.ends(f"cf.br ^head({typed(arm.yields)})")
    text = (
        f"scf.execute_region -> ({type_list(start[1:])}) {{\ncf.br ^head({typed(start)})\n"
        f"^head({params(top.args)}):\nBODY\n^left:\nBODY\n^right:\nBODY\n^exit:\nBODY\n}}"
    )
    b.emit_hashing([v.type for v in inits], text, start, run, top, *arms)
