"""Steps with functions and ml_program globals."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from support.programs.ir import NOT_WRITABLE, U64, Global, Type, join
from support.programs.storage.builder import Body, Builder, called, step
from support.programs.storage.control import branch_arm, choose_arm
from support.programs.storage.indices import affine, constant
from support.programs.storage.tensors import carried, iteration, of, pick, produce
from support.programs.storage.values import Value, type_list


def define_function(b: Builder, callee: Body, fill: Callable[..., list[Value]]) -> Body:
    was, b.in_function = b.in_function, True
    b.define(callee, "return", fill)
    b.in_function = was
    return callee


def call(b: Builder, callee: Body, args: Sequence[Value], like: Sequence[Value]) -> list[Value]:
    """Call a function whose results, before the hash, have the types of `like`."""
    given, results = [*args, b.hash], [v.type for v in like]
    signature = f"({type_list(given)}) -> ({join([*results, 'i64'])})"
    text = f"func.call @{callee.region.symbol}({join(given)}) : {signature}"
    return b.emit_hashing(results, text, given, called, callee)


@step("call", 2, nests=True)
def step_call(b: Builder) -> None:
    def body(*args: Value) -> list[Value]:
        news = iteration(b, *args)
        return news if b.chance(0.6) else carried(b)

    if b.functions and not b.thread and b.chance(0.4):
        callee = b.rng.choice(b.functions)
        args = [of(b, a.type) for a in callee.args[:-1]]
    else:
        args, before = carried(b), b.global_uses
        callee = b.declare([*(a.type for a in args), "i64"], b.symbol("f"))
        define_function(b, callee, body)
        # At another call, a memref global may be lent to a tensor.
        if b.global_uses == before:
            b.functions.append(callee)
    call(b, callee, args, callee.yields[:-1])


def call_with_donations(b: Builder) -> None:
    """Call a function that leaves results in its arguments, or that may get out-parameters."""

    def body(*args: Value) -> list[Value]:
        news = iteration(b, *args)
        b.steps(0, 2)
        results = [of(b, new.type) if b.chance(0.4) else new for new in news]
        results += [pick(b)] if b.chance(0.4) else []
        return b.rng.sample(results, len(results))

    args = carried(b)
    callee = define_function(b, b.declare([*(a.type for a in args), "i64"], b.symbol("f")), body)
    results = dict(enumerate(callee.yields[:-1]))
    for argument in callee.args[:-1]:
        fits = [k for k, result in results.items() if result.type == argument.type]
        # Nobody could prove that a result has the hidden sizes of its argument.
        if fits and not argument.type.hidden and b.chance(0.6):
            del results[k := b.rng.choice(fits)]
            callee.region.marks[argument] = f"tf.aliasing_output = {k}"
        elif b.chance(0.6):
            marks = ["jax.buffer_donor = true", "jax.buffer_donor = true", NOT_WRITABLE]
            callee.region.marks[argument] = b.rng.choice(marks)
    # The caller must know the sizes of an out-parameter.
    callee.region.is_public = not any(result.type.hidden for result in results.values())
    call(b, callee, args, callee.yields[:-1])


@step("recurse", 1, nests=True)
def step_recurse(b: Builder) -> None:
    """A function that calls itself, with tensors that stay live across the call."""
    inits = carried(b)
    itself = b.declare(["index", *(v.type for v in inits), "i64"], b.symbol("r"))
    inner: list[Value] = []

    def body(n: Value, *args: Value) -> list[Value]:
        def deeper() -> list[Value]:
            news = iteration(b, *args)
            inner.extend(call(b, itself, [affine(b, n, 1, 1), *news], inits))
            return iteration(b, *inner)

        go = b.emit("i1", f"arith.cmpi ult, {n}, {constant(b, 2)} : index", [n], lambda a: a < 2)
        return choose_arm(b, go, b.region([], "scf.yield", deeper), branch_arm(b, args))

    define_function(b, itself, body)
    for returned in itself.yields[:-1]:
        b.flows[returned] += inner
    call(b, itself, [constant(b, 0), *inits], inits)


@step("global", 2)
def step_global(b: Builder) -> None:
    if not b.tensor_globals or b.chance(0.1):
        type = b.kind().static()
        data = np.arange(math.prod(type.shape), dtype=U64).reshape(type.shape)
        b.tensor_globals.append((Global(b.symbol("g"), Type(str(type)), data, True), type))
    variable, type = b.rng.choice(b.tensor_globals)
    text = f"ml_program.global_load @{variable.symbol} : {type}"
    b.emit(type, text, [], lambda: variable.current)
    if not b.thread and b.chance(0.6):
        new = produce(b, type)
        text = f"ml_program.global_store @{variable.symbol} = {new} : {type}"
        b.effect(text, [new], lambda a: setattr(variable, "current", a))
