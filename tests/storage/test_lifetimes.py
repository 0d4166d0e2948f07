"""A buffer is busy for as long as anything in it is needed, under any name and in any region."""

import pytest
from storage_support import H, T, U, check, program

pytestmark = pytest.mark.mlir
ARGUMENTS = "%t: $T, %u: $T, %p: i1"


def test_a_buffer_that_a_loop_hands_through_lives_as_long_as_the_loop_s_result():
    body = """%a = flip %t : $T
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a) -> $T {
        %y = tensor.insert %k9 into %x[%i] : $T
        scf.yield %y : $T
      }
      %b = flip %u : $T
      %s = sub %b, %r : $T
      return %s : $T"""
    check(program(ARGUMENTS, body), (0, 2), ([T, U, 1], [U[::-1] - [9, 9, 2, 1]]))


def test_a_buffer_that_a_loop_reads_is_busy_until_the_last_iteration():
    body = """%a = flip %t : $T
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %k0) -> i32 {
        %x = tensor.extract %a[%i] : $T
        %b = flip %u : $T
        %y = tensor.extract %b[%i] : $T
        %z = arith.muli %x, %y : i32
        %new = arith.addi %sum, %z : i32
        scf.yield %new : i32
      }
      return %r : i32"""
    check(program(ARGUMENTS, body), (0, 2), ([T, U, 1], [4 * 130 + 3 * 110]))


def test_a_chain_of_overwrites_in_a_concat_keeps_that_busy_from_its_start():
    body = """%dead = flip %t : $T
      %a = add %h, %h : $H
      %x = tensor.extract %dead[%c0] : $T
      %b = mul %a, %a : $H
      %r = tensor.concat dim(0) %b, %h : ($H, $H) -> $T
      return %r, %x : $T, i32"""
    check(program("%t: $T, %h: $H", body), (1, 2), ([T, H], [[*(4 * H * H), *H], 4]))


def test_a_concat_in_a_slice_waits_for_what_reads_that_slice_after_its_first_part():
    body = """%a = add %h, %h : $H
      %old = tensor.extract %l[%c0] : $L
      %b = mul %h, %h : $H
      %c = tensor.concat dim(0) %a, %b : ($H, $H) -> $T
      %r = tensor.insert_slice %c into %l[0] [4] [1] : $T into $L
      return %r, %old : $L, i32"""
    results = [[*(2 * H), *(H * H), *U], 1]
    check(program("%l: $L, %h: $H", body), (1, 1), ([[*T, *U], H], results))


@pytest.mark.parametrize(("size", "in_loop"), [("$T", 0), ("$D", 1)])
def test_scratch_in_a_loop_s_branch_is_made_once_if_its_size_is_static(size, in_loop):
    body = f"""%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %k0) -> i32 {{
        %x = scf.if %p -> i32 {{
          %a = add %t, %t : {size}
          %y = tensor.extract %a[%i] : {size}
          scf.yield %y : i32
        }} else {{
          scf.yield %k0 : i32
        }}
        %new = arith.addi %sum, %x : i32
        scf.yield %new : i32
      }}
      return %r : i32"""
    result = check(program(f"%t: {size}, %p: i1", body), (0, 1), ([T, 1], [6]), ([T, 0], [0]))
    assert result.cost_in_loops == (0, in_loop)


def test_a_branch_outside_of_loops_does_not_copy_for_the_sake_of_a_plan():
    body = """%v = scf.if %p -> $T {
        %a = flip %t : $T
        scf.yield %a : $T
      } else {
        scf.yield %u : $T
      }
      %x = tensor.extract %v[%c0] : $T
      return %x : i32"""
    calls = ([T, U, 1], [4]), ([T, U, 0], [50])
    check(program(ARGUMENTS, body), (0, 1), *calls, plan_memory=True)


def test_a_loop_does_not_keep_its_new_value_in_a_buffer_that_the_program_frees():
    body = """%a = bufferization.alloc_tensor() copy(%t) : $T
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %a) -> $T {
        %y = add %x, %u : $T
        scf.yield %y : $T
      }
      bufferization.dealloc_tensor %a : $T
      %b = flip %u : $T
      return %r, %b : $T, $T"""
    result = check(program(ARGUMENTS, body), (1, 4), ([T, U, 1], [T + 2 * U, U[::-1]]))
    assert {how for _, _, how in result.rows("site_rotates")} == {"alternating"}


def test_a_buffer_for_a_view_that_nothing_reads_starts_empty():
    body = """%s = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %w = linalg.fill ins(%k9 : i32) outs(%s : $H) -> $H
      return %w, %t : $H, $T"""
    call = [T, U, 1], [[9, 9], T]
    check(program(ARGUMENTS, body), (0, 1), call, analysis_heuristic="bottom-up")


def test_a_splat_that_only_serves_as_a_pattern_gets_no_buffer():
    body = """%z = tensor.splat %k7 : $T
      %a = tensor.insert %k1 into %z[%c0] : $T
      %b = tensor.insert %k2 into %z[%c1] : $T
      return %a, %b : $T, $T"""
    check(program("", body), (0, 2), ([], [[1, 7, 7, 7], [7, 2, 7, 7]]))


def test_a_buffer_that_a_loop_turns_into_a_memref_is_not_used_again():
    any = "memref<4xi32, strided<[?], offset: ?>>"
    body = f"""%a = add %t, %t : $T
      %start = bufferization.to_buffer %u read_only : $T to {any}
      %r:2 = scf.for %i = %c0 to %c1 step %c1 iter_args(%x = %a, %old = %start) -> ($T, {any}) {{
        %m = bufferization.to_buffer %x read_only : $T to {any}
        scf.yield %x, %m : $T, {any}
      }}
      %b = flip %u : $T
      %y = memref.load %r#1[%c0] : {any}
      return %b, %y : $T, i32"""
    check(program("%t: $T, %u: $T", body), (0, 2), ([T, U], [U[::-1], 2]))


def test_a_buffer_that_leaves_the_first_region_of_a_while_is_not_used_again():
    body = """%a = add %t, %t : $T
      %r:2 = scf.while (%x = %a, %y = %u) : ($T, $T) -> ($T, $T) {
        %j = arith.select %p, %x, %y : $T
        %stop = arith.constant false
        scf.condition(%stop) %x, %j : $T, $T
      } do {
      ^bb0(%x: $T, %y: $T):
        scf.yield %x, %y : $T, $T
      }
      %b = flip %t : $T
      return %r#1, %b : $T, $T"""
    check(program(ARGUMENTS, body), (0, 2), ([T, U, 1], [2 * T, T[::-1]]))
