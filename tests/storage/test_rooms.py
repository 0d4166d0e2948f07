"""Wishes compose: a guest passes its room on to its own guests."""

import numpy as np
import pytest
from storage_support import OUT, H, M, T, check, donated, program, put
from support.core import Compiled, run

pytestmark = pytest.mark.mlir
INSERT = "%r = tensor.insert_slice %v into %t[1] [2] [1] : $H into $T"


@pytest.mark.parametrize(
    ("between", "cost", "value"),
    [("%h[%c1] : $H", (0, 0), H[1]), ("%t[%c1] : $T", (0, 1), T[1])],
)
def test_a_chain_of_overwrites_lies_in_a_window_from_when_that_is_free(between, cost, value):
    body = f"""%a = add %h, %h : $H
      %x = tensor.extract {between}
      %v = mul %a, %h : $H
      {INSERT}
      return %r, %x : $T, i32"""
    check(program("%t: $T, %h: $H", body), cost, ([T, H], [put(T, 1, 2 * H * H), value]))


@pytest.mark.parametrize(
    ("between", "cost", "value"),
    [("%h[%c1] : $H", (0, 0), H[1]), ("%t[%c1] : $T", (1, 1), T[1])],
)
def test_a_concat_lies_in_a_donated_argument_with_its_parts(between, cost, value):
    body = f"""%a = add %h, %h : $H
      %x = tensor.extract {between}
      %b = mul %h, %h : $H
      %r = tensor.concat dim(0) %a, %b : ($H, $H) -> $T
      return %r, %x : $T, i32"""
    source = program(f"%t: $T {donated(0)}, %h: $H", body)
    check(source, cost, ([T, H], [[*(H + H), *(H * H)], value]), modes=[OUT])


@pytest.mark.parametrize(
    ("otherwise", "cost", "value"),
    [
        ("%b = mul %h, %h : $H", (0, 0), H * H),
        ("%b = tensor.cast %h : $H to $H", (1, 1), H),
        ("%s = tensor.extract_slice %t[0] [2] [1] : $T to $H\n %b = flip %s : $H", (1, 1), [2, 1]),
    ],
)
def test_both_arms_of_a_branch_are_built_in_a_window(otherwise, cost, value):
    body = f"""%v = scf.if %p -> $H {{
        %a = add %h, %h : $H
        scf.yield %a : $H
      }} else {{
        {otherwise}
        scf.yield %b : $H
      }}
      {INSERT}
      return %r : $T"""
    calls = [([T, H, 1], [put(T, 1, H + H)]), ([T, H, 0], [put(T, 1, value)])]
    check(program("%t: $T, %h: $H, %p: i1", body), cost, *calls)


@pytest.mark.parametrize(("yields", "cost"), [("%a, %b", (0, 2)), ("%a, %a", (0, 5))])
def test_two_results_of_a_branch_stay_apart(yields, cost):
    body = f"""%r:2 = scf.if %p -> ($H, $H) {{
        %a = add %h, %h : $H
        %b = mul %h, %h : $H
        scf.yield {yields} : $H, $H
      }} else {{
        %a = add %h, %h : $H
        %b = mul %h, %h : $H
        scf.yield %b, %a : $H, $H
      }}
      %w = add %r#0, %h : $H
      return %w, %r#1 : $H, $H"""
    second = H * H if "%b" in yields else H + H
    calls = [([H, 1], [3 * H, second]), ([H, 0], [H * H + H, H + H])]
    check(program("%h: $H, %p: i1", body), cost, *calls)


def test_a_part_that_is_read_late_stays_out_of_an_outer_concat_that_changes():
    body = """%a = add %h, %h : $H
      %b = mul %h, %h : $H
      %c = tensor.concat dim(0) %a, %b : ($H, $H) -> $T
      %d = tensor.concat dim(0) %c, %t : ($T, $T) -> $L
      %r = tensor.insert %k9 into %d[%c0] : $L
      %x = tensor.extract %a[%c0] : $H
      return %r, %x : $L, i32"""
    check(program("%t: $T, %h: $H", body), (2, 2), ([T, H], [[9, 40, *(H * H), *T], 20]))


@pytest.mark.parametrize(
    ("update", "cost", "first"),
    [("tensor.cast %c : $T to $T", (0, 1), 20), ("tensor.insert %k9 into %c[%c0] : $T", (2, 2), 9)],
)
def test_a_concat_is_the_prefix_of_a_longer_one_unless_it_changes(update, cost, first):
    body = f"""%a = add %h, %h : $H
      %b = mul %h, %h : $H
      %c = tensor.concat dim(0) %a, %b : ($H, $H) -> $T
      {f"%w = {update}" * (first == 9)}
      %s = flip {"%w" if first == 9 else "%c"} : $T
      %r = tensor.concat dim(0) %a, %b, %s : ($H, $H, $T) -> $L
      return %r : $L"""
    check(program("%h: $H", body), cost, ([H], [[20, 40, 100, 400, 400, 100, 40, first]]))


def test_a_concat_of_the_same_parts_in_another_order_is_no_prefix():
    body = """%a = add %h, %h : $H
      %b = mul %h, %h : $H
      %c = tensor.concat dim(0) %b, %a : ($H, $H) -> $T
      %s = add %c, %c : $T
      %r = tensor.concat dim(0) %a, %b, %s : ($H, $H, $T) -> $L
      return %r : $L"""
    check(program("%h: $H", body), (2, 1), ([H], [[20, 40, 100, 400, 200, 800, 40, 80]]))


@pytest.mark.parametrize(
    "choice",
    [
        "scf.execute_region -> $H { scf.yield %tile : $H }",
        "scf.if %p -> $H { scf.yield %tile : $H } else { scf.yield %h : $H }",
    ],
)
def test_an_arm_that_is_out_of_place_is_copied_into_the_buffer_of_its_branch(choice):
    body = f"""
      %p = arith.constant true
      %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %t) -> $T {{
        %tile = tensor.extract_slice %o[%i] [2] [1] : $T to $H
        %last = scf.for %j = %c0 to %c3 step %c1 iter_args(%a = %h) -> $H {{
          %chosen = {choice}
          scf.yield %chosen : $H
        }}
        %at = arith.subi %c2, %i : index
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %last into %o[%at] [2] [1] : $H into $T
        }}
      }}
      return %r : $T"""
    Compiled(program("%t: $T, %h: $H", body)).gives(([T, H], [[3, 4, 1, 2]]))


LATE = "%at = arith.divui %i, %c2 : index"
LATE_PLACES = {
    "the offset of a slice on the way": (
        f"""{LATE}
          %s = tensor.extract_slice %t[%at] [3] [1] : $T to tensor<3xi32>
          %r = tensor.insert_slice %v into %s[0] [2] [1] : $H into tensor<3xi32>
          return %r : tensor<3xi32>""",
        [20, 40, 4],
    ),
    "an offset in a pad": (
        f"""{LATE}
          %rest = arith.subi %c2, %at : index
          %r = tensor.pad %v low[%at] high[%rest] {{
            ^bb0(%j: index): tensor.yield %k0 : i32
          }} : $H to $T
          return %r : $T""",
        [0, 20, 40, 0],
    ),
    "the size of the host": (
        f"""{LATE}
          %n = arith.addi %at, %c2 : index
          %e = tensor.empty(%n) : $D
          %z = linalg.fill ins(%k7 : i32) outs(%e : $D) -> $D
          %r = tensor.insert_slice %v into %z[0] [2] [1] : $H into $D
          return %r : $D""",
        [20, 40, 7],
    ),
}


@pytest.mark.parametrize(("rest", "expected"), LATE_PLACES.values(), ids=LATE_PLACES)
def test_a_place_that_is_known_only_later_is_no_room(rest, expected):
    source = program("%t: $T, %h: $H, %i: index", f"%v = add %h, %h : $H\n{rest}")
    (result,) = run(source, [([T, H, 2], [expected])], [{}])
    assert [why for _, why, _ in result.rows("blocked") if why != "existing"] == ["late"]


SQUARED = "%v = add %m, %m : $M"
FLATTENED = "%flat = tensor.collapse_shape {} [[0, 1]] : $M into $T"
PEEK = "%x = tensor.extract %flat[%c3] : $T"
NEEDS_DENSE = {
    "itself": f"{SQUARED}\n{FLATTENED.format('%v')}\n{PEEK}",
    "in a loop": f"""%first = add %m, %m : $M
      %v, %x = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %first, %y = %k0) -> ($M, i32) {{
        {FLATTENED.format("%a")}
        %z = tensor.extract %flat[%c3] : $T
        scf.yield %a, %z : $M, i32
      }}""",
    "in an arm": f"""%v, %x = scf.if %p -> ($M, i32) {{
        %a = add %m, %m : $M
        {FLATTENED.format("%a")}
        %z = tensor.extract %flat[%c3] : $T
        scf.yield %a, %z : $M, i32
      }} else {{
        %b = mul %m, %m : $M
        scf.yield %b, %k0 : $M, i32
      }}""",
}


@pytest.mark.parametrize("value", NEEDS_DENSE.values(), ids=NEEDS_DENSE)
def test_a_value_that_is_flattened_is_not_built_in_a_window_with_gaps(value):
    body = f"""{value}
      %r = tensor.concat dim(1) %v, %m : ($M, $M) -> tensor<2x4xi32>
      return %r, %x : tensor<2x4xi32>, i32"""
    (result,) = run(program("%m: $M, %p: i1", body), [([M, 1], [np.hstack([2 * M, M]), 10])], [{}])
    assert "layout" in {why for _, why, _ in result.rows("blocked")}
    assert "layout" not in {cost.cause for cost in result.rewritten.costs}


def test_a_value_that_is_reshaped_at_run_time_is_not_built_at_an_offset():
    body = """%v = add %t, %t : $T
      %shape = arith.constant dense<2> : tensor<2xindex>
      %m = tensor.reshape %v(%shape) : ($T, tensor<2xindex>) -> $M
      %x = tensor.extract %m[%c1, %c1] : $M
      %r = tensor.concat dim(0) %t, %v : ($T, $T) -> $L
      return %r, %x : $L, i32"""
    result = check(program("%t: $T", body), (2, 2), ([T], [[*T, *(2 * T)], 8]))
    assert "layout" not in {cost.cause for cost in result.rewritten.costs}


@pytest.mark.parametrize(("goal", "cost"), [("speed", (1, 1)), ("memory", (0, 0))])
def test_a_product_gets_a_window_without_a_unit_stride_only_to_save_memory(goal, cost):
    body = """%z = fill %k0 : $M
      %v = linalg.matmul ins(%m, %m : $M, $M) outs(%z : $M) -> $M
      %r = tensor.insert_slice %v into %w[0, 0] [2, 2] [1, 2] : $M into tensor<2x4xi32>
      return %r : tensor<2x4xi32>"""
    expected = np.zeros((2, 4), int)
    expected[:, ::2] = M @ M
    source = program("%m: $M, %w: tensor<2x4xi32>", body)
    check(source, cost, ([M, 0 * expected], [expected]), optimize_for=goal)
