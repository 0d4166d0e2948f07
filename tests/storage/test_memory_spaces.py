"""A value's memory space is known through views, updates, loops and branches, so savings apply."""

import pytest
from storage_support import DONOR, H, T, check, program
from support.core import Compiled

pytestmark = pytest.mark.mlir
NEW = "bufferization.alloc_tensor() {memory_space = 1 : i64}"
WAYS = {
    "an update": "%d = tensor.insert %k7 into %z[%c3] : $T",
    "a view": """%m = tensor.expand_shape %z [[0, 1]] output_shape [2, 2] : $T into $M
      %d = tensor.collapse_shape %m [[0, 1]] : $M into $T""",
    "a loop": """%d = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %z) -> $T {
        %b = tensor.insert %k7 into %a[%i] : $T
        scf.yield %b : $T
      }""",
    "a branch": "%d = scf.if %p -> $T { scf.yield %z : $T } else { scf.yield %z : $T }",
}
SEVENS = f"%e = {NEW} : $T\n %z = linalg.fill ins(%k7 : i32) outs(%e : $T) -> $T"


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_value_is_not_built_in_a_destination_of_another_space(way):
    body = f"""{SEVENS}
      {way}
      %v = add %h, %h : $H
      %r = tensor.insert_slice %v into %d[0] [2] [1] : $H into $T
      %x = tensor.extract %r[%c1] : $T
      %y = tensor.extract %r[%c3] : $T
      return %x, %y : i32, i32"""
    result = check(program("%h: $H, %p: i1", body), (1, 2), ([H, 1], [40, 7]))
    assert result.rows("value_space") >= {("%d", "1 : i64"), ("%r", "1 : i64"), ("%v", "")}


def test_a_space_elsewhere_does_not_stop_a_saving_in_a_loop():
    body = f"""{SEVENS}
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> $T {{
        %v = add %h, %h : $H
        %b = tensor.insert_slice %v into %a[%i] [2] [1] : $H into $T
        scf.yield %b : $T
      }}
      %w = mul %h, %h : $H
      %s = tensor.insert_slice %w into %r[2] [2] [1] : $H into $T
      %x = tensor.extract %z[%c0] : $T
      return %s, %x : $T, i32"""
    check(program("%t: $T, %h: $H", body), (0, 1), ([[1, 2, 3, 4], H], [[20, 20, 100, 400], 7]))


def test_a_space_elsewhere_does_not_stop_the_arms_of_a_branch_from_sharing():
    body = f"""{SEVENS}
      %v = scf.if %p -> $H {{
        %a = add %h, %h : $H
        scf.yield %a : $H
      }} else {{
        %b = mul %h, %h : $H
        scf.yield %b : $H
      }}
      %r = tensor.insert_slice %v into %t[0] [2] [1] : $H into $T
      %x = tensor.extract %z[%c0] : $T
      return %r, %x : $T, i32"""
    calls = [([[1, 2, 3, 4], H, p], [[*low, 3, 4], 7]) for p, low in enumerate([H * H, H + H])]
    check(program("%t: $T, %h: $H, %p: i1", body), (0, 1), *calls)


@pytest.mark.parametrize(("destination", "cost"), [("tensor.empty()", (0, 1)), (NEW, (0, 2))])
def test_a_given_up_argument_is_taken_only_within_its_memory_space(destination, cost):
    body = f"""{SEVENS}
      %x = tensor.extract %z[%c0] : $T
      %d = {destination} : $T
      %r = linalg.add ins(%t, %t : $T, $T) outs(%d : $T) -> $T
      %y = tensor.extract %r[%c1] : $T
      return %x, %y : i32, i32"""
    check(program(f"%t: $T {DONOR}", body), cost, ([T], [7, 4]))


def test_a_copy_of_a_join_of_two_spaces_does_not_take_the_buffer_of_either():
    body = f"""{SEVENS}
      %ones = arith.constant dense<[1, 2, 1, 2]> : $T
      %j = scf.if %p -> $T {{
        %a = tensor.insert %k1 into %z[%c0] : $T
        scf.yield %a : $T
      }} else {{
        scf.yield %ones : $T
      }}
      %dead = tensor.insert %k2 into %z[%c1] : $T
      %x = tensor.extract %dead[%c1] : $T
      %own = tensor.insert %x into %j[%c3] : $T
      %y = tensor.extract %own[%c0] : $T
      %w = tensor.extract %z[%c3] : $T
      return %x, %y, %w : i32, i32, i32"""
    result = Compiled(program("%p: i1", body))
    result.gives(([1], [2, 1, 7]), ([0], [2, 1, 7]), modes=[{}])
    assert "%j" not in dict(result.rows("value_space"))


def test_what_a_while_loop_starts_with_keeps_its_space():
    body = f"""{SEVENS}
      %r = scf.while (%a = %z) : ($T) -> $T {{
        %b = tensor.insert %k1 into %a[%c0] : $T
        %y = tensor.extract %b[%c0] : $T
        %old = tensor.extract %a[%c0] : $T
        %twice = add %t, %t : $T
        %x = tensor.extract %twice[%c0] : $T
        %again = arith.cmpi ugt, %y, %x : i32
        scf.condition(%again) %t : $T
      }} do {{
      ^bb0(%c: $T):
        scf.yield %z : $T
      }}
      %x = tensor.extract %r[%c3] : $T
      return %x : i32"""
    result = Compiled(program("%t: $T", body))
    result.gives(([T], [4]), modes=[{}])
    assert ("%a", "1 : i64") in result.rows("value_space")


def test_a_guest_keeps_its_space_if_its_host_is_a_copy_of_it():
    body = f"""{SEVENS}
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %z) -> $T {{
        %b = tensor.insert %k1 into %a[%i] : $T
        scf.yield %b : $T
      }}
      %sum = linalg.add ins(%z, %t : $T, $T) outs(%r : $T) -> $T
      %m = bufferization.materialize_in_destination %r in %sum : ($T, $T) -> $T
      %x = tensor.extract %m[%c1] : $T
      %y = tensor.extract %sum[%c1] : $T
      return %x, %y : i32, i32"""
    result = Compiled(program("%t: $T", body))
    result.gives(([T], [1, 9]), modes=[{}])
    assert result.rows("site_in") == {("%z in %r", "%r in %m")}
    assert "memref<4xi32>" not in result.body()
