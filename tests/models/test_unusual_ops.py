"""Ops on tensors that random programs do not have, with results worked out by hand."""

import numpy as np
import pytest
from support.core import EVERY_MODE, READ_ONLY, Compiled, function
from support.execution import opt

from bufferize import BufferizeError

pytestmark = pytest.mark.mlir
T, U = [1, 2, 3, 4], [5, 6, 7, 8]
GRID = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize(("after", "frees"), [("", 1), ("%y = tensor.extract %t[%c0] : $T", 0)])
def test_a_tensor_is_freed_unless_it_is_still_needed(after, frees):
    body = f"""
      %t = tensor.splat %k3 : $T
      %x = tensor.extract %t[%c0] : $T
      bufferization.dealloc_tensor %t : $T
      {after}
      return {"%y" if after else "%x"} : i32"""
    result = Compiled(function("", body))
    assert result.text.count("memref.dealloc") == frees
    result.gives(([], [3]))


def test_a_constant_is_never_freed():
    body = """
      %t = arith.constant dense<[1, 2]> : $H
      %x = tensor.extract %t[%c0] : $H
      bufferization.dealloc_tensor %t : $H
      return %x : i32"""
    Compiled(function("", body)).gives(([], [1]), modes=EVERY_MODE)


def test_a_freed_window_is_not_handed_to_the_allocator():
    body = """
      %t = tensor.splat %k3 : $T
      %s = tensor.extract_slice %t[2] [2] [1] : $T to $H
      bufferization.dealloc_tensor %s : $H
      %x = tensor.extract %t[%c0] : $T
      return %x : i32"""
    Compiled(function("", body)).gives(([], [3]), modes=EVERY_MODE)


def test_a_freed_buffer_is_not_reused():
    body = """
      %t = tensor.splat %k3 : $T
      %x = tensor.extract %t[%c0] : $T
      bufferization.dealloc_tensor %t : $T
      %u = tensor.splat %x : $T
      return %u : $T"""
    Compiled(function("", body)).gives(([], [[3] * 4]), modes=EVERY_MODE)


def test_a_tensor_is_materialized_in_a_memref():
    body = """
      %m = memref.alloca() : memref<4xi32>
      %u = tensor.insert %k9 into %t[%c0] : $T
      bufferization.materialize_in_destination %u in writable %m : ($T, memref<4xi32>) -> ()
      %v = tensor.insert %k7 into %u[%c0] : $T
      %x = memref.load %m[%c0] : memref<4xi32>
      return %x, %v : i32, $T"""
    Compiled(function("%t: $T", body)).gives(([T], [9, [7, 2, 3, 4]]), modes=EVERY_MODE)


def _materialized(attributes: str, returned: str) -> Compiled:
    body = f"""
      %r = bufferization.materialize_in_destination %u in %t : ($T, $T) -> $T
      return %r, {returned} : $T, $T"""
    return Compiled(function(f"%t: $T {attributes}, %u: $T", body))


def test_a_tensor_is_materialized_in_the_very_argument():
    result = _materialized("", "%u")
    assert "memref.copy %arg1, %arg0" in result.text
    result.gives(([T, U], [U, U]))


@pytest.mark.parametrize(("attributes", "returned"), [("", "%t"), (READ_ONLY, "%u")])
def test_an_argument_that_must_survive_cannot_be_a_destination(attributes, returned):
    with pytest.raises(BufferizeError, match=r"in.mlir:3:.*cannot avoid RaW conflict"):
        _materialized(attributes, returned).job.rewrite()


def test_pack_and_unpack_with_dynamic_sizes_and_padding():
    plain, packed = "tensor<?x?xi32>", "tensor<?x?x?xi32>"
    tiling = "outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%tile]"
    body = f"""
      %e = tensor.empty(%c2, %c3, %tile) : {packed}
      %p = linalg.pack %t padding_value(%k0 : i32) {tiling} into %e : {plain} -> {packed}
      %q = tensor.insert %k50 into %p[%c1, %c0, %c0] : {packed}
      %r = linalg.unpack %q {tiling} into %t : {packed} -> {plain}
      return %p, %r, %t : {packed}, {plain}, {plain}"""
    tiles = [[[1, 2], [4, 5], [7, 8]], [[3, 0], [6, 0], [9, 0]]]
    result = Compiled(function(f"%t: {plain}, %tile: index", body))
    result.gives(([GRID, 2], [tiles, [[1, 2, 50], *GRID[1:]], GRID]), modes=EVERY_MODE)


@pytest.mark.parametrize(
    ("dims", "indices", "shape", "values"),
    [
        ("0", [[2], [0]], "2x3", [[7, 8, 9], [1, 2, 3]]),
        ("1", [[2], [0]], "2x3x1", [[[3], [6], [9]], [[1], [4], [7]]]),
        ("0, 1", [[2, 1], [0, 2]], "2", [8, 3]),
        ("0, 1", [[2, 1], [0, 2]], "2x1x1", [[[8]], [[3]]]),
    ],
)
def test_gather(dims, indices, shape, values):
    table, type = f"tensor<2x{len(indices[0])}xi32>", f"tensor<{shape}xi32>"
    body = f"""
      %r = tensor.gather %t[%at] gather_dims([{dims}]) : (tensor<3x3xi32>, {table}) -> {type}
      return %r : {type}"""
    Compiled(function(f"%t: tensor<3x3xi32>, %at: {table}", body)).gives(
        ([GRID, indices], [values])
    )


@pytest.mark.parametrize(
    ("dims", "indices", "source", "values"),
    [
        ("1", [[2], [0]], [[10, 11, 12], [20, 21, 22]], [[20, 2, 10], [21, 5, 11], [22, 8, 12]]),
        ("0, 1", [[2, 1], [0, 2]], [10, 20], [[1, 2, 20], [4, 5, 6], [7, 10, 9]]),
    ],
)
@pytest.mark.parametrize("other", ["%t", "%r"])
def test_scatter(dims, indices, source, values, other):
    table, grid = f"tensor<2x{len(indices[0])}xindex>", "tensor<3x3xi32>"
    type = f"tensor<{'x'.join(map(str, np.shape(source)))}xi32>"
    body = f"""
      %r = tensor.scatter %s into %t[%at] scatter_dims([{dims}]) unique
        : ({type}, {grid}, {table}) -> {grid}
      return %r, {other} : {grid}, {grid}"""
    result = Compiled(function(f"%s: {type}, %t: {grid}, %at: {table}", body))
    assert result.cost == ((1, 1) if other == "%t" else (0, 0))
    result.gives(([source, GRID, indices], [values, GRID if other == "%t" else values]))


def test_a_tensor_is_scattered_into_itself():
    body = """
      %r = tensor.scatter %t into %t[%at] scatter_dims([0]) unique : ($T, $T, tensor<4x1xi32>) -> $T
      return %r : $T"""
    result = Compiled(function("%t: $T, %at: tensor<4x1xi32>", body))
    result.gives(([T, [[3], [2], [1], [0]]], [T[::-1]]), modes=EVERY_MODE)


def test_the_shape_of_an_empty_tensor_needs_no_buffer():
    body = """
      %e = tensor.empty(%n) : tensor<3x?xi32>
      %rank = tensor.rank %e : tensor<3x?xi32>
      %last = tensor.dim %e, %c1 : tensor<3x?xi32>
      %any = tensor.dim %e, %i : tensor<3x?xi32>
      return %rank, %last, %any : index, index, index"""
    result = Compiled(function("%n: index, %i: index", body))
    assert result.cost == (0, 0)
    result.gives(([7, 0], [2, 7, 3]), ([7, 1], [2, 7, 7]))


def test_select_and_index_cast_work_on_each_element():
    body = """
      %s = arith.select %mask, %t, %u : tensor<?xi1>, $D
      %i = arith.index_cast %s : $D to tensor<?xindex>
      return %i, %t : tensor<?xindex>, $D"""
    result = Compiled(function("%mask: tensor<?xi1>, %t: $D, %u: $D", body))
    result.gives(([[1, 0, 0, 1], T, U], [[1, 6, 7, 4], T]), modes=EVERY_MODE)


@pytest.mark.parametrize(("columns", "copies"), [("?", 1), ("0", 1), ("2", 0)])
def test_a_reduction_that_may_not_run_keeps_its_destination(columns, copies):
    source = f"tensor<2x{columns}xi32>"
    body = f"""
      %r = linalg.generic {{iterator_types = ["parallel", "reduction"],
          indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>]}}
          ins(%m : {source}) outs(%t : $H) {{
      ^bb0(%x: i32, %old: i32):
        linalg.yield %x : i32
      }} -> $H
      return %r, %t : $H, $H"""
    result = Compiled(function(f"%m: {source}, %t: $H", body))
    assert result.cost == (copies, 1)
    matrix, last = ([[], []], [8, 9]) if copies else ([[1, 2], [3, 4]], [2, 4])
    result.gives(([matrix, [8, 9]], [last, [8, 9]]), modes=EVERY_MODE)


@pytest.mark.parametrize(("destination", "cost"), [("%t", (0, 1)), ("%u", (0, 0))])
def test_softmax_writes_apart_from_its_input(destination, cost):
    type = "tensor<2x4xf32>"
    body = f"""
      %r = linalg.softmax dimension(1) ins(%t : {type}) outs({destination} : {type}) -> {type}
      return %r : {type}"""
    result = Compiled(function(f"%t: {type}, %u: {type}", body))
    assert result.cost == cost
    assert "linalg.softmax dimension(1) ins(%arg0 : memref<" in opt(result.text)


def test_a_body_reads_the_tensor_that_its_op_writes():
    body = """
      %r = linalg.generic {iterator_types = ["parallel"], indexing_maps = [affine_map<(i) -> (i)>]}
          outs(%t : $T) {
      ^bb0(%old: i32):
        %i = linalg.index 0 : index
        %j = arith.subi %c3, %i : index
        %x = tensor.extract %t[%j] : $T
        linalg.yield %x : i32
      } -> $T
      return %r : $T"""
    Compiled(function("%t: $T", body)).gives(([T], [T[::-1]]), modes=EVERY_MODE)


def test_a_body_reads_the_dead_input_of_its_op():
    body = """
      %a = tensor.from_elements %k1, %k2, %k3, %k4 : $T
      %e = tensor.empty() : $T
      %r = linalg.map ins(%a : $T) outs(%e : $T) (%x: i32, %old: i32) {
        %first = tensor.extract %a[%c0] : $T
        %sum = arith.addi %x, %first : i32
        linalg.yield %sum : i32
      }
      return %r : $T"""
    result = Compiled(function("", body))
    result.gives(([], [[2, 3, 4, 5]]), modes=EVERY_MODE)
    assert result.cost == (0, 2)
