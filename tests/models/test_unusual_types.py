"""Ranks, sizes, elements and constants that random programs do not have."""

import re

import pytest
from support.core import EVERY_MODE, IDENTITY, Compiled, function

from bufferize import BufferizeError

pytestmark = pytest.mark.mlir
T, M = [1, 2, 3, 4], [[1, 2], [3, 4]]


def test_an_unranked_tensor_goes_through_a_call_that_writes_it():
    callee = """
      %r = tensor.cast %u : $U to $M
      %w = tensor.insert %k9 into %r[%c0, %c1] : $M
      %back = tensor.cast %w : $M to $U
      return %back : $U"""
    body = """
      %u = tensor.cast %t : $M to $U
      %w = func.call @g(%u) : ($U) -> $U
      %new = tensor.cast %w : $U to $M
      %rank = tensor.rank %w : $U
      %size = tensor.dim %w, %c1 : $U
      return %new, %t, %rank, %size : $M, $M, index, index"""
    result = Compiled(function("%u: $U", callee, "g") + function("%t: $M", body))
    assert result.rows("out_of_place") == {"%u in %w"}
    result.gives(([M], [[[1, 9], [3, 4]], M, 2, 2]), modes=EVERY_MODE)


def test_a_strided_window_stays_right_when_its_rank_is_forgotten():
    callee = "%r = tensor.cast %u : $U to $H\n return %r : $H"
    body = """
      %s = tensor.extract_slice %t[1] [2] [2] : $T to $H
      %u = tensor.cast %s : $H to $U
      %r = func.call @g(%u) : ($U) -> $H
      %shape = tensor.from_elements %c1, %c2 : tensor<2xindex>
      %row = tensor.reshape %u(%shape) : ($U, tensor<2xindex>) -> tensor<1x2xi32>
      return %r, %row : $H, tensor<1x2xi32>"""
    result = Compiled(function("%u: $U", callee, "g") + function("%t: $T", body))
    result.gives(([T], [[2, 4], [[2, 4]]]), modes=EVERY_MODE)


def test_a_reshape_to_an_unranked_tensor():
    body = """
      %r = tensor.reshape %t(%shape) : ($T, tensor<?xindex>) -> $U
      %m = tensor.cast %r : $U to $M
      return %m : $M"""
    result = Compiled(function("%t: $T, %shape: tensor<?xindex>", body))
    result.gives(([T, [2, 2]], [M]), modes=EVERY_MODE)


def test_a_shape_is_read_through_its_strides():
    body = """
      %shape = tensor.extract_slice %table[0] [%n] [2] : tensor<4xindex> to tensor<?xindex>
      %r = tensor.reshape %t(%shape) : ($T, tensor<?xindex>) -> $U
      %m = tensor.cast %r : $U to tensor<?x?xi32>
      return %m : tensor<?x?xi32>"""
    result = Compiled(function("%t: $T, %table: tensor<4xindex>, %n: index", body))
    result.gives(([T, [1, 7, 4, 7], 2], [[T]]), modes=EVERY_MODE)


def test_a_tensor_of_rank_zero():
    body = """
      %u = tensor.insert %k9 into %t[] : tensor<i32>
      %row = tensor.expand_shape %u [] output_shape [1] : tensor<i32> into tensor<1xi32>
      %one = tensor.extract_slice %v[2] [1] [1] : $T to tensor<i32>
      %w = tensor.insert_slice %u into %v[0] [1] [1] : tensor<i32> into $T
      return %t, %row, %one, %w : tensor<i32>, tensor<1xi32>, tensor<i32>, $T"""
    result = Compiled(function("%t: tensor<i32>, %v: $T", body))
    result.gives(([5, T], [5, [9], 3, [9, 2, 3, 4]]), modes=EVERY_MODE)


def test_tensors_without_elements():
    body = """
      %none = tensor.extract_slice %t[2] [0] [1] : $T to tensor<0xi32>
      %filled = linalg.fill ins(%k1 : i32) outs(%none : tensor<0xi32>) -> tensor<0xi32>
      %listed = arith.constant dense<> : tensor<0xi32>
      %all = tensor.concat dim(0) %filled, %t, %listed : (tensor<0xi32>, $T, tensor<0xi32>) -> $T
      %p = tensor.pad %d low[1] high[1] {
      ^bb0(%i: index):
        tensor.yield %k7 : i32
      } : $D to $D
      %q = tensor.pad %filled low[2] high[0] {
      ^bb0(%i: index):
        tensor.yield %k8 : i32
      } : tensor<0xi32> to $H
      return %all, %filled, %p, %q : $T, tensor<0xi32>, $D, $H"""
    result = Compiled(function("%t: $T, %d: $D", body))
    result.gives(([T, []], [T, [], [7, 7], [8, 8]]), modes=EVERY_MODE)


def test_a_dynamic_part_at_the_end_of_a_full_concat_is_empty():
    body = "%r = tensor.concat dim(0) %t, %d : ($T, $D) -> $T\n return %r : $T"
    Compiled(function("%t: $T, %d: $D", body)).gives(([T, []], [T]))


def test_a_loop_carries_an_unranked_tensor():
    body = """
      %first = tensor.cast %t : $T to $U
      %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%u = %first) -> $U {
        %old = tensor.cast %u : $U to $T
        %new = tensor.insert %k9 into %old[%i] : $T
        %next = tensor.cast %new : $T to $U
        scf.yield %next : $U
      }
      %r = tensor.cast %last : $U to $T
      return %r, %t : $T, $T"""
    Compiled(function("%t: $T", body)).gives(([T], [[9, 9, 3, 4], T]), modes=EVERY_MODE)


ELEMENTS = {
    "i1": ("arith.constant true", "arith.constant false", "arith.extui {} : i1 to i32"),
    "index": (
        "arith.constant 1 : index",
        "arith.constant 0 : index",
        "arith.index_cast {} : index to i32",
    ),
    "complex<f32>": (
        "complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>",
        "complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>",
        "complex.im {0} : complex<f32>\n {0}_n = arith.fptosi {0}_m : f32 to i32",
    ),
    "vector<2xi32>": (
        "arith.constant dense<1> : vector<2xi32>",
        "arith.constant dense<0> : vector<2xi32>",
        "vector.extract {}[1] : i32 from vector<2xi32>",
    ),
}


@pytest.mark.parametrize("element", ELEMENTS)
def test_other_elements_are_filled_copied_and_padded(element):
    one, zero, number = ELEMENTS[element]
    type, padded = f"tensor<3x{element}>", f"tensor<4x{element}>"
    last = "_n" if "complex" in element else "_m"
    body = f"""
      %one = {one}
      %zero = {zero}
      %t = tensor.from_elements %one, %one, %one : {type}
      %u = tensor.insert %zero into %t[%c0] : {type}
      %p = tensor.pad %u low[0] high[1] {{
      ^bb0(%j: index):
        tensor.yield %zero : {element}
      }} : {type} to {padded}
      %x = tensor.extract %t[%c0] : {type}
      %y = tensor.extract %p[%i] : {padded}
      %x_m = {number.format("%x")}
      %y_m = {number.format("%y")}
      return %x{last}, %y{last} : i32, i32"""
    Compiled(function("%i: index", body)).gives(([0], [1, 0]), ([1], [1, 1]), ([3], [1, 0]))


@pytest.mark.parametrize(
    ("element", "literal", "read"),
    [
        ("complex<f32>", "(1.0, 2.0)", "complex.im %x : complex<f32>"),
        ("i1", "true", "arith.select %x, %two, %none : f32"),
        ("index", "2", "arith.sitofp %wide : i32 to f32"),
        ("bf16", "2.0", "arith.extf %x : bf16 to f32"),
    ],
)
def test_a_splat_constant_of_any_element_can_be_written(element, literal, read):
    type = f"tensor<4x{element}>"
    wide = "%wide = arith.index_cast %x : index to i32" if element == "index" else ""
    body = f"""
      %two = arith.constant 2.0 : f32
      %none = arith.constant 0.0 : f32
      %t = arith.constant dense<{literal}> : {type}
      %e = tensor.extract %t[%c0] : {type}
      %u = tensor.insert %e into %t[%c1] : {type}
      %x = tensor.extract %u[%i] : {type}
      {wide}
      %y = {read}
      return %y : f32"""
    Compiled(function("%i: index", body)).gives(([3], [2]))


def test_complex_elements_initialize_constants_and_globals():
    type = "tensor<2xcomplex<f32>>"
    elements = f"dense<[(1.0, 2.0), (3.0, 4.0)]> : {type}"
    body = f"""
      %t = arith.constant {elements}
      %u = ml_program.global_load @state : {type}
      %x = tensor.extract %t[%c0] : {type}
      %y = tensor.extract %u[%c1] : {type}
      %a = complex.im %x : complex<f32>
      %b = complex.re %y : complex<f32>
      return %a, %b : f32, f32"""
    state = f"ml_program.global private mutable @state({elements}) : {type}\n"
    Compiled(state + function("", body)).gives(([], [2, 3]))


def test_a_resource_constant_is_read_and_copied():
    body = """
      %t = arith.constant dense_resource<blob> : $H
      %u = tensor.insert %k9 into %t[%c0] : $H
      return %t, %u : $H, $H"""
    blob = '{-# dialect_resources: {builtin: {blob: "0x040000000500000006000000"}} #-}'
    Compiled(function("", body) + blob).gives(([], [[5, 6], [9, 6]]), modes=[{}])


def test_equal_constants_share_a_global_that_avoids_taken_names():
    body = """
      %a = arith.constant dense<[1, 2]> : $H
      %b = arith.constant dense<[1, 2]> : $H
      %other = arith.constant dense<[3, 4]> : $H
      return %a, %b, %other : $H, $H, $H"""
    result = Compiled(function("", "return", "__constant_2xi32") + function("", body))
    names = re.findall(r"memref\.global .*@(\w+)", result.text)
    assert sorted(names) == ["__constant_2xi32_0", "__constant_2xi32_1"]
    result.gives(([], [[1, 2], [1, 2], [3, 4]]))


def test_a_sparse_literal_is_a_dense_constant():
    body = """
      %t = arith.constant sparse<[[1]], [5]> : $T
      %u = tensor.insert %k9 into %t[%c0] : $T
      return %u : $T"""
    result = Compiled(function("", body))
    assert "sparse<1, 5>" in result.text
    assert result.cost == (1, 1)


def test_sparse_tensors_are_refused():
    sparse = "tensor<4xi32, #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>>"
    with pytest.raises(BufferizeError, match=r"(?i)in.mlir:1:.*sparse tensors"):
        Compiled(function(f"%t: {sparse}", f"return %t : {sparse}")).job.rewrite()


def test_a_buffer_with_unit_stride_is_expanded():
    body = """
      %s = tensor.extract_slice %t[0] [4] [1] : $L to $T
      %m = tensor.expand_shape %s [[0, 1]] output_shape [2, 2] : $T into $M
      return %m : $M"""
    result = Compiled(function("%t: $L", body), **IDENTITY)
    assert "memref<4xi32, strided<[1]>>" in result.text
    result.gives(([range(1, 9)], [M]))


@pytest.mark.parametrize(
    ("shape", "sizes", "copies", "values"),
    [("1x2", "1, 2", 0, [3, 4]), ("2x1", "2, 1", 0, [3, 6]), ("2x2", "2, 2", 1, [3, 4, 6, 7])],
)
def test_unit_dimensions_of_a_strided_argument_collapse_for_free(shape, sizes, copies, values):
    part, flat = f"tensor<{shape}xi32>", f"tensor<{len(values)}xi32>"
    callee = f"%r = tensor.collapse_shape %t [[0, 1]] : {part} into {flat}\n return %r : {flat}"
    body = f"""
      %s = tensor.extract_slice %t[1, 0] [{sizes}] [1, 1] : tensor<3x3xi32> to {part}
      %r = func.call @g(%s) : ({part}) -> {flat}
      return %r : {flat}"""
    result = Compiled(function(f"%t: {part}", callee, "g") + function("%t: tensor<3x3xi32>", body))
    assert result.text.count("memref.copy") == copies
    result.gives(([[[0, 1, 2], [3, 4, 5], [6, 7, 8]]], [values]), modes=EVERY_MODE)
