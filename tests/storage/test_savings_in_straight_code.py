"""Copies and allocations that the default analysis avoids, each beside a twin that keeps them.

A cost is (copies, allocations) in `@f`.
"""

import numpy as np
import pytest
from support.core import READ_ONLY, Compiled, function

pytestmark = pytest.mark.mlir
T, H, L = [1, 2, 3, 4], [10, 20], list(range(1, 9))


def _doubled(name: str, source: str, type: str) -> str:
    return f"""
      {name}_e = tensor.empty() : {type}
      {name} = linalg.add ins({source}, {source} : {type}, {type}) outs({name}_e : {type}) -> {type}
    """


@pytest.mark.parametrize(
    ("shared", "cost", "rest"),
    [
        ("linalg.fill ins(%k7 : i32) outs(%e : $T) -> $T", (0, 2), [7, 7]),
        ("tensor.splat %k7 : $T", (0, 2), [7, 7]),
        ("arith.constant dense<7> : $T", (0, 2), [7, 7]),
        ("arith.constant dense<[7, 7, 7, 8]> : $T", (2, 2), [7, 8]),
        ("tensor.from_elements %k7, %k7, %k7, %k8 : $T", (1, 2), [7, 8]),
    ],
)
def test_a_shared_fill_is_repeated_and_other_contents_are_copied(shared, cost, rest):
    body = f"""
      %e = tensor.empty() : $T
      %z = {shared}
      %a = tensor.insert %k1 into %z[%c0] : $T
      %b = tensor.insert %k2 into %z[%c1] : $T
      return %a, %b : $T, $T"""
    result = Compiled(function("", body))
    assert result.cost == cost
    result.gives(([], [[1, 7, *rest], [7, 2, *rest]]))


def test_a_dynamic_fill_is_repeated_with_its_size():
    body = """
      %e = tensor.empty(%n) : $D
      %z = linalg.fill ins(%k7 : i32) outs(%e : $D) -> $D
      %a = tensor.insert %k1 into %z[%c0] : $D
      %b = tensor.insert %k2 into %z[%c1] : $D
      return %a, %b : $D, $D"""
    result = Compiled(function("%n: index", body))
    assert result.cost == (0, 2)
    result.gives(([3], [[1, 7, 7], [7, 2, 7]]))


@pytest.mark.parametrize(("second", "cost", "value"), [("%b", (0, 1), 4), ("%a", (0, 2), 2)])
def test_an_elementwise_op_overwrites_an_input_only_if_it_is_dead(second, cost, value):
    body = _doubled("%a", "%t", "$T") + _doubled("%b", "%a", "$T")
    body += f"%x = tensor.extract {second}[%c0] : $T\n return %b, %x : $T, i32"
    result = Compiled(function(f"%t: $T {READ_ONLY}", body))
    assert result.cost == cost
    result.gives(([T], [[4, 8, 12, 16], value]))


def test_a_transpose_does_not_overwrite_its_dead_input():
    body = """%e = tensor.empty() : $M
      %b = linalg.transpose ins(%a : $M) outs(%e : $M) permutation = [1, 0]
      return %b : $M"""
    result = Compiled(function("%t: $M", _doubled("%a", "%t", "$M") + body))
    assert result.cost == (0, 2)
    result.gives(([[[1, 2], [3, 4]]], [[[2, 6], [4, 8]]]))


@pytest.mark.parametrize(
    ("read", "cost", "value"), [("%h[%c0] : $H", (0, 0), 10), ("%t[%c1] : $T", (1, 1), 2)]
)
def test_a_result_is_built_in_its_destination_unless_that_is_read_meanwhile(read, cost, value):
    body = f"""{_doubled("%a", "%h", "$H")}
      %x = tensor.extract {read}
      %r = tensor.insert_slice %a into %t[1] [2] [1] : $H into $T
      return %r, %x : $T, i32"""
    result = Compiled(function("%t: $T, %h: $H", body))
    assert result.cost == cost
    result.gives(([T, H], [[1, 20, 40, 4], value]))


@pytest.mark.parametrize(
    ("offset", "cost", "values"), [(2, (0, 0), [20, 40, 100, 400]), (1, (1, 1), [20, 100, 400, 4])]
)
def test_a_chain_of_inserts_is_built_in_place_where_its_windows_are_apart(offset, cost, values):
    body = f"""{_doubled("%a", "%h", "$H")}
      %e = tensor.empty() : $H
      %b = linalg.mul ins(%h, %h : $H, $H) outs(%e : $H) -> $H
      %u = tensor.insert_slice %a into %t[0] [2] [1] : $H into $T
      %r = tensor.insert_slice %b into %u[{offset}] [2] [1] : $H into $T
      return %r : $T"""
    result = Compiled(function("%t: $T, %h: $H", body))
    assert result.cost == cost
    result.gives(([T, H], [values]))


@pytest.mark.parametrize(
    ("second", "cost", "values"),
    [("%b", (0, 1), [40, 80]), ("%h", (1, 1), H), ("%a", (1, 1), [20, 40])],
)
def test_computed_parts_of_a_concat_are_built_in_it(second, cost, values):
    body = _doubled("%a", "%h", "$H") + (_doubled("%b", "%a", "$H") if second == "%b" else "")
    body += f"%r = tensor.concat dim(0) %a, {second} : ($H, $H) -> $T\n return %r : $T"
    result = Compiled(function("%h: $H", body))
    assert result.cost == cost
    result.gives(([H], [[20, 40, *values]]))


PAD = """
  %p = tensor.pad %a low[1] high[3] {
  ^bb0(%i: index):
    tensor.yield %k9 : i32
  } : $T to $L
"""


def test_the_inside_of_a_pad_is_built_in_it():
    result = Compiled(function("%t: $T", _doubled("%a", "%t", "$T") + PAD + "return %p : $L"))
    assert result.cost == (0, 1)
    result.gives(([T], [[9, 2, 4, 6, 8, 9, 9, 9]]))


def test_the_inside_of_a_pad_is_copied_if_it_changes_afterwards():
    body = "%b = tensor.insert %k0 into %a[%c0] : $T\n return %p, %b : $L, $T"
    result = Compiled(function("%t: $T", _doubled("%a", "%t", "$T") + PAD + body))
    assert result.cost == (1, 2)
    result.gives(([T], [[9, 2, 4, 6, 8, 9, 9, 9], [0, 4, 6, 8]]))


def test_a_concat_within_a_pad_takes_one_buffer():
    body = _doubled("%x", "%h", "$H") + _doubled("%y", "%x", "$H")
    body += f"%a = tensor.concat dim(0) %x, %y : ($H, $H) -> $T {PAD} return %p : $L"
    result = Compiled(function("%h: $H", body))
    assert result.cost == (0, 1)
    result.gives(([H], [[9, 20, 40, 40, 80, 9, 9, 9]]))


@pytest.mark.parametrize(("source", "cost"), [("%other", (0, 0)), ("%t", (1, 1))])
def test_a_materialized_result_is_built_there_unless_it_needs_the_old_contents(source, cost):
    body = f"""
      %e = tensor.empty() : $M
      %a = linalg.transpose ins({source} : $M) outs(%e : $M) permutation = [1, 0]
      %r = bufferization.materialize_in_destination %a in %t : ($M, $M) -> $M
      return %r : $M"""
    result = Compiled(function("%t: $M, %other: $M", body))
    assert result.cost == cost
    result.gives(([[[1, 2], [3, 4]]] * 2, [[[1, 3], [2, 4]]]))


@pytest.mark.parametrize(
    ("window", "copies", "values"),
    [("[4] [2] [1]", 0, [5, 6]), ("[3] [2] [1]", 1, [4, 5]), ("[0] [2] [2]", 1, [1, 3])],
)
def test_a_write_leaves_a_disjoint_slice_alone(window, copies, values):
    body = f"""
      %kept = tensor.extract_slice %t{window} : $L to $H
      %s = tensor.extract_slice %t[0] [4] [1] : $L to $T
      %u = linalg.add ins(%s, %s : $T, $T) outs(%s : $T) -> $T
      return %kept, %u : $H, $T"""
    result = Compiled(function("%t: $L", body))
    assert len(result.rows("out_of_place")) == copies
    result.gives(([L], [values, [2, 4, 6, 8]]))


@pytest.mark.parametrize(("offset", "moved", "values"), [(4, 0, [5, 6]), (5, 1, [6, 7])])
def test_a_slice_of_a_slice_is_placed_in_the_whole(offset, moved, values):
    body = f"""
      %kept = tensor.extract_slice %t[{offset}] [2] [1] : $L to $H
      %half = tensor.extract_slice %t[4] [4] [1] : $L to $T
      %end = tensor.extract_slice %half[2] [2] [1] : $T to $H
      %u = tensor.insert %k0 into %end[%c0] : $H
      return %kept, %u : $H, $H"""
    result = Compiled(function("%t: $L", body))
    assert len(result.rows("out_of_place")) == moved
    result.gives(([L], [values, [0, 8]]))


def test_a_slice_of_a_slice_is_inserted_back_in_one_step_for_free():
    body = """
      %half = tensor.extract_slice %t[4] [4] [1] : $L to $T
      %end = tensor.extract_slice %half[2] [2] [1] : $T to $H
      %u = tensor.insert %k0 into %end[%c0] : $H
      %r = tensor.insert_slice %u into %t[6] [2] [1] : $H into $L
      return %r : $L"""
    result = Compiled(function("%t: $L", body))
    assert result.cost == (0, 0)
    result.gives(([L], [[1, 2, 3, 4, 5, 6, 0, 8]]))


@pytest.mark.parametrize(("offset", "cost"), [(2, (0, 0)), (1, (1, 1))])
def test_a_transfer_leaves_a_disjoint_one_alone(offset, cost):
    body = f"""
      %v = arith.constant dense<9> : vector<2xi32>
      %u = vector.transfer_write %v, %t[%c0] {{in_bounds = [true]}} : vector<2xi32>, $T
      %old = vector.transfer_read %t[%c{offset}], %k0 {{in_bounds = [true]}} : $T, vector<2xi32>
      %x = vector.extract %old[0] : i32 from vector<2xi32>
      return %u, %x : $T, i32"""
    result = Compiled(function("%t: $T", body))
    assert result.cost == cost
    result.gives(([T], [[9, 9, 3, 4], T[offset]]))


def _temporary(name: str, size: int, seed: str) -> str:
    return f"""
      {name}_t = tensor.splat {seed} : tensor<{size}xi32>
      {name} = tensor.extract {name}_t[%i] : tensor<{size}xi32>
    """


@pytest.mark.parametrize(("between", "allocations"), [(0, 1), (4096, 1), (8192, 3)])
def test_a_dead_buffer_is_reused_unless_keeping_it_raises_the_peak(between, allocations):
    middle = _temporary("%b", between, "%a") if between else "%b = arith.addi %a, %k0 : i32"
    body = _temporary("%a", 4096, "%k3") + middle + _temporary("%z", 4096, "%b")
    result = Compiled(function("%i: index", body + "return %z : i32"))
    assert result.cost == (0, allocations)
    result.gives(([5], [3]))


def test_a_live_buffer_is_not_reused():
    body = _temporary("%a", 4, "%k3") + _temporary("%b", 4, "%k5")
    body += "%x = tensor.extract %a_t[%i] : $T\n return %x, %b : i32, i32"
    result = Compiled(function("%i: index", body))
    assert result.cost == (0, 2)
    result.gives(([1], [3, 5]))


@pytest.mark.parametrize(
    ("rows", "then", "viewed"),
    [
        (128, "", True),
        (127, "", False),
        (128, "%w = tensor.insert %k0 into %t[%c0, %c1] : tensor<128x128xi32>", False),
    ],
)
def test_a_large_transpose_of_an_unwritten_argument_is_a_view(rows, then, viewed):
    source, turned = f"tensor<{rows}x128xi32>", f"tensor<128x{rows}xi32>"
    body = f"""
      %e = tensor.empty() : {turned}
      %a = linalg.transpose ins(%t : {source}) outs(%e : {turned}) permutation = [1, 0]
      {then}
      %z = tensor.splat %k0 : tensor<128xi32>
      %r = linalg.matvec ins(%a, %v : {turned}, tensor<{rows}xi32>)
                         outs(%z : tensor<128xi32>) -> tensor<128xi32>
      return %r : tensor<128xi32>"""
    result = Compiled(function(f"%t: {source}, %v: tensor<{rows}xi32>", body))
    assert ("memref.transpose" in result.text) == viewed
    assert result.cost == (0, 1 if viewed else 2)
    matrix, vector = np.arange(rows * 128).reshape(rows, 128) % 11, np.arange(rows)
    result.gives(([matrix, vector], [matrix.T @ vector]))
