"""Steps that load and store memrefs, also through aliases, calls and globals.

A memref evaluates to a numpy array of objects, which its views share. None is an undefined element.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from support.programs.ir import U64, Global, Type, join, typed
from support.programs.storage.builder import Builder, step
from support.programs.storage.calls import call, define_function
from support.programs.storage.indices import condition, scalar, some_index
from support.programs.storage.tensors import carried, dynamic_sizes, iteration, of, produce
from support.programs.storage.values import MASK, Memory, MemRef, Tensor, Value
from support.programs.storage.windows import some_window

MATERIALIZE = "bufferization.materialize_in_destination"


def may_load(m: Value) -> bool:
    return all(memory.readable for memory in m.memories)


def may_store(b: Builder, m: Value) -> bool:
    return all(x.writable and not x.lent and x.thread is b.thread for x in m.memories)


def may_restrict(b: Builder, m: Value) -> bool:
    return may_store(b, m) and all(memory.restricted for memory in m.memories)


def assign(memory: Any, new: Any) -> None:
    memory[...] = np.asarray(new, U64).astype(object)


def allocate(b: Builder, tensor: Tensor, restricted: bool, stack: bool = False) -> Value:
    """A new memref, with every element defined."""
    type = MemRef(tensor, space=0 if stack else b.space())
    text = f"memref.alloc{'a' * stack}({dynamic_sizes(b, tensor)}) : {type}"
    m = b.emit(type, text, [], lambda: np.full(tensor.shape, None, object))
    m.memories = (Memory(b.thread, restricted),)
    overwrite(b, m)
    return m


def _global(b: Builder) -> Value:
    if not b.memref_globals or b.chance(0.1):
        type = MemRef(b.kind().static())
        data = np.arange(math.prod(type.tensor.shape)).reshape(type.tensor.shape).astype(object)
        variable = Global(b.symbol("m"), Type(str(type)), data, True)
        b.memref_globals.append((variable, type, Memory(None, b.chance(0.6))))
    variable, type, memory = b.rng.choice(b.memref_globals)
    text = f"memref.get_global @{variable.symbol} : {type}"
    m = b.emit(type, text, [], lambda: variable.current)
    m.memories = (memory,)
    b.global_uses += 1
    return m


def _subview(b: Builder, m: Value) -> Value:
    tensor = m.type.tensor
    w = replace(some_window(b, tensor.shape), dropped=None)
    # The layout of a view is easiest to state if nothing is known of its source's.
    source = m if m.type == m.type.strided() else b.retire(b.cast(m, m.type.strided()))
    to = replace(source.type, tensor=w.type(tensor.bits))
    text = f"memref.subview {source}{w} : {source.type} to {to}"
    view = b.emit(to, text, [source, *w.operands], lambda a, *i: a[w.slices(i)])
    view.memories = m.memories
    return view


def _either(b: Builder, m: Value, other: Value) -> Value:
    c = condition(b)
    text = f"arith.select {c}, {m}, {other} : {m.type}"
    chosen = b.emit(m.type, text, [c, m, other], lambda p, x, y: x if p else y)
    chosen.memories = m.memories + other.memories
    return chosen


def memref(b: Builder, accept: Callable[[Value], bool], restricted: bool | None = None) -> Value:
    """Choose a memref, or an alias of one. `accept` must hold for new memory."""
    if b.chance(0.15):
        _global(b)
    found = [v for v in b.scope if v.memories and accept(v)]
    if not found or b.chance(0.1):
        restricted = b.chance(0.6) if restricted is None else restricted
        return allocate(b, b.kind(), restricted, stack=b.chance(0.15))
    m, how = b.rng.choice(found), b.rng.random()
    twins = [v for v in found if v.type == m.type and v is not m]
    if how < 0.2 and twins:
        return _either(b, m, b.rng.choice(twins))
    return _subview(b, m) if how > 0.75 else m


def materialize(b: Builder, source: Value, m: Value) -> None:
    flags = "restrict writable" if may_restrict(b, m) and b.chance(0.5) else "writable"
    text = f"{MATERIALIZE} {source} in {flags} {m} : ({source.type}, {m.type}) -> ()"
    b.effect(text, [source, m], lambda a, memory: assign(memory, a))


def overwrite(b: Builder, m: Value) -> None:
    """Define every element of `m`."""
    tensor = m.type.tensor
    if b.chance(0.3):
        x = scalar(b, tensor.bits)
        text = f"linalg.fill ins({typed([x])}) outs({typed([m])})"
        b.effect(text, [x, m], lambda e, memory: assign(memory, e))
        return
    # The steps that make the source must not read `m`, which may be undefined.
    for memory in m.memories:
        memory.readable, memory.lent = False, True
    source = of(b, tensor)
    for memory in m.memories:
        memory.readable, memory.lent = True, False
    materialize(b, source, m)


def load(b: Builder, m: Value) -> None:
    """Fold one element of `m`, or all of them, into the hash."""
    if b.chance(0.4):
        b.digest(m)
        return
    tensor = m.type.tensor
    at = [some_index(b, n - 1) for n in tensor.shape]
    text = f"memref.load {m}[{join(at)}] : {m.type}"
    x = b.emit(tensor.element, text, [m, *at], lambda a, *i: int(a[i]))
    if tensor.bits < 64:
        x = b.emit("i64", f"arith.extui {x} : {x.type} to i64", [x], int)
    text = f"arith.addi {b.hash}, {x} : i64"
    b.hash = b.emit("i64", text, [b.hash, x], lambda h, e: (h + e) & MASK)


def store(b: Builder, m: Value) -> None:
    tensor = m.type.tensor
    x, at = scalar(b, tensor.bits), [some_index(b, n - 1) for n in tensor.shape]
    text = f"memref.store {x}, {m}[{join(at)}] : {m.type}"
    b.effect(text, [x, m, *at], lambda e, a, *i: a.__setitem__(i, e))


@step("load", 4, memory=True)
def step_load(b: Builder) -> None:
    load(b, memref(b, may_load))


@step("store", 4, memory=True)
def step_store(b: Builder) -> None:
    m = memref(b, lambda v: may_store(b, v))
    sources = [
        v
        for v in b.scope
        if v.memories and may_load(v) and v.type.tensor == m.type.tensor
        if not {*v.memories} & {*m.memories}
    ]
    if sources and b.chance(0.3):
        source = b.rng.choice(sources)
        text = f"memref.copy {source}, {m} : {source.type} to {m.type}"
        b.effect(text, [source, m], lambda a, memory: assign(memory, a))
    else:
        b.rng.choice([store, store, overwrite])(b, m)


@step("output", 5, memory=True)
def step_output(b: Builder) -> None:
    """Compute a tensor, use a memref or its aliases, and only then materialize in that memref."""
    m = memref(b, lambda v: may_store(b, v))
    source = produce(b, m.type.tensor)
    if b.chance(0.6):
        b.retire(source)
    if b.chance(0.5):
        aliases = [v for v in b.scope if {*v.memories} & {*m.memories} and may_store(b, v)]
        b.rng.choice([load, load, store])(b, b.rng.choice(aliases))
    b.steps(0, b.chance(0.3))
    materialize(b, source, m)


@step("memref_call", 3, nests=True, memory=True)
def step_memref_call(b: Builder) -> None:
    """A function of tensors and of memrefs, which may alias each other or a global."""
    given = [memref(b, may_load) for _ in range(b.rng.randint(1, 2))]
    args = [*given, *carried(b)]

    def body(*params: Value) -> list[Value]:
        for param, m in zip(params, given, strict=False):
            param.memories = m.memories
        b.rng.choice([step_load, step_store, step_output])(b)
        return iteration(b, *params[len(given) :])

    callee = b.declare([*(a.type for a in args), "i64"], b.symbol("f"))
    call(b, define_function(b, callee, body), args, args[len(given) :])
