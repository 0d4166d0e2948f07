"""A loop keeps each new value in a buffer that it drops, or in a spare."""

import numpy as np
import pytest
from storage_support import H, T, U, check, program
from support.core import FREED, READ_ONLY

pytestmark = pytest.mark.mlir


def _steps(step, count):
    previous, current = T, U
    for _ in range(count):
        previous, current = current, step(previous, current)
    return [previous, current]


@pytest.mark.parametrize(
    ("new", "step", "mark", "cost"),
    [
        ("sub %cur, %prev : $T", lambda p, c: c - p, "", (0, 0)),
        ("flip %cur : $T", lambda p, c: c[::-1], "", (0, 0)),
        ("flip %prev : $T", lambda p, c: p[::-1], "", (0, 1)),
        ("sub %cur, %prev : $T", lambda p, c: c - p, READ_ONLY, (0, 3)),
    ],
)
def test_time_steps_take_turns(new, step, mark, cost):
    body = f"""%r:2 = scf.for %i = %c0 to %n step %c1
          iter_args(%prev = %t, %cur = %u) -> ($T, $T) {{
        %next = {new}
        scf.yield %cur, %next : $T, $T
      }}
      return %r#0, %r#1 : $T, $T"""
    calls = [([T, U, n], _steps(step, n)) for n in range(5)]
    result = check(program(f"%t: $T {mark}, %u: $T, %n: index", body), cost, *calls, modes=[FREED])
    assert result.cost_in_loops == (0, 0)


@pytest.mark.parametrize(("inits", "after"), [("%t, %t", "%u"), ("%t, %u", "%t"), ("%u, %t", "%t")])
def test_time_steps_leave_an_init_alone_that_is_needed_otherwise(inits, after):
    first, second = inits.split(", ")
    body = f"""%r:2 = scf.for %i = %c0 to %c3 step %c1
          iter_args(%prev = {first}, %cur = {second}) -> ($T, $T) {{
        %next = add %cur, %prev : $T
        scf.yield %cur, %next : $T, $T
      }}
      return %r#1, {after} : $T, $T"""
    given = {"%t": T, "%u": U}
    results = [2 * given[first] + 3 * given[second], given[after]]
    result = check(program("%t: $T, %u: $T", body), (0, 3), ([T, U], results))
    assert result.cost_in_loops == (0, 0)


def test_a_step_that_is_kept_twice_is_not_overwritten():
    body = """%r:3 = scf.for %i = %c0 to %c3 step %c1
          iter_args(%a = %t, %b = %u, %cur = %v) -> ($T, $T, $T) {
        %x = add %cur, %a : $T
        %next = add %x, %b : $T
        scf.yield %cur, %cur, %next : $T, $T, $T
      }
      return %r#0, %r#1, %r#2 : $T, $T, $T"""
    state = T, U, T * T
    for _ in range(3):
        state = state[2], state[2], sum(state)
    check(program("%t: $T, %u: $T, %v: $T", body), (0, 1), ([T, U, T * T], state))


def test_time_steps_of_different_sizes_do_not_share_a_buffer():
    body = """%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%prev = %t, %cur = %u) -> ($D, $D) {
        %next = add %cur, %cur : $D
        scf.yield %cur, %next : $D, $D
      }
      return %r#0, %r#1 : $D, $D"""
    calls = [([H, U, 1], [U, 2 * U]), ([H, U, 3], [4 * U, 8 * U])]
    check(program("%t: $D, %u: $D, %n: index", body), (0, 1), *calls)


@pytest.mark.parametrize(
    ("bound", "row", "also", "cost", "expected"),
    [
        ("%c2", "%i", "%r", (0, 0), [[9, 2], [9, 4]]),
        ("%c2", "%i", "%m", (1, 1), [[9, 2], [9, 4]]),
        ("%c1", "%i", "%r", (1, 1), [[9, 2], [0, 0]]),
        ("%c2", "%other", "%r", (1, 1), [[9, 4], [9, 2]]),
    ],
)
def test_a_scan_restacks_in_place_if_it_replaces_each_row_by_itself(
    bound, row, also, cost, expected
):
    body = f"""%z = fill %k0 : $M
      %r = scf.for %i = %c0 to {bound} step %c1 iter_args(%stack = %z) -> $M {{
        %other = arith.subi %c1, %i : index
        %s = tensor.extract_slice %m[{row}, 0] [1, 2] [1, 1] : $M to $H
        %v = tensor.insert %k9 into %s[%c0] : $H
        %next = tensor.insert_slice %v into %stack[%i, 0] [1, 2] [1, 1] : $H into $M
        scf.yield %next : $M
      }}
      return %r, {also} : $M, $M"""
    given = np.array([[1, 2], [3, 4]])
    check(program("%m: $M", body), cost, ([given], [expected, given if also == "%m" else expected]))


def test_a_scan_that_reads_an_earlier_row_sees_the_old_one():
    body = """%z = fill %k0 : $M
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%stack = %z) -> $M {
        %x = tensor.extract %m[%c0, %c0] : $M
        %y = arith.addi %x, %k7 : i32
        %s = tensor.extract_slice %m[%i, 0] [1, 2] [1, 1] : $M to $H
        %v = tensor.insert %y into %s[%c0] : $H
        %next = tensor.insert_slice %v into %stack[%i, 0] [1, 2] [1, 1] : $H into $M
        scf.yield %next : $M
      }
      return %r : $M"""
    check(program("%m: $M", body), (1, 1), ([[[1, 2], [3, 4]]], [[[8, 2], [8, 4]]]))


_SHIFTS = """%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%prev = %a, %cur = %b) -> ($T, $T) {
      %next = sub %cur, %prev : $T
      scf.yield %cur, %next : $T, $T
    }"""


def test_a_buffer_that_has_moved_to_another_slot_is_not_reused():
    body = f"""%a = add %t, %t : $T
      %b = add %u, %u : $T
      {_SHIFTS}
      %z = flip %t : $T
      %y = flip %u : $T
      return %r#0, %z, %y : $T, $T, $T"""
    calls = [
        ([T, U, n], [2 * _steps(lambda p, c: c - p, n)[0], T[::-1], U[::-1]]) for n in range(4)
    ]
    check(program("%t: $T, %u: $T, %n: index", body), (0, 4), *calls)


def test_a_caller_knows_that_a_result_may_be_in_the_init_of_another_slot():
    steps = program("%a: $T, %b: $T, %n: index", f"{_SHIFTS}\n return %r#0 : $T", "steps")
    body = """%b = add %u, %u : $T
      %a = add %t, %t : $T
      %r = func.call @steps(%a, %b, %n) : ($T, $T, index) -> $T
      %z = flip %t : $T
      %y = flip %u : $T
      return %r, %z, %y : $T, $T, $T"""
    calls = [
        ([T, U, n], [2 * _steps(lambda p, c: c - p, n)[0], T[::-1], U[::-1]]) for n in range(4)
    ]
    check(steps + program("%t: $T, %u: $T, %n: index", body), (0, 4), *calls)
