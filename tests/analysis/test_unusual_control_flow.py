"""Calls, modules, blocks and regions that random programs do not have."""

import re

import pytest
from support.core import EVERY_MODE, FREED, Compiled, digest, expand, function, with_calls
from support.execution import execute, opt

from bufferize import BufferizeError

T, U = [1, 2, 3, 4], [5, 6, 7, 8]


@pytest.mark.parametrize(
    ("access", "cost"),
    [("read", (0, 0)), ("write", (0, 1)), ("read-write", (1, 1)), (None, (1, 1))],
)
def test_an_external_function_does_what_it_declares(access, cost):
    attributes = f'{{bufferization.access = "{access}"}}' if access else ""
    external = f"func.func private @g($T {attributes})\n"
    call = "func.call @g(%t) : ($T) -> ()\n"
    assert Compiled(external + function("%t: $T", call + "return %t : $T")).cost == cost
    assert Compiled(external + function("%t: $T", call + "return")).cost == (0, 0)


def test_the_result_of_an_external_function_may_be_its_operand():
    external = 'func.func private @g($T {bufferization.access = "read"}) -> $T\n'
    body = """
      %r = func.call @g(%t) : ($T) -> $T
      %u = tensor.insert %k9 into %t[%c0] : $T
      return %u, %r : $T, $T"""
    result = Compiled(external + function("%t: $T", body))
    assert result.rows("raw_conflict") == {("%r", "%t in %u", "%r in func.return")}


def test_nested_modules_have_their_own_functions_and_constants():
    def module(name: str, callee: str) -> str:
        body = """
          %t = arith.constant dense<[1, 2, 3, 4]> : $T
          %r = func.call @g(%t) : ($T) -> $T
          return %r : $T"""
        return f"module @{name} {{ {function('%a: $T', callee, 'g')} {function('', body, name)} }}"

    writes = "%b = tensor.insert %k9 into %a[%c0] : $T\n return %b : $T"
    result = Compiled(module("writer", writes) + module("reader", "return %a : $T"))
    assert len(re.findall(r"(?m)^    memref\.global", result.text)) == 2
    assert "memref.copy" in result.body("writer")
    assert "memref.copy" not in result.body("reader")


@pytest.mark.mlir
def test_unreachable_blocks_are_bufferized_too():
    body = """
      cf.br ^end(%t : $T)
    ^orphan(%a: $T):
      %b = tensor.insert %k9 into %a[%c0] : $T
      cf.cond_br %p, ^orphan(%b : $T), ^end(%b : $T)
    ^end(%r: $T):
      return %r : $T"""
    result = Compiled(function("%t: $T, %p: i1", body))
    assert "tensor<" not in opt(result.text)
    result.gives(([T, 1], [T]), modes=EVERY_MODE)


@pytest.mark.mlir
def test_a_block_may_come_before_the_one_that_defines_its_values():
    body = """
      cf.br ^first
    ^second:
      %b = tensor.insert %k9 into %a[%c0] : $T
      return %a, %b : $T, $T
    ^first:
      %a = tensor.insert %k7 into %t[%c1] : $T
      cf.br ^second"""
    result = Compiled(function("%t: $T", body))
    result.gives(([T], [[1, 7, 3, 4], [9, 7, 3, 4]]), modes=EVERY_MODE)


@pytest.mark.mlir
def test_one_of_several_results_is_an_operand_of_a_switch():
    body = """
      %two:2 = scf.if %p -> ($T, $T) {
        scf.yield %t, %u : $T, $T
      } else {
        scf.yield %u, %t : $T, $T
      }
      %a = tensor.cast %two#0 : $T to $T
      %b = tensor.cast %two#1 : $T to $T
      cf.switch %flag : i32, [default: ^end(%a : $T), 1: ^end(%b : $T)]
    ^end(%r: $T):
      return %r : $T"""
    result = Compiled(function("%t: $T, %u: $T, %p: i1, %flag: i32", body))
    result.gives(([T, U, 1, 0], [T]), ([T, U, 1, 1], [U]), modes=EVERY_MODE)


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("other", "cost", "values"), [("%t", (1, 1), T), ("%r", (0, 0), [9, 2, 3, 4])]
)
def test_a_write_within_an_assumption(other, cost, values):
    body = f"""
      %w = shape.const_witness true
      %r = shape.assuming %w -> $T {{
        %u = tensor.insert %k9 into %t[%c0] : $T
        shape.assuming_yield %u : $T
      }}
      return %r, {other} : $T, $T"""
    result = Compiled(function("%t: $T", body))
    assert result.cost == cost
    for mode in ({}, FREED):
        text = Compiled(with_calls(result.source, [([T], [])]), **mode).text
        assert execute(opt(text, "-canonicalize"))["main_0"].value == digest([[9, 2, 3, 4], values])


INDIRECT = function("%a: $T", "return %a : $T", "g") + function(
    "%t: $T",
    """%g = func.constant @g : ($T) -> $T
      %r = func.call_indirect %g(%t) : ($T) -> $T
      %u = tensor.insert %k9 into %r[%c0] : $T
      return %u : $T""",
)


def test_an_indirect_call_on_tensors_is_refused():
    with pytest.raises(BufferizeError, match=r"'func.constant'.*allow-unknown-ops"):
        Compiled(INDIRECT).job.rewrite()


def test_a_function_whose_address_is_taken_keeps_its_tensors():
    result = Compiled(INDIRECT, allow_unknown_ops=True)
    assert expand("@g(%arg0: $T) -> $T") in result.text
    assert "@f(%arg0: memref<" in result.text
    assert result.cost == (1, 1)


@pytest.mark.mlir
def test_an_indirect_call_on_scalars_may_store_to_a_global():
    store = "%t = tensor.splat %k9 : $T\n ml_program.global_store @state = %t : $T\n return"
    body = """
      ml_program.global_store @state = %t : $T
      %old = ml_program.global_load @state : $T
      %g = func.constant @g : () -> ()
      func.call_indirect %g() : () -> ()
      %new = ml_program.global_load @state : $T
      return %old, %new : $T, $T"""
    state = "ml_program.global private mutable @state(dense<0> : $T) : $T\n"
    result = Compiled(state + function("", store, "g") + function("%t: $T", body))
    result.gives(([T], [T, [9] * 4]), modes=EVERY_MODE)


def test_a_switch_hands_a_scalar_among_several_results_to_its_default():
    callee = function("%x: $T", "return %x, %k7 : $T, i32", "pair")
    body = """%a, %b = func.call @pair(%t) : ($T) -> ($T, i32)
      cf.switch %flag : i32, [default: ^end(%a, %b : $T, i32), 1: ^end(%t, %k1 : $T, i32)]
    ^end(%r: $T, %n: i32):
      return %r, %n : $T, i32"""
    ones = [1, 1, 1, 1]
    Compiled(callee + function("%t: $T, %flag: i32", body)).gives(
        ([ones, 0], [ones, 7]), ([ones, 1], [ones, 1])
    )


SEVENS_IN_A_JOIN = """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %j) -> $T {
      %b = tensor.insert %k7 into %a[%i] : $T
      scf.yield %b : $T
    }"""


@pytest.mark.mlir
@pytest.mark.parametrize(
    "blocks",
    [
        f"{SEVENS_IN_A_JOIN}\n cf.br ^end\n ^end:",
        f"cf.br ^loop\n ^loop:\n {SEVENS_IN_A_JOIN}\n cf.br ^end\n ^end:",
        f"cf.br ^loop\n ^loop:\n {SEVENS_IN_A_JOIN}",
    ],
    ids=["in the first block", "in between", "in the block of the read"],
)
def test_a_loop_copies_a_join_once_if_a_later_block_reads_one_of_its_sources(blocks):
    body = f"%j = arith.select %p, %t, %u : $T\n {blocks}\n return %r, %t : $T, $T"
    result = Compiled(function("%t: $T, %u: $T, %p: i1", body))
    result.gives(([T, U, True], [[7, 7, 3, 4], T]))
    assert result.rows("out_of_place") == {"%j in %r"}


@pytest.mark.mlir
def test_a_join_that_branches_away_from_the_read_of_its_source_still_aliases_that():
    body = """%j = arith.select %p, %t, %u : $T
      cf.cond_br %p, ^loop(%j, %c0 : $T, index), ^other
    ^loop(%a: $T, %i: index):
      %b = tensor.insert %k7 into %a[%i] : $T
      %next = arith.addi %i, %c1 : index
      %again = arith.cmpi ult, %next, %c2 : index
      cf.cond_br %again, ^loop(%b, %next : $T, index), ^end
    ^end:
      %ones = linalg.fill ins(%k1 : i32) outs(%t : $T) -> $T
      return %b, %ones : $T, $T
    ^other:
      return %t, %t : $T, $T"""
    result = Compiled(function("%t: $T, %u: $T, %p: i1", body))
    result.gives(([T, U, True], [[7, 7, 3, 4], [1, 1, 1, 1]]))
