"""A move is dropped only if its operand is surely the very elements of its place."""

import pytest
from storage_support import M, T, U, check, donated, program, put
from support.core import IDENTITY, run

pytestmark = pytest.mark.mlir


@pytest.mark.parametrize(
    ("window", "cost", "expected"),
    [("[0] [2] [1]", (0, 0), [9, 2, 3, 4]), ("[2] [2] [1]", (1, 0), [1, 2, 9, 2])],
)
def test_a_slice_that_goes_back_to_its_window_is_not_copied(window, cost, expected):
    body = f"""%s = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %v = tensor.insert %k9 into %s[%c0] : $H
      %r = tensor.insert_slice %v into %t{window} : $H into $T
      return %r : $T"""
    check(program("%t: $T", body), cost, ([T], [expected]))


@pytest.mark.parametrize(
    ("otherwise", "cost", "value"), [("%t", (0, 0), T), ("%u", (1, 0), U)], ids=["same", "other"]
)
def test_a_join_is_in_a_donated_argument_only_if_all_its_inputs_are(otherwise, cost, value):
    body = f"""%r = scf.if %p -> $T {{
        %a = tensor.insert %k9 into %t[%c0] : $T
        scf.yield %a : $T
      }} else {{
        scf.yield {otherwise} : $T
      }}
      return %r : $T"""
    calls = [([T, U, 1], [put(T, 0, 9)]), ([T, U, 0], [value])]
    check(program(f"%t: $T {donated(0)}, %u: $T, %p: i1", body), cost, *calls)


def test_a_switch_with_one_arm_that_differs_is_copied():
    body = """%r = scf.index_switch %n -> $T
      case 0 { scf.yield %u : $T }
      case 1 { scf.yield %t : $T }
      default { scf.yield %t : $T }
      return %r : $T"""
    calls = [([T, U, n], [U if n == 0 else T]) for n in range(3)]
    check(program(f"%t: $T {donated(0)}, %u: $T, %n: index", body), (2, 1), *calls)


@pytest.mark.parametrize(
    ("first", "second", "cost", "expected"),
    [(0, 2, (0, 0), [9, 2, 8, 4]), (2, 0, (4, 1), [8, 4, 9, 2])],
)
def test_halves_that_are_put_back_stay_where_they_are(first, second, cost, expected):
    body = f"""%low = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %high = tensor.extract_slice %t[2] [2] [1] : $T to $H
      %a = tensor.insert %k9 into %low[%c0] : $H
      %b = tensor.insert %k8 into %high[%c0] : $H
      %half = tensor.insert_slice %a into %t[{first}] [2] [1] : $H into $T
      %r = tensor.insert_slice %b into %half[{second}] [2] [1] : $H into $T
      return %r : $T"""
    check(program(f"%t: $T {donated(0)}", body), cost, ([T], [expected]))


def test_a_while_loop_that_copies_between_its_regions_ends_in_another_buffer():
    body = """%z = arith.constant dense<[5, 6, 7, 8]> : $T
      %r:3 = scf.while (%i = %c0, %a = %t, %b = %t) : (index, $T, $T) -> (index, $T, $T) {
        %go = arith.cmpi ult, %i, %n : index
        scf.condition(%go) %i, %a, %b : index, $T, $T
      } do {
      ^bb0(%j: index, %x: $T, %y: $T):
        %next = arith.addi %j, %c1 : index
        %w = tensor.insert %k9 into %y[%j] : $T
        scf.yield %next, %z, %w : index, $T, $T
      }
      %c = linalg.copy ins(%r#2 : $T) outs(%z : $T) -> $T
      return %c, %r#1 : $T, $T"""
    calls = [([T, n], [put(T, 0, [9] * n), [5, 6, 7, 8]]) for n in (1, 2)]
    run(program("%t: $T, %n: index", body), calls, [{}])


FLAT = "tensor.collapse_shape %m [[0, 1]] : $M into $T"
SQUARE = "tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : $T into $M"


@pytest.mark.parametrize(
    ("source", "destination"), [("%square", "%m"), ("%m", "%square")], ids=["source", "destination"]
)
@pytest.mark.parametrize(("options", "cost"), [({}, (2, 1)), (IDENTITY, (0, 0))])
def test_a_move_is_made_after_all_if_one_side_is_copied_for_its_layout(
    source, destination, options, cost
):
    body = f"""%flat = {FLAT}
      %square = {SQUARE}
      %new = tensor.insert %k9 into {source}[%c0, %c0] : $M
      %r = tensor.insert_slice %new into {destination}[0, 0] [2, 2] [1, 1] : $M into $M
      return %r : $M"""
    check(program("%m: $M", body), cost, ([M], [[[9, 2], [3, 5]]]), **options)


def test_a_slice_of_a_slice_goes_back_through_equal_dynamic_windows():
    body = """%half = tensor.extract_slice %t[%i] [4] [1] : $L to $T
      %cast = tensor.cast %half : $T to $D
      %s = tensor.extract_slice %cast[%i] [2] [1] : $D to $H
      %new = tensor.insert %k9 into %s[%c0] : $H
      %again = tensor.extract_slice %t[%i] [4] [1] : $L to $T
      %inner = tensor.insert_slice %new into %again[%i] [2] [1] : $H into $T
      %r = tensor.insert_slice %inner into %t[%i] [4] [1] : $T into $L
      return %r : $L"""
    run(program("%t: $L, %i: index", body), [([[*T, *U], 1], [[*put(T, 2, 9), *U]])], [{}])


def test_a_slice_goes_back_into_the_same_reshaped_tensor():
    body = """%square = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : $T into $M
      %s = tensor.extract_slice %square[%i, 0] [1, 2] [1, 1] : $M to $H
      %new = tensor.insert %k9 into %s[%c0] : $H
      %r = tensor.insert_slice %new into %square[%i, 0] [1, 2] [1, 1] : $H into $M
      return %r : $M"""
    check(program("%t: $T, %i: index", body), (0, 0), ([T, 1], [[[1, 2], [9, 4]]]))


def test_a_slice_goes_back_into_a_cast_of_its_tensor():
    body = """%any = tensor.cast %t : $T to $D
      %s = tensor.extract_slice %t[1] [2] [1] : $T to $H
      %new = tensor.insert %k9 into %s[%c0] : $H
      %r = tensor.insert_slice %new into %any[1] [2] [1] : $H into $D
      return %r : $D"""
    check(program("%t: $T", body), (0, 0), ([T], [put(T, 1, 9)]))


def test_a_slice_goes_back_into_a_reshaped_tensor_of_a_dynamic_size():
    rows = "tensor<?x2xi32>"
    body = f"""%m = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : $D into {rows}
      %s = tensor.extract_slice %m[1, 0] [1, 2] [1, 1] : {rows} to $H
      %new = tensor.insert %k9 into %s[%c0] : $H
      %r = tensor.insert_slice %new into %m[1, 0] [1, 2] [1, 1] : $H into {rows}
      return %r : {rows}"""
    check(program("%t: $D, %n: index", body), (0, 0), ([T, 2], [[[1, 2], [9, 4]]]))
