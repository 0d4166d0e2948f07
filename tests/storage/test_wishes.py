"""A value is built where it would be copied to, unless something of its own is in the way."""

import numpy as np
import pytest
from storage_support import H, M, T, U, check, program, put
from support.core import IDENTITY, READ_ONLY, Compiled, late, run
from support.execution import execute

pytestmark = pytest.mark.mlir
INSERT = "%r = tensor.insert_slice %v into %t[1] [2] [1] : $H into $T"


@pytest.mark.parametrize(
    ("then", "cost", "value"),
    [
        ("%x = tensor.extract %r[%c1] : $T", (0, 0), 20),
        (
            "%w = tensor.insert %k9 into %r[%c1] : $T\n %x = tensor.extract %v[%c0] : $H",
            (1, 1),
            20,
        ),
    ],
)
def test_a_guest_that_is_needed_after_its_move_keeps_its_buffer(then, cost, value):
    body = f"%v = add %h, %h : $H\n {INSERT}\n {then}\n return %x : i32"
    check(program("%t: $T, %h: $H", body), cost, ([T, H], [value]))


@pytest.mark.parametrize(("operand", "copies"), [("%a", 0), ("%u", 1)])
def test_a_copy_of_a_dead_value_is_not_made(operand, copies):
    body = f"""{"%a = add %u, %u : $T" * (operand == "%a")}
      %r = linalg.copy ins({operand} : $T) outs(%t : $T) -> $T
      return %r : $T"""
    result = check(program("%t: $T, %u: $T", body), (0, 0), ([T, U], [U if copies else U + U]))
    assert result.body().count("linalg.copy") == copies


def test_a_copy_that_converts_its_elements_stays():
    body = """%a = add %u, %u : $T
      %e = tensor.empty() : tensor<4xi8>
      %r = linalg.copy ins(%a : $T) outs(%e : tensor<4xi8>) -> tensor<4xi8>
      return %r : tensor<4xi8>"""
    check(program("%u: $T", body), (0, 2), ([U], [(U + U).astype(np.int8)]))


@pytest.mark.parametrize(("second", "cost"), [("%b", (0, 1)), ("%a", (1, 2))])
def test_parts_of_dynamic_size_are_built_in_their_concat(second, cost):
    body = f"""%a = add %t, %t : $D
      %b = mul %u, %u : $D
      %r = tensor.concat dim(0) %a, {second} : ($D, $D) -> $D
      return %r : $D"""
    rest = H * H if second == "%b" else T + T
    check(program("%t: $D, %u: $D", body), cost, ([T, H], [[*(T + T), *rest]]))


@pytest.mark.parametrize(
    ("size", "cost"),
    [
        ("arith.addi %n, %c1 : index", (0, 1)),
        ("arith.index_cast %x : i32 to index", (1, 2)),
    ],
)
def test_a_pad_takes_its_source_if_its_size_is_known_early(size, cost):
    body = f"""%a = add %t, %t : $D
      %x = tensor.extract %a[%c0] : $D
      %low = {size}
      %r = tensor.pad %a low[%low] high[1] {{
      ^bb0(%i: index):
        tensor.yield %k7 : i32
      }} : $D to $D
      return %r : $D"""
    check(program("%t: $D, %n: index", body), cost, ([T, 1], [[7, 7, *(T + T), 7]]))


def test_a_pad_whose_value_is_read_from_its_source_gets_that_value():
    body = """%a = add %h, %h : $H
      %r = tensor.pad %a low[1] high[1] {
      ^bb0(%i: index):
        %x = tensor.extract %a[%c1] : $H
        tensor.yield %x : i32
      } : $H to $T
      return %r : $T"""
    check(program("%h: $H", body), (1, 2), ([H], [[40, 20, 40, 40]]))


@pytest.mark.parametrize(
    ("update", "cost", "first"),
    [("tensor.cast %c : $T to $T", (1, 1), 20), ("tensor.insert %k9 into %c[%c0] : $T", (2, 2), 9)],
)
def test_a_part_is_read_in_its_concat_unless_that_changes(update, cost, first):
    body = f"""%a = add %h, %h : $H
      %c = tensor.concat dim(0) %a, %h : ($H, $H) -> $T
      %r = {update}
      %x = tensor.extract %a[%c0] : $H
      return %r, %x : $T, i32"""
    check(program("%h: $H", body), cost, ([H], [[first, 40, 10, 20], 20]))


@pytest.mark.parametrize("stride", [1, 2])
def test_a_merged_value_is_built_in_a_window_of_any_stride(stride):
    body = f"""%a = add %m, %m : $M
      %v = tensor.collapse_shape %a [[0, 1]] : $M into $T
      %r = tensor.insert_slice %v into %l[0] [4] [{stride}] : $T into $L
      return %r : $L"""
    expected = np.arange(8)
    expected[: 4 * stride : stride] = 2 * M.ravel()
    check(program("%l: $L, %m: $M", body), (0, 0), ([np.arange(8), M], [expected]))


@pytest.mark.parametrize(("columns", "cost"), [(2, (0, 0)), (3, (1, 1))])
def test_a_split_value_needs_a_contiguous_window(columns, cost):
    whole = f"tensor<3x{columns}xi32>"
    body = f"""%a = add %t, %t : $T
      %v = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : $T into $M
      %r = tensor.insert_slice %v into %w[1, 0] [2, 2] [1, 1] : $M into {whole}
      return %r : {whole}"""
    given = np.arange(3 * columns).reshape(3, columns)
    expected = given.copy()
    expected[1:, :2] = 2 * T.reshape(2, 2)
    check(program(f"%w: {whole}, %t: $T", body), cost, ([given, T], [expected]), **IDENTITY)


def test_a_value_is_built_in_place_through_a_cast():
    body = """%a = add %h, %h : $H
      %v = tensor.cast %a : $H to $D
      %r = tensor.insert_slice %v into %t[1] [%n] [1] : $D into $T
      return %r : $T"""
    check(program("%t: $T, %h: $H, %n: index", body), (0, 0), ([T, H, 2], [put(T, 1, H + H)]))


def test_a_part_of_a_buffer_is_not_built_in_place():
    body = f"""%a = add %u, %u : $T
      %v = tensor.extract_slice %a[2] [2] [1] : $T to $H
      {INSERT}
      return %r : $T"""
    check(program("%t: $T, %u: $T", body), (1, 1), ([T, U], [put(T, 1, 2 * U[2:])]))


def test_a_value_from_outside_of_a_loop_is_copied_in_each_iteration():
    body = """%v = add %h, %h : $H
      %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %t) -> $T {
        %b = tensor.insert_slice %v into %a[%i] [2] [1] : $H into $T
        scf.yield %b : $T
      }
      return %r : $T"""
    check(program("%t: $T, %h: $H", body), (1, 1), ([T, H], [[20, 20, 20, 40]]))


@pytest.mark.parametrize(("second", "cost"), [("%a", (0, 1)), ("%shifted", (0, 2))])
def test_an_input_is_overwritten_only_if_it_is_read_in_step(second, cost):
    body = f"""%a = add %t, %t : $T
      %e = tensor.empty() : $T
      %r = linalg.map ins(%a : $T) outs(%e : $T) (%x: i32, %o: i32) {{
        %y = {"arith.addi %x, %x : i32" if second == "%a" else "tensor.extract %a[%c0] : $T"}
        %z = arith.addi %x, %y : i32
        linalg.yield %z : i32
      }}
      return %r : $T"""
    check(
        program(f"%t: $T {READ_ONLY}", body), cost, ([T], [6 * T if second == "%a" else 2 * T + 2])
    )


@pytest.mark.parametrize(("inner", "cost"), [(1, (0, 1)), (2, (1, 2)), (0, (1, 2))])
def test_a_value_is_built_in_place_only_within_its_memory_space(inner, cost):
    small, large = f"tensor<2xi32{f', {inner}' * bool(inner)}>", "tensor<4xi32, 1>"
    body = f"""%w = fill %k1 : {large}
      %v = fill %k7 : {small}
      %r = tensor.insert_slice %v into %w[1] [2] [1] : {small} into {large}
      %x = tensor.extract %r[%c0] : {large}
      %y = tensor.extract %r[%c2] : {large}
      %sum = arith.addi %x, %y : i32
      return %sum : i32"""
    main = program("", "%r = func.call @f() : () -> i32\n return %r : i32", "main")
    result = Compiled(program("", body) + main, use_encoding_for_memory_space=True)
    assert execute(result.text)["main"].value == 8
    assert result.cost == cost


def test_a_transpose_of_unit_dimensions_writes_a_window_that_its_input_cannot_lie_in():
    body = """%a = add %t, %t : $T
      %b = tensor.expand_shape %a [[0, 1, 2]] output_shape [1, 2, 2] : $T into tensor<1x2x2xi32>
      %e = tensor.empty() : tensor<2x1x2xi32>
      %v = linalg.transpose ins(%b : tensor<1x2x2xi32>) outs(%e : tensor<2x1x2xi32>)
        permutation = [1, 0, 2]
      %r = tensor.insert_slice %v into %c[0, 1, 0] [2, 1, 2] [1, 1, 1]
        : tensor<2x1x2xi32> into tensor<2x2x2xi32>
      return %r : tensor<2x2x2xi32>"""
    cache, new = [[[0, 0]] * 2] * 2, [[[0, 0], [2, 4]], [[0, 0], [6, 8]]]
    check(program("%t: $T, %c: tensor<2x2x2xi32>", body), (0, 1), ([T, cache], [new]))


def test_a_buffer_that_the_program_asks_for_does_not_take_its_input():
    body = """%a = add %t, %t : $T
      %e = bufferization.alloc_tensor() : $T
      %r = linalg.mul ins(%a, %t : $T, $T) outs(%e : $T) -> $T
      return %r : $T"""
    check(program("%t: $T", body), (0, 2), ([T], [2 * T * T]))


REVERSED = "%back = tensor.extract_slice %a[3] [4] [-1] : $T to $T"


@pytest.mark.parametrize(
    "other",
    [
        f"{REVERSED}\n%b = tensor.cast %back : $T to $T",
        """%b = scf.for %i = %c0 to %c1 step %c1 iter_args(%x = %a) -> $T {
          %back = tensor.extract_slice %x[3] [4] [-1] : $T to $T
          scf.yield %back : $T
        }""",
    ],
    ids=["a view", "a loop"],
)
def test_an_input_is_not_overwritten_if_it_is_also_read_in_another_order(other):
    body = f"%a = add %t, %t : $T\n{other}\n%r = mul %a, %b : $T\nreturn %r : $T"
    run(program("%t: $T", body), [([T], [4 * T * T[::-1]])], [{}])


def test_nothing_is_built_in_a_global_if_some_region_may_run_late():
    body = f"""{late("%old = ml_program.global_load @g : $T")}
      %v = add %t, %t : $T
      ml_program.global_store @g = %v : $T
      return"""
    source = "ml_program.global private mutable @g(dense<1> : $T) : $T\n" + program("%t: $T", body)
    assert Compiled(source, allow_unknown_ops=True).rows("site_placed") == set()
