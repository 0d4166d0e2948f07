"""Steps with parallel loops."""

from typing import Any

from support.programs.ir import join, typed, updated
from support.programs.storage.builder import Builder, step
from support.programs.storage.indices import affine, constant, stir
from support.programs.storage.tensors import iteration, of, pick, update
from support.programs.storage.values import MASK, Value, type_list
from support.programs.storage.windows import box, extract_slice


@step("forall", 2, nests=True)
def step_forall(b: Builder) -> None:
    """Threads that each own a slab of one or two shared outputs."""
    first = pick(b, lambda t: t.shape[0] > 1)
    inits = [first, *([of(b, first.type)] if b.chance(0.3) else [])]
    n, *rest = first.type.shape
    threads = b.rng.choice([k for k in (2, 3) if k <= n] or [1])
    slab, windows = n // threads, []

    def thread(i: Value, *shared: Value) -> list[Value]:
        i.high = threads - 1
        b.scope = [v for v in b.scope if v not in shared]
        stir(b, i)
        windows.append(box(b, [affine(b, i, slab, 0), *[0] * len(rest)], (slab, *rest)))
        sources = [s if b.chance(0.8) else t for s, t in zip(shared, inits, strict=False)]
        tiles = iteration(b, *(extract_slice(b, s, windows[0]) for s in sources))
        for tile in tiles:
            tile.used = True
        b.hash_unused(nested=True)
        return [*(update(b, t) if b.chance(0.4) else t for t in tiles), *windows[0].operands]

    def run(*given: Any) -> Any:
        *olds, f = given
        news = list(olds)
        for k in range(threads):
            *tiles, start = f(k, *olds)
            news = [
                updated(a, windows[0].slices([start]), e) for a, e in zip(news, tiles, strict=False)
            ]
        return news

    was, b.thread = b.thread, object()
    body = b.region(["index", *(v.type for v in inits)], "", thread, hashes=False)
    b.thread = was
    inserts = "".join(
        f"tensor.parallel_insert_slice {tile} into {out}{windows[0]} "
        f": {tile.type} into {out.type}\n"
        for tile, out in zip(body.yields, body.args[1:], strict=False)
    )
    body.ends(f"scf.forall.in_parallel {{\n{inserts}}}")
    pairs = join(f"{a} = {v}" for a, v in zip(body.args[1:], inits, strict=False))
    head = f"scf.forall ({body.args[0]}) in ({threads}) shared_outs({pairs})"
    text = f"{head} -> ({type_list(inits)}) {{\nBODY\n}}"
    b.emit_many([v.type for v in inits], text, inits, run, body, outs=inits)


@step("parallel", 1, nests=True)
def step_parallel(b: Builder) -> None:
    """An scf.parallel whose threads work on outer tensors and sum up their hashes."""

    def thread(i: Value) -> list[Value]:
        i.high = 1
        stir(b, i)
        b.steps(1, 3)
        b.hash_unused(nested=True)
        return [b.hash]

    was, b.thread = b.thread, object()
    body = b.region(["index"], "", thread, hashes=False)
    b.thread = was
    body.ends(
        f"scf.reduce({typed(body.yields)}) {{\n^bb0(%l: i64, %r: i64):\n"
        "%s = arith.addi %l, %r : i64\nscf.reduce.return %s : i64\n}"
    )
    low, high, one = (constant(b, n) for n in (0, 2, 1))
    head = f"scf.parallel ({body.args[0]}) = ({low}) to ({high}) step ({one})"
    text = f"{head} init ({b.hash}) -> i64 {{\nBODY\n}}"
    b.emit_hashing([], text, [b.hash], lambda h, f: [(h + f(0)[0] + f(1)[0]) & MASK], body)
