"""Steps that turn memrefs into tensors and back, and that free tensors.

They keep to programs whose meaning is defined:

- A `to_tensor` without `restrict` is a snapshot, which does not see later stores.
- With `restrict`, nothing stores to the memory until all that may share the tensor's buffer is
  dead, and the memory has no other `to_tensor` meanwhile.
- With `restrict writable`, an op that has the tensor as its destination may or may not write the
  memory, which is then overwritten before it is read. A materialization does write it.
- A `to_buffer` gives memory of its own. With `read_only`, nothing stores to it.
- A `dealloc_tensor` follows the last use of all that may share the tensor's buffer.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from support.programs.ir import U64
from support.programs.storage.builder import MAX_DEPTH, Builder, step
from support.programs.storage.control import choose_arm
from support.programs.storage.generics import generic
from support.programs.storage.indices import condition, constant
from support.programs.storage.loops import counted, loop_for, loop_while
from support.programs.storage.memrefs import (
    MATERIALIZE,
    allocate,
    assign,
    load,
    may_load,
    may_restrict,
    memref,
    overwrite,
    store,
)
from support.programs.storage.tensors import (
    alloc_tensor,
    empty,
    iteration,
    pick,
    produce,
    successor,
    update,
)
from support.programs.storage.values import Memory, MemRef, Value, Window
from support.programs.storage.windows import extract_slice, some_window


def _tie(values: Iterable[Value], to: object) -> None:
    for value in values:
        value.ties |= {str(to)}


def _to_tensor(b: Builder, m: Value, flags: str) -> Value:
    text = f"bufferization.to_tensor {m}{flags} : {m.type} to {m.type.tensor}"
    t = b.emit(m.type.tensor, text, [m], lambda a: a.astype(U64))
    if flags != " restrict":
        b.no_buffer.add(t)
    return t


def _lend(m: Value, lent: bool, readable: bool = True) -> None:
    for memory in m.memories:
        memory.lent, memory.readable = lent, readable


def _last_uses(b: Builder, t: Value) -> None:
    """Hash what may share the buffer of `t`, and keep later steps from using it."""
    shared = b.sharing(t)
    for v in [v for v in b.scope if v in shared]:
        if (may_load(v) if v.memories else v in b.tensors()) and (not v.used or b.chance(0.3)):
            b.digest(v)
        b.retire(v)
    _tie(b.sharing(t), t)


def _work_on(b: Builder, t: Value) -> None:
    how = b.rng.randrange(4)
    if how == 0:
        successor(b, t)
    elif how == 1 and b.depth < MAX_DEPTH:
        b.rng.choice([loop_for, loop_while])(b, [t], lambda *args: iteration(b, *args))
    else:
        b.depth += 1
        b.steps(1, 1)
        b.depth -= 1


@step("snapshot", 3, memory=True)
def step_snapshot(b: Builder) -> None:
    def plain(m: Value) -> bool:
        return not any(memory.restricted for memory in m.memories) and may_load(m)

    t = _to_tensor(b, memref(b, plain, restricted=False), "")
    _tie([t], t)


@step("adopt", 1.5, memory=True)
def step_adopt(b: Builder) -> None:
    """New memory that is only used as a tensor from then on."""
    m, writable = b.retire(allocate(b, b.kind(), restricted=True)), b.chance(0.7)
    t = _to_tensor(b, m, " restrict" + " writable" * writable)
    _tie([t], t)
    _lend(m, True, readable=not writable)
    b.scope.append(m)


@step("borrow", 5, nests=True, memory=True)
def step_borrow(b: Builder) -> None:
    """Any steps work on a `restrict` tensor for a while, and then the memref is used again."""
    m, writable = memref(b, lambda v: may_restrict(b, v), restricted=True), b.chance(0.65)
    t = _to_tensor(b, m, " restrict" + " writable" * writable)
    _lend(m, True, readable=not writable)

    def is_kept() -> bool:
        return not (writable and b.sharing(t) & b.written)

    for _ in range(b.rng.randint(1, 2)):
        _work_on(b, t)
        if is_kept() and b.chance(0.4):
            load(b, m)
    _last_uses(b, t)
    _tie([t], "restrict")
    _lend(m, False)
    if not is_kept():
        b.effect(f"// What {m} holds is unspecified here.", [m, t], lambda a, _: a.fill(None))
        overwrite(b, m)
    elif b.chance(0.6):
        b.rng.choice([load, load, store])(b, m)


def _deliver(b: Builder, m: Value, t: Value, w: Window | None = None) -> Value:
    """Materialize in `t`, which stands for `m`, or in a window of it."""
    dest = b.retire(extract_slice(b, t, w)) if w else t
    source = generic(b, [dest], [empty(b, dest.type)])[0] if b.chance(0.5) else None
    source = source or produce(b, dest.type)
    if b.chance(0.6):
        b.retire(source)
    if b.chance(0.5):
        load(b, m)

    def run(a: Any, _: Any, memory: Any, *at: int) -> Any:
        part = memory[w.slices(at)] if w else memory
        assign(part, np.reshape(a, part.shape))
        return a

    text = f"{MATERIALIZE} {source} in {dest} : ({source.type}, {dest.type}) -> {dest.type}"
    operands = [source, dest, m, *(w.operands if w else ())]
    result = b.retire(b.emit(dest.type, text, operands, run, into=dest))
    if b.chance(0.01):  # A conflict, which may be refused.
        b.digest(dest)
    if b.chance(0.5):
        load(b, m)
    return result


def _deliveries(b: Builder, m: Value, t: Value) -> Value:
    """Return the next tensor that stands for `m`, after materializations in loops or branches."""
    how = b.rng.randrange(6) if b.depth < MAX_DEPTH else 0
    b.retire(t)
    if how < 3:
        return _deliver(b, m, t)
    if how < 5:
        loop = b.rng.choice([loop_for, loop_for, loop_while])
        return b.retire(loop(b, [t], lambda arg: [_deliveries(b, m, arg)])[0])
    c = condition(b)
    first = b.region([], "scf.yield", lambda: [_deliveries(b, m, t)])
    second = b.region([], "scf.yield", lambda: [_deliveries(b, m, t) if b.chance(0.5) else t])
    return b.retire(choose_arm(b, c, first, second)[0])


@step("deliver", 4, nests=True, memory=True)
def step_deliver(b: Builder) -> None:
    """Only materializations write a `restrict writable` tensor, so its memref stays defined."""
    m = memref(b, lambda v: may_restrict(b, v), restricted=True)
    first = t = b.retire(_to_tensor(b, m, " restrict writable"))
    _lend(m, True)
    for _ in range(b.rng.randint(0, 2)):
        t = _deliveries(b, m, t)
    if t is first or b.chance(0.3):
        t = _deliver(b, m, t, some_window(b, t.type.shape))
    if b.chance(0.5):
        b.digest(t)
    _tie(b.sharing(first), first)
    _lend(m, False)
    b.digest(m)


@step("to_buffer", 3, memory=True)
def step_to_buffer(b: Builder) -> None:
    t = pick(b)
    # MLIR defines to_buffer(to_tensor(m)) to be m, which later stores would show.
    if t in b.no_buffer:
        t = successor(b, t)
    read_only, type = b.chance(0.4), MemRef(t.type)
    type = type.strided() if b.chance(0.5) else type
    text = f"bufferization.to_buffer {t}{' read_only' * read_only} : {t.type} to {type}"
    m = b.emit(type, text, [t], lambda a: a.astype(object), into=None if read_only else t)
    m.memories = (Memory(b.thread, not read_only and b.chance(0.5), writable=not read_only),)
    if not read_only and b.chance(0.7):
        store(b, m)


def _allocated(b: Builder, source: Value) -> Value:
    """A tensor in a new `alloc_tensor`, which no later step chooses."""
    if b.chance(0.4):
        t = alloc_tensor(b, source.type, source)
    else:
        t = generic(b, [source], [b.retire(alloc_tensor(b, source.type))])[0]
    return b.retire(t)


def _free(b: Builder, t: Value) -> None:
    b.effect(f"bufferization.dealloc_tensor {t} : {t.type}", [t], lambda _: None)


@step("dealloc", 2, nests=True, memory=True)
def step_dealloc(b: Builder) -> None:
    """Allocate a tensor, update it in place or renew it in a loop, use it, and free it."""
    t = _allocated(b, pick(b))
    first, frees_first, how = t, False, b.rng.randrange(5)

    def renew(_: Value, old: Value) -> list[Value]:
        new = _allocated(b, b.retire(old))
        _tie([old], old)
        _tie([new], new)
        if not frees_first:
            _free(b, old)
        return [new]

    def in_place(old: Value) -> list[Value]:
        return [update(b, b.retire(old))]

    if how == 0:
        t = update(b, t)
    elif how == 1:
        t = b.rng.choice([loop_for, loop_while])(b, [t], in_place)[0]
    elif how == 2:
        frees_first = b.chance(0.3)
        trips = 1 if frees_first else b.rng.randint(1, 3)
        t = counted(b, [t], constant(b, trips), 1, renew)[0]
        _tie([t], "renewed")
    b.scope = [*(v for v in b.scope if v is not t), t]
    _work_on(b, t)
    _last_uses(b, first)
    _free(b, t)
    if frees_first:
        _free(b, first)
