"""A buffer that is dead serves again, and so does an argument that the caller gives up."""

import pytest
from storage_support import DONOR, H, T, U, check, program
from support.core import FREED, IDENTITY

pytestmark = pytest.mark.mlir


@pytest.mark.parametrize(
    ("mark", "allocations"), [(DONOR, 0), ("{bufferization.writable = true}", 0), ("", 1)]
)
def test_a_chain_of_overwrites_starts_in_a_donor(mark, allocations):
    body = "%a = add %t, %u : $T\n %b = mul %a, %u : $T\n return %b : $T"
    source = program(f"%t: $T {mark}, %u: $T", body)
    check(source, (0, allocations), ([T, U], [(T + U) * U]), modes=[FREED | IDENTITY])


@pytest.mark.parametrize(
    ("body", "cost", "results"),
    [
        ("%a = add %t, %u : $T\n return %a, %t : $T, $T", (0, 1), [T + U, T]),
        ("%a = flip %t : $T\n return %a : $T", (0, 1), [T[::-1]]),
        (
            """%s = tensor.extract_slice %t[0] [2] [1] : $T to $H
            %a = add %t, %u : $T
            return %a, %s : $T, $H""",
            (0, 1),
            [T + U, T[:2]],
        ),
        (
            """%j = arith.select %p, %t, %u : $T
            %a = add %t, %u : $T
            return %a, %j : $T, $T""",
            (0, 1),
            [T + U, T],
        ),
        (
            """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %k0) -> i32 {
              %a = add %t, %u : $T
              %x = tensor.extract %a[%c0] : $T
              scf.yield %x : i32
            }
            return %r : i32""",
            (0, 1),
            [51],
        ),
        (
            """%low = tensor.extract_slice %t[0] [2] [1] : $T to $H
            %high = tensor.extract_slice %t[1] [2] [1] : $T to $H
            %a = add %high, %low : $H
            return %a : $H""",
            (0, 1),
            [[3, 5]],
        ),
    ],
)
def test_a_donor_is_left_alone_while_it_is_needed(body, cost, results):
    check(program(f"%t: $T {DONOR}, %u: $T, %p: i1", body), cost, ([T, U, 1], results))


@pytest.mark.parametrize(
    ("given", "kept", "cost", "results"),
    [
        ("%a, %u", "%u", (0, 1), [2 * T + U, U]),
        ("%a, %u", "%a", (1, 2), [2 * T + U, 2 * T]),
        ("%a, %a", "%u", (1, 2), [4 * T, U]),
    ],
)
def test_a_caller_keeps_what_it_still_needs_from_a_donor(given, kept, cost, results):
    callee = program(f"%x: $T {DONOR}, %y: $T", "%a = add %x, %y : $T\n return %a : $T", "sum")
    body = f"""%a = add %t, %t : $T
      %r = func.call @sum({given}) : ($T, $T) -> $T
      return %r, {kept} : $T, $T"""
    check(callee + program("%t: $T, %u: $T", body), cost, ([T, U], results))


def test_a_donor_is_not_reused_while_its_callee_s_result_lies_in_it():
    callee = program(f"%x: $T {DONOR}", "%a = add %x, %x : $T\n return %a : $T", "twice")
    body = """%a = flip %t : $T
      %r = func.call @twice(%a) : ($T) -> $T
      %b = flip %u : $T
      return %r, %b : $T, $T"""
    check(callee + program("%t: $T, %u: $T", body), (0, 2), ([T, U], [2 * T[::-1], U[::-1]]))


@pytest.mark.parametrize(("like", "allocations"), [("%t", 1), ("%u", 2)])
def test_a_buffer_of_dynamic_size_serves_again_only_for_that_size(like, allocations):
    body = f"""%a = add %t, %t : $D
      %x = tensor.extract %a[%c1] : $D
      %b = mul {like}, {like} : $D
      return %x, %b : i32, $D"""
    value = H * H if like == "%t" else U * U
    check(program("%t: $D, %u: $D", body), (0, allocations), ([H, U], [40, value]))


def test_a_host_is_not_reused_while_its_guest_is_read():
    body = """%a = add %h, %h : $H
      %c = tensor.concat dim(0) %a, %a : ($H, $H) -> $T
      %x = tensor.extract %c[%c3] : $T
      %b = flip %t : $T
      %y = tensor.extract %a[%c0] : $H
      return %b, %x, %y : $T, i32, i32"""
    check(program("%t: $T, %h: $H", body), (2, 2), ([T, H], [T[::-1], 40, 20]))


@pytest.mark.parametrize(("goal", "allocations"), [("speed", 2), ("memory", 3)])
def test_for_speed_a_shared_destination_keeps_its_buffer_while_it_is_idle(goal, allocations):
    body = """%e = tensor.empty() : $T
      %a = linalg.add ins(%t, %t : $T, $T) outs(%e : $T) -> $T
      %x = tensor.extract %a[%c0] : $T
      %large = tensor.splat %x : tensor<64xi32>
      %y = tensor.extract %large[%c1] : tensor<64xi32>
      %b = linalg.mul ins(%t, %t : $T, $T) outs(%e : $T) -> $T
      %z = tensor.extract %b[%c1] : $T
      return %y, %z : i32, i32"""
    check(program("%t: $T", body), (0, allocations), ([T], [2, 4]), optimize_for=goal)
