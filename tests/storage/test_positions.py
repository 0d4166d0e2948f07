"""A move is dropped only if its operand is surely the very elements of its place."""

import pytest
from storage_support import T, U, check, donated, program, put
from support.core import run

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
