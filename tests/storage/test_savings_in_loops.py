"""Loops copy and allocate nothing in an iteration, unless a buffer outlives it."""

import numpy as np
import pytest
from support.core import READ_ONLY, Compiled, function

pytestmark = pytest.mark.mlir
T, U = [1, 2, 3, 4], [5, 6, 7, 8]
W = np.array([[1, 2], [-1, 1]])


@pytest.mark.parametrize("attributes", ["", READ_ONLY])
def test_a_loop_swaps_two_buffers(attributes):
    body = """
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t, %b = %u) -> ($T, $T) {
        %sum = linalg.add ins(%a, %b : $T, $T) outs(%a : $T) -> $T
        scf.yield %b, %sum : $T, $T
      }
      return %r#0, %r#1 : $T, $T"""
    result = Compiled(function(f"%t: $T {attributes}, %u: $T {attributes}, %n: index", body))
    assert result.cost_in_loops == (0, 0)
    assert result.cost == ((2, 2) if attributes else (0, 0))
    result.gives(([T, U, 0], [T, U]), ([T, U, 3], [[11, 14, 17, 20], [17, 22, 27, 32]]))


def _recurrence(state: str, attributes: str, sizes: str, hoisted_fill: bool) -> Compiled:
    """Return `h = abs(h @ w)` in a loop, as an exporter writes `h = tanh(h @ w)`."""
    zeros = f"""
      %e = tensor.empty({sizes}) : {state}
      %z = linalg.fill ins(%zero : f32) outs(%e : {state}) -> {state}"""
    body = f"""
      %zero = arith.constant 0.0 : f32
      %batch = tensor.dim %t, %c0 : {state}
      {zeros if hoisted_fill else ""}
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%h = %t) -> {state} {{
        {"" if hoisted_fill else zeros}
        %m = linalg.matmul ins(%h, %w : {state}, tensor<2x2xf32>) outs(%z : {state}) -> {state}
        %next = linalg.abs ins(%m : {state}) outs(%e : {state}) -> {state}
        scf.yield %next : {state}
      }}
      return %r : {state}"""
    return Compiled(function(f"%t: {state} {attributes}, %w: tensor<2x2xf32>, %n: index", body))


@pytest.mark.parametrize("hoisted_fill", [True, False], ids=["fill outside", "fill inside"])
@pytest.mark.parametrize("attributes", ["", READ_ONLY], ids=["writable", "read-only"])
@pytest.mark.parametrize(
    ("state", "sizes"), [("tensor<3x2xf32>", ""), ("tensor<?x2xf32>", "%batch")], ids=["3", "?"]
)
def test_a_recurrence_costs_nothing_per_iteration(state, sizes, attributes, hoisted_fill):
    result = _recurrence(state, attributes, sizes, hoisted_fill)
    states = [np.arange(6).reshape(3, 2)]
    for _ in range(3):
        states.append(abs(states[-1] @ W))
    result.gives(*(([states[0], W, n], [states[n]]) for n in (0, 2, 3)))
    assert result.cost_in_loops == (0, 0)
    assert result.cost[0] == 0


@pytest.mark.parametrize("attributes", ["", READ_ONLY], ids=["writable", "read-only"])
def test_a_while_loop_computes_a_new_value_from_the_carried_one(attributes):
    body = """
      %r:2 = scf.while (%h = %t, %i = %c0) : ($M, index) -> ($M, index) {
        %go = arith.cmpi ult, %i, %n : index
        scf.condition(%go) %h, %i : $M, index
      } do {
      ^bb0(%g: $M, %j: index):
        %z = tensor.splat %k0 : $M
        %next = linalg.matmul ins(%g, %w : $M, $M) outs(%z : $M) -> $M
        %more = arith.addi %j, %c1 : index
        scf.yield %next, %more : $M, index
      }
      return %r#0 : $M"""
    result = Compiled(function(f"%t: $M {attributes}, %w: $M, %n: index", body))
    assert result.cost[0] == 0
    result.gives(([W, W, 0], [W]), ([W, W, 3], [W @ W @ W @ W]))


def test_a_carried_value_that_is_kept_for_another_iteration_survives():
    body = """
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%old = %t, %h = %u) -> ($T, $T) {
        %e = tensor.empty() : $T
        %next = linalg.add ins(%old, %h : $T, $T) outs(%e : $T) -> $T
        scf.yield %h, %next : $T, $T
      }
      return %r#0, %r#1 : $T, $T"""
    result = Compiled(function("%t: $T, %u: $T, %n: index", body))
    assert result.cost[0] == 0
    result.gives(([T, U, 3], [[11, 14, 17, 20], [17, 22, 27, 32]]))


@pytest.mark.parametrize(("size", "inside"), [("%n", 0), ("%more", 1)])
def test_scratch_is_hoisted_unless_its_size_changes(size, inside):
    body = f"""
      %e = tensor.empty(%n) : $D
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %k0) -> i32 {{
        %x = arith.index_cast %i : index to i32
        %more = arith.addi %i, %c1 : index
        %own = tensor.empty({size}) : $D
        %s = linalg.fill ins(%x : i32) outs({"%own" if inside else "%e"} : $D) -> $D
        %y = tensor.extract %s[%i] : $D
        %next = arith.addi %sum, %y : i32
        scf.yield %next : i32
      }}
      return %r : i32"""
    result = Compiled(function("%n: index", body))
    assert result.cost == (0, 1)
    assert result.cost_in_loops == (0, inside)
    result.gives(([4], [6]))


def test_static_scratch_leaves_a_nest_of_loops():
    body = """
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> $T {
        %q = scf.for %j = %c0 to %n step %c1 iter_args(%b = %a) -> $T {
          %x = arith.index_cast %j : index to i32
          %s = tensor.splat %x : $T
          %next = linalg.add ins(%b, %s : $T, $T) outs(%b : $T) -> $T
          scf.yield %next : $T
        }
        scf.yield %q : $T
      }
      return %r : $T"""
    result = Compiled(function("%t: $T, %n: index", body))
    assert (result.cost, result.cost_in_loops) == ((0, 1), (0, 0))
    result.gives(([T, 3], [[10, 11, 12, 13]]))


def test_a_buffer_that_an_iteration_may_hand_on_is_not_shared():
    body = """
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%best = %t) -> $T {
        %x = arith.index_cast %i : index to i32
        %s = tensor.splat %x : $T
        %first = arith.cmpi eq, %i, %c1 : index
        %next = arith.select %first, %s, %best : $T
        scf.yield %next : $T
      }
      return %r : $T"""
    result = Compiled(function("%t: $T, %n: index", body))
    assert result.rows("site_hoisted") == set()
    result.gives(([T, 1], [T]), ([T, 4], [[1] * 4]))


def test_each_tile_is_computed_in_the_carried_buffer():
    body = """
      %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%a = %t) -> $T {
        %in = tensor.extract_slice %u[%i] [2] [1] : $T to $H
        %e = tensor.empty() : $H
        %tile = linalg.add ins(%in, %in : $H, $H) outs(%e : $H) -> $H
        %next = tensor.insert_slice %tile into %a[%i] [2] [1] : $H into $T
        scf.yield %next : $T
      }
      return %r : $T"""
    result = Compiled(function("%t: $T, %u: $T", body))
    assert result.cost == (0, 0)
    result.gives(([T, U], [[10, 12, 14, 16]]))


def test_filling_a_slice_of_the_init_causes_no_further_copy():
    body = """
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> $T {
        %s = tensor.extract_slice %t[0] [2] [1] : $T to $H
        %f = linalg.fill ins(%k9 : i32) outs(%s : $H) -> $H
        %x = tensor.extract %f[%c0] : $H
        %next = tensor.insert %x into %a[%i] : $T
        scf.yield %next : $T
      }
      return %r : $T"""
    result = Compiled(function("%t: $T, %n: index", body))
    assert result.rows("out_of_place") == {"%s in %f"}
    assert result.cost == (0, 1)
    result.gives(([T, 1], [[9, 2, 3, 4]]))


def test_a_copy_that_ends_two_buffers_keeps_each_in_its_own_block():
    body = """
      %a = tensor.from_elements %k1, %k2, %k3, %k4 : $T
      %x = tensor.extract %a[%i] : $T
      scf.forall (%j) in (4) {
        %unused = tensor.insert %k9 into %a[%j] : $T
      }
      %b = tensor.splat %x : $T
      %d = tensor.splat %k7 : $T
      %y = tensor.extract %b[%i] : $T
      %z = tensor.extract %d[%i] : $T
      return %y, %z : i32, i32"""
    result = Compiled(function("%i: index", body))
    assert result.rows("site_reuses") == {("%b", "%a")}
    result.gives(([1], [2, 7]))


def test_a_new_value_stays_out_of_an_init_that_the_body_overwrites():
    body = """
      %e = tensor.empty() : $T
      %r, %sum = scf.for %i = %c0 to %n step %c1 iter_args(%h = %t, %s = %k0) -> ($T, i32) {
        %next = linalg.add ins(%h, %h : $T, $T) outs(%e : $T) -> $T
        %scratch = linalg.fill ins(%k7 : i32) outs(%t : $T) -> $T
        %x = tensor.extract %scratch[%i] : $T
        %more = arith.addi %s, %x : i32
        scf.yield %next, %more : $T, i32
      }
      return %r, %sum : $T, i32"""
    result = Compiled(function("%t: $T, %n: index", body))
    assert result.cost_in_loops == (0, 0)
    result.gives((([1, 2, 3, 4], 2), [[4, 8, 12, 16], 14]))
