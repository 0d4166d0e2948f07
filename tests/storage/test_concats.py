"""A concat of a tensor's own slices is that tensor, unless anything needs them apart."""

import numpy as np
import pytest
from storage_support import T, U, check, program, put
from support.core import FREED, READ_ONLY, Compiled

pytestmark = pytest.mark.mlir
CUT = """%low = tensor.extract_slice %t[0] [2] [1] : $T to $H
  %high = tensor.extract_slice %t[2] [2] [1] : $T to $H
  %new = tensor.insert %k9 into %low[%c0] : $H"""
JOIN = "%r = tensor.concat dim(0) %new, %high : ($H, $H) -> $T"
NEW = put(T, 0, 9)


@pytest.mark.parametrize(
    ("mark", "rest", "cost", "results"),
    [
        ("", f"{JOIN}\n return %r : $T", (0, 0), [NEW]),
        (READ_ONLY, f"{JOIN}\n return %r : $T", (2, 1), [NEW]),
        ("", f"{JOIN}\n return %r, %t : $T, $T", (2, 1), [NEW, T]),
        (
            "",
            "%r = tensor.concat dim(0) %high, %new : ($H, $H) -> $T\n return %r : $T",
            (2, 1),
            [np.roll(NEW, 2)],
        ),
        (
            "",
            "%other = tensor.extract_slice %u[2] [2] [1] : $T to $H\n"
            "%r = tensor.concat dim(0) %new, %other : ($H, $H) -> $T\n return %r : $T",
            (2, 1),
            [put(NEW, 2, U[2:])],
        ),
        (
            "",
            f"{JOIN}\n %w = tensor.insert %k7 into %r[%c3] : $T\n return %w, %high : $T, $H",
            (1, 1),
            [put(NEW, 3, 7), T[2:]],
        ),
        (
            "",
            f"{JOIN}\n %w = tensor.insert %k7 into %new[%c1] : $H\n return %r, %w : $T, $H",
            (1, 1),
            [NEW, [9, 7]],
        ),
    ],
)
def test_halves_are_joined_where_they_lie(mark, rest, cost, results):
    source = program(f"%t: $T {mark}, %u: $T", f"{CUT}\n {rest}")
    check(source, cost, ([T, U], results), modes=[FREED])


def test_a_caller_knows_that_the_result_is_its_argument():
    halves = CUT.replace("%new = tensor.insert %k9 into %low[%c0] : $H", "")
    callee = program("%t: $T", f"{halves}\n {JOIN.replace('%new', '%low')}\n return %r : $T", "g")
    body = """%r = func.call @g(%t) : ($T) -> $T
      %w = tensor.insert %k9 into %r[%c0] : $T
      return %w, %t : $T, $T"""
    check(callee + program("%t: $T", body), (1, 1), ([T], [NEW, T]), modes=[FREED])


def test_a_loop_keeps_a_joint_cache_with_rows_of_a_lower_rank():
    body = """%r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %m) -> $M {
        %k = tensor.extract_slice %a[0, 0] [1, 2] [1, 1] : $M to $H
        %v = tensor.extract_slice %a[1, 0] [1, 2] [1, 1] : $M to tensor<1x2xi32>
        %new = tensor.insert %k9 into %k[%i] : $H
        %row = tensor.expand_shape %new [[0, 1]] output_shape [1, 2] : $H into tensor<1x2xi32>
        %next = tensor.concat dim(0) %row, %v : (tensor<1x2xi32>, tensor<1x2xi32>) -> $M
        scf.yield %next : $M
      }
      return %r : $M"""
    calls = [([[[1, 2], [3, 4]], n], [[put([1, 2], 0, [9] * n), [3, 4]]]) for n in (1, 2)]
    check(program("%m: $M, %n: index", body), (0, 0), *calls, modes=[FREED])


PREFIX_USES = {
    "a view": "%x = tensor.cast %two : $T to $D",
    "a join": "%x = arith.select %p, %two, %t : $T",
    "a call": "%x = func.call @same(%two) : ($T) -> $T",
    "an unknown op": '"a.b"(%two) : ($T) -> ()',
    "a memref": "%x = bufferization.to_buffer %two read_only : $T to memref<4xi32>",
    "a read": "%x = tensor.extract %two[%c0] : $T",
}


@pytest.mark.parametrize("use", PREFIX_USES)
def test_an_earlier_concat_serves_as_a_part_only_if_it_has_no_other_name(use):
    body = f"""%two = tensor.concat dim(0) %h, %h : ($H, $H) -> $T
      {PREFIX_USES[use]}
      %r = tensor.concat dim(0) %h, %h, %t : ($H, $H, $T) -> $L
      return %r : $L"""
    source = program("%x: $T", "return %x : $T", "same") + program("%h: $H, %t: $T, %p: i1", body)
    taken = {value for _, value in Compiled(source, allow_unknown_ops=True).rows("use_substituted")}
    assert taken == ({"%two"} if use == "a read" else set())
