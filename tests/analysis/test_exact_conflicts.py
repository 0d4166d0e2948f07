"""Near twins: a write moves if it would destroy what is read, and stays if it only comes close."""

import pytest
from support.core import IDENTITY, Compiled, function

pytestmark = pytest.mark.mlir
T, U = [1, 2, 3, 4], [5, 6, 7, 8]
ARGUMENTS = "%t: $T, %u: $T, %p: i1"


def _check(body: str, moved: set[str], *results: object) -> Compiled:
    result = Compiled(function(ARGUMENTS, body))
    assert result.rows("out_of_place") == moved
    result.gives(([T, U, 1], results), modes=[{}])
    return result


@pytest.mark.parametrize(
    ("index", "moved", "value"),
    [("i", set(), [2, 4, 6, 8]), ("3 - i", {"%t in %r as operand 1"}, [5, 5, 5, 5])],
)
def test_an_op_overwrites_its_input_only_in_the_order_that_it_reads_it(index, moved, value):
    body = f"""%r = linalg.generic {{iterator_types = ["parallel"],
        indexing_maps = [affine_map<(i) -> ({index})>, affine_map<(i) -> (i)>]}}
        ins(%t : $T) outs(%t : $T) {{
      ^bb0(%a: i32, %b: i32):
        %sum = arith.addi %a, %b : i32
        linalg.yield %sum : i32
      }} -> $T
      return %r : $T"""
    _check(body, moved, value)


@pytest.mark.parametrize(("start", "moved"), [(2, set()), (1, {"%s in %w"})])
def test_a_write_through_a_join_moves_only_if_it_meets_the_part_that_is_read(start, moved):
    body = f"""%low = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %mine = tensor.extract_slice %t[{start}] [2] [1] : $T to $H
      %other = tensor.extract_slice %u[0] [2] [1] : $T to $H
      %s = arith.select %p, %mine, %other : $H
      %w = linalg.fill ins(%k9 : i32) outs(%s : $H) -> $H
      return %w, %low : $H, $H"""
    _check(body, moved, [9, 9], [1, 2])


@pytest.mark.parametrize("start", [0, 2])
def test_a_window_of_a_reshaped_tensor_is_taken_to_meet_any_window_of_the_tensor(start):
    body = f"""%m = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : $T into $M
      %row = tensor.extract_slice %m[1, 0] [1, 2] [1, 1] : $M to $H
      %s = tensor.extract_slice %t[{start}] [2] [1] : $T to $H
      %w = linalg.fill ins(%k9 : i32) outs(%s : $H) -> $H
      return %w, %row : $H, $H"""
    _check(body, {"%s in %w"}, [9, 9], [3, 4])


@pytest.mark.parametrize(
    ("then", "otherwise", "moved"),
    [
        ("%k0", "%x", set()),
        ("%x", "%k0", {"%t in %w"}),
    ],
)
def test_a_read_in_the_other_arm_does_not_hold_up_a_write(then, otherwise, moved):
    read = "%x = tensor.extract %t[%c0] : $T"
    body = f"""%r:2 = scf.if %p -> ($T, i32) {{
        %w = tensor.insert %k9 into %t[%c0] : $T
        {read * (then == "%x")}
        scf.yield %w, {then} : $T, i32
      }} else {{
        {read * (otherwise == "%x")}
        scf.yield %u, {otherwise} : $T, i32
      }}
      return %r#0, %r#1 : $T, i32"""
    _check(body, moved, [9, 2, 3, 4], int(then == "%x"))


@pytest.mark.parametrize(("offset", "value"), [("%n", 18), ("%i", 27)])
def test_a_window_that_a_loop_computes_is_taken_to_move_in_the_next_iteration(offset, value):
    body = f"""%n = arith.select %p, %c0, %c1 : index
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %k0) -> i32 {{
        %next = affine.apply affine_map<(i) -> (i + 1)>({offset})
        %lo = tensor.extract_slice %t[{offset}] [1] [1] : $T to tensor<1xi32>
        %hi = tensor.extract_slice %t[%next] [1] [1] : $T to tensor<1xi32>
        %w = linalg.fill ins(%k9 : i32) outs(%hi : tensor<1xi32>) -> tensor<1xi32>
        %x = tensor.extract %lo[%c0] : tensor<1xi32>
        %y = tensor.extract %w[%c0] : tensor<1xi32>
        %z = arith.muli %x, %y : i32
        %new = arith.addi %sum, %z : i32
        scf.yield %new : i32
      }}
      return %r : i32"""
    _check(body, {"%hi in %w"}, value)


def test_a_value_of_a_cycle_s_own_block_is_new_in_each_turn():
    body = """cf.br ^turn(%k0 : i32)
    ^turn(%n: i32):
      %v = tensor.splat %n : $T
      %x = tensor.extract %v[%c0] : $T
      %w = tensor.insert %k9 into %v[%c0] : $T
      %next = arith.addi %x, %k1 : i32
      %more = arith.cmpi slt, %next, %k3 : i32
      cf.cond_br %more, ^turn(%next : i32), ^end
    ^end:
      return %w : $T"""
    _check(body, set(), [9, 2, 2, 2])


def test_a_thread_writes_what_it_has_made_in_place():
    body = """%r = scf.forall (%i) in (4) shared_outs(%o = %t) -> $T {
        %x = tensor.extract %u[%i] : $T
        %own = tensor.from_elements %x, %k1 : $H
        %w = tensor.insert %k9 into %own[%c1] : $H
        %s = tensor.extract_slice %w[0] [1] [1] : $H to tensor<1xi32>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xi32> into $T
        }
      }
      return %r : $T"""
    _check(body, set(), U)


def test_a_join_that_is_in_the_way_of_a_materialization_is_copied_in_its_place():
    body = """%j = arith.select %p, %t, %u : $T
      %v = tensor.splat %k9 : $T
      %r = bufferization.materialize_in_destination %v in %t : ($T, $T) -> $T
      return %r, %j : $T, $T"""
    result = _check(body, {"%t in %j"}, [9, 9, 9, 9], T)
    assert "%t in %r" in result.rows("claim_granted")


def test_a_slice_is_not_copied_for_a_write_that_moves_anyway():
    body = """%j = arith.select %p, %t, %u : $T
      %s = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %w = tensor.insert %k9 into %t[%c0] : $T
      return %w, %s, %j : $T, $H, $T"""
    _check(body, {"%t in %w"}, [9, 2, 3, 4], [1, 2], T)


def test_a_result_lies_only_in_the_argument_of_its_own_call():
    callee = function(
        "%x: $T {jax.buffer_donor = true}",
        """%e = tensor.empty() : $T
        %a = linalg.add ins(%x, %x : $T, $T) outs(%e : $T) -> $T
        return %a : $T""",
        "twice",
    )
    body = """%a = func.call @twice(%t) : ($T) -> $T
      %b = func.call @twice(%u) : ($T) -> $T
      %w = tensor.insert %k9 into %b[%c0] : $T
      return %a, %w : $T, $T"""
    result = Compiled(callee + function(ARGUMENTS, body))
    assert result.rows("out_of_place") == set()
    result.gives(([T, U, 1], [[2, 4, 6, 8], [9, 12, 14, 16]]), modes=[{}])


L = list(range(1, 9))
_INNER = "%s = tensor.extract_slice %outer"
APART = {
    "odd from even": ("%s = tensor.extract_slice %t[0] [2] [2] : $L to $H", "[1] [2] [2]", [1, 3]),
    "backwards": ("%s = tensor.extract_slice %t[1] [2] [-1] : $L to $H", "[2] [2] [1]", [2, 1]),
    "a dynamic slice's slice": (
        f"%outer = tensor.extract_slice %t[%i] [4] [1] : $L to $T\n{_INNER}[2] [2] [1] : $T to $H",
        "[%i] [2] [1]",
        [4, 5],
    ),
    "a slice's dynamic slice": (
        f"%outer = tensor.extract_slice %t[2] [4] [1] : $L to $T\n{_INNER}[%i] [2] [1] : $T to $H",
        "[%i] [2] [1]",
        [4, 5],
    ),
    "a reshaped slice's slice": (
        f"""%flat = tensor.extract_slice %t[4] [4] [1] : $L to $T
          %outer = tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : $T into $M
          {_INNER}[%i, 0] [1, 2] [1, 1] : $M to $H""",
        "[0] [2] [1]",
        [7, 8],
    ),
}


@pytest.mark.parametrize(("cut", "window", "elements"), APART.values(), ids=APART)
def test_a_write_stays_if_it_misses_the_slice_that_is_read(cut, window, elements):
    body = f"""{cut}
      %new = tensor.insert_slice %h into %t{window} : $H into $L
      %x = tensor.extract %new[%c7] : $L
      return %s, %x : $H, i32"""
    result = Compiled(function("%t: $L, %h: $H, %i: index", body))
    assert result.rows("out_of_place") == set()
    result.gives(([L, [10, 20], 1], [elements, 8]), modes=[{}])


def test_windows_are_not_compared_across_a_reshape_that_a_cast_follows():
    body = """%flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x4xi32> into $L
      %tall = tensor.expand_shape %flat [[0, 1]] output_shape [4, 2] : $L into tensor<4x2xi32>
      %any = tensor.cast %tall : tensor<4x2xi32> to tensor<?x2xi32>
      %s = tensor.extract_slice %any[1, 0] [1, 2] [1, 1] : tensor<?x2xi32> to $H
      %new = tensor.insert_slice %u into %t[0, 0] [1, 4] [1, 1] : $T into tensor<2x4xi32>
      return %s, %new : $H, tensor<2x4xi32>"""
    result = Compiled(function("%t: tensor<2x4xi32>, %u: $T", body))
    result.gives(([[T, U], U], [[3, 4], [U, U]]), modes=[{}, IDENTITY])


def test_a_join_has_contents_if_any_input_of_an_earlier_join_has():
    body = """%e = tensor.empty() : $T
      %first = arith.select %p, %t, %e : $T
      %second = arith.select %p, %first, %e : $T
      %new = tensor.insert %k9 into %second[%c0] : $T
      return %new, %t : $T, $T"""
    Compiled(function(ARGUMENTS, body)).gives(([T, U, 1], [[9, 2, 3, 4], T]))


def test_a_slice_of_an_empty_tensor_is_not_overwritten_with_the_whole():
    body = """%e = tensor.empty() : $T
      %s = tensor.extract_slice %e[0] [2] [1] : $T to $H
      %a = linalg.fill ins(%k1 : i32) outs(%s : $H) -> $H
      %b = linalg.fill ins(%k2 : i32) outs(%e : $T) -> $T
      return %a, %b : $H, $T"""
    Compiled(function("", body)).gives(([], [[1, 1], [2, 2, 2, 2]]))


def test_a_copy_of_a_slice_does_not_serve_another_read_of_its_window():
    body = """%s = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %new = tensor.insert %k9 into %t[%c0] : $T
      %v = vector.transfer_read %t[%c0], %k0 {in_bounds = [true]} : $T, vector<2xi32>
      %x = vector.extract %v[0] : i32 from vector<2xi32>
      return %new, %s, %x : $T, $H, i32"""
    Compiled(function("%t: $T", body)).gives(([T], [[9, 2, 3, 4], [1, 2], 1]))


def test_a_slice_that_one_write_misses_is_kept_from_the_next():
    body = """%low = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %high = tensor.extract_slice %t[2] [2] [1] : $T to $H
      %a = tensor.insert_slice %h into %t[0] [2] [1] : $H into $T
      %b = tensor.insert %k9 into %a[%c3] : $T
      return %b, %low, %high : $T, $H, $H"""
    result = Compiled(function("%t: $T, %h: $H", body))
    result.gives(([T, [5, 6]], [[5, 6, 3, 9], [1, 2], [3, 4]]))


@pytest.mark.parametrize(("joins", "reason"), [(60, "conflict"), (70, "read-only")])
def test_a_long_chain_of_live_joins_is_taken_for_read_only(joins, reason):
    lines = ["%j0 = tensor.insert %k9 into %t[%c0] : $T"]
    lines += [f"%j{n + 1} = arith.select %p, %j{n}, %j{n} : $T" for n in range(joins)]
    lines += [f"%new = tensor.insert %k1 into %j{joins}[%c0] : $T"]
    lines += [f"%x{n} = tensor.extract %j{n}[%c0] : $T" for n in range(joins)]
    result = Compiled(function(ARGUMENTS, "\n".join([*lines, "return %new, %x0 : $T, i32"])))
    assert result.rows("copy_reason") == {(f"%j{joins} in %new", reason)}
    result.gives(([T, U, 1], [T, 9]), modes=[{"verify": False}])
