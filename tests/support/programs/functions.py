"""Steps that call functions, and that load and store globals."""

from collections.abc import Sequence
from typing import Any

from support.programs.builder import Builder
from support.programs.conditionals import emit_if
from support.programs.ir import (
    INDEX,
    NOT_WRITABLE,
    Global,
    Region,
    Type,
    Value,
    join,
    operations,
    tensor,
    types,
    walk,
)
from support.programs.kinds import kind, variation
from support.programs.structured import update

READ_ONLY = variation("read_only_argument")
STORE = "ml_program.global_store"


def declare_function(b: Builder, args: Sequence[Type], results: list[Type] | None = None) -> Region:
    callee = b.declare(args, "return", symbol=b.symbol("f"), results=results, allows_branches=True)
    callee.marks = {a: NOT_WRITABLE for a in callee.args if a.shape and b.varies(READ_ONLY, 0.2)}
    return callee


def call(b: Builder, callee: Region, args: Sequence[Value]) -> list[Value]:
    signature = f"({join(types(args))}) -> ({join(callee.results)})"
    text = f"func.call @{callee.symbol}({join(args)}) : {signature}"
    return b.emit_many(callee.results, text, args, lambda *a: a[-1](*a[:-1]), callee)


def _stores(callee: Region) -> bool:
    return any(op.text.startswith(STORE) for region in walk(callee) for op in operations(region))


@kind("call", 5, nests=True)
def step_call(b: Builder) -> None:
    def body(*_: Value) -> list[Value]:
        b.some_steps(4)
        return b.carried()

    known = [f for f in b.functions if not (b.in_parallel and _stores(f))]
    if known and b.chance(0.3):
        callee = b.rng.choice(known)
        args = b.values(types(callee.args))
    else:
        args = b.carried()
        callee = b.define(declare_function(b, types(args)), body)
        b.functions.append(callee)
    call(b, callee, args)


@kind("recursion", 1.5, nests=True)
def step_recursion(b: Builder) -> None:
    """A function that counts down, and calls itself directly or through a second one."""
    args = b.carried()
    carried = types(args)
    results = b.rng.sample(carried, b.rng.randint(1, len(carried)))
    callee = onward = declare_function(b, [INDEX, *carried], results)

    def descend(target: Region, n: Value) -> list[Value]:
        passed = [update(b, v) if v.shape and b.chance(0.5) else v for v in b.values(carried)]
        returned = call(b, target, [n, *passed])
        return returned if b.chance(0.3) else b.outcome(results)

    def body(n: Value, *_: Value) -> list[Value]:
        b.widen(n)
        b.some_steps(1)
        deeper = b.build([], "scf.yield", lambda: descend(onward, b.arith("subi", n, 1)))
        base = b.build([], "scf.yield", lambda: b.outcome(results))
        return emit_if(b, b.less(b.constant(0), n), results, [deeper, base])

    if b.chance(0.3):
        onward = declare_function(b, [INDEX, *carried], results)
        b.define(onward, lambda n, *_: descend(callee, n))
    b.functions.append(b.define(callee, body))
    call(b, callee, [b.trips(), *args])


def _variable(b: Builder, mutable: bool) -> Global:
    known = [v for v in b.globals if v.mutable == mutable]
    if known and b.chance(0.85):
        return b.rng.choice(known)
    shape = b.pick().shape
    b.globals.append(Global(b.symbol("g"), tensor(shape), b.data(shape), mutable))
    return b.globals[-1]


def _load(b: Builder, variable: Global) -> Value:
    op = "global_load" if variable.mutable else "global_load_const"
    text = f"ml_program.{op} @{variable.symbol} : {variable.type}"
    return b.emit(variable.type, text, [], lambda: variable.current)


@kind("global_load", 1.5)
def step_load(b: Builder) -> None:
    loaded = _load(b, _variable(b, mutable=True))
    if b.chance(0.4):
        update(b, loaded)


@kind("global_load_const", 0.5)
def step_load_const(b: Builder) -> None:
    """Update a constant global's value, which a second load must not see."""
    variable = _variable(b, mutable=False)
    update(b, _load(b, variable))
    _load(b, variable)


@kind("global_store", 1.5)
def step_store(b: Builder) -> None:
    """Store any tensor, or an update of the global. Threads only load, since a store would race."""
    variable = _variable(b, mutable=True)

    def run(array: Any) -> list[Any]:
        variable.current = array
        return []

    new = update(b, _load(b, variable)) if b.chance(0.5) else b.of(variable.type)
    if not b.in_parallel:
        b.emit_many([], f"{STORE} @{variable.symbol} = {new} : {new.type}", [new], run)
    if b.chance(0.3):
        update(b, new)
    if b.chance(0.6):
        _load(b, variable)
