"""A loop keeps each new value in a buffer that it drops, or in a spare."""

import numpy as np
import pytest
from storage_support import H, M, T, U, check, program
from support.core import FREED, READ_ONLY, Compiled, run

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


def test_a_new_value_does_not_replace_the_carried_one_while_its_op_looks_into_that():
    body = """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> $T {
        %e = tensor.empty() : $T
        %next = linalg.map ins(%a : $T) outs(%e : $T) (%in: i32, %out: i32) {
          %first = tensor.extract %a[%c0] : $T
          %sum = arith.addi %in, %first : i32
          linalg.yield %sum : i32
        }
        scf.yield %next : $T
      }
      return %r : $T"""
    check(program("%t: $T", body), (0, 1), ([T], [T + 3]), modes=[FREED])


def test_an_elementwise_step_of_a_dynamic_size_stays_in_the_carried_buffer():
    body = """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> $D {
        %next = add %a, %a : $D
        scf.yield %next : $D
      }
      return %r : $D"""
    check(program("%t: $D", body), (0, 0), ([T], [4 * T]))


def test_a_buffer_that_goes_on_to_two_slots_is_not_dropped():
    body = """%r:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %t, %b = %u, %c = %v)
          -> ($T, $T, $T) {
        %sum = add %a, %b : $T
        %next = flip %sum : $T
        scf.yield %c, %c, %next : $T, $T, $T
      }
      return %r#0, %r#1, %r#2 : $T, $T, $T"""
    a, b, c = T, U, T * U
    for _ in range(3):
        a, b, c = c, c, (a + b)[::-1]
    run(program("%t: $T, %u: $T, %v: $T", body), [([T, U, T * U], [a, b, c])], [{}, FREED])


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_a_caller_keeps_every_argument_that_a_shifting_loop_may_end_in(steps):
    callee = """%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%prev = %a, %cur = %b)
          -> ($T, $T) {
        %next = sub %cur, %prev : $T
        scf.yield %cur, %next : $T, $T
      }
      return %r#1 : $T"""
    body = """%a = add %t, %t : $T
      %b = add %u, %u : $T
      %r = func.call @shift(%a, %b, %n) : ($T, $T, index) -> $T
      %x = flip %t : $T
      %y = flip %u : $T
      return %r, %x, %y : $T, $T, $T"""
    source = program("%a: $T, %b: $T, %n: index", callee, "shift")
    source += program("%t: $T, %u: $T, %n: index", body)
    prev, cur = 2 * T, 2 * U
    for _ in range(steps):
        prev, cur = cur, cur - prev
    run(source, [([T, U, steps], [cur, T[::-1], U[::-1]])], [{}, FREED])


def test_a_yield_of_a_split_view_gets_no_strided_buffer():
    body = """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %m) -> $M {
        %x = tensor.extract %a[%c1, %c1] : $M
        %flat = fill %x : $T
        %sum = add %flat, %t : $T
        %next = tensor.expand_shape %sum [[0, 1]] output_shape [2, 2] : $T into $M
        scf.yield %next : $M
      }
      return %r : $M"""
    run(program("%m: $M, %t: $T", body), [([M, T], [(T + 9).reshape(2, 2)])], [{}, FREED])


def test_a_buffer_is_not_hoisted_past_a_branch_further_out_that_guards_its_size():
    body = """scf.for %i = %c0 to %c2 step %c1 {
        scf.if %p {
          scf.for %j = %c0 to %c2 step %c1 {
            %e = tensor.empty(%n) : $D
            %a = linalg.fill ins(%k1 : i32) outs(%e : $D) -> $D
          }
        }
      }
      return"""
    assert Compiled(program("%n: index, %p: i1", body)).rows("site_hoisted") == set()


@pytest.mark.parametrize(
    "row",
    [
        "%row = tensor.expand_shape %new [[0, 1]] output_shape [1, 2] : $H into tensor<1x2xi32>",
        """%e = tensor.empty() : tensor<1x2xi32>
          %row = linalg.broadcast ins(%new : $H) outs(%e : tensor<1x2xi32>) dimensions = [0]""",
    ],
    ids=["a view", "a broadcast"],
)
def test_a_scan_updates_the_layers_that_it_restacks_through_a_unit_dimension(row):
    body = f"""%blank = tensor.empty() : $M
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %blank) -> $M {{
        %old = tensor.extract_slice %m[%i, 0] [1, 2] [1, 1] : $M to $H
        %new = tensor.insert %k9 into %old[%c0] : $H
        {row}
        %next = tensor.insert_slice %row into %a[%i, 0] [1, 2] [1, 1] : tensor<1x2xi32> into $M
        scf.yield %next : $M
      }}
      return %r : $M"""
    check(program("%m: $M", body), (0, 0), ([M], [[[9, 2], [9, 5]]]))
