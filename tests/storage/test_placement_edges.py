"""Results that are built in their final place by a longer way round, and tiles that live on."""

import pytest
from support.core import EVERY_MODE, Compiled, cost_of, function

pytestmark = pytest.mark.mlir

DOUBLED = """
  %e = tensor.empty() : $H
  %a = linalg.add ins(%h, %h : $H, $H) outs(%e : $H) -> $H"""


@pytest.mark.parametrize(("op", "cost", "at"), [("muli", (0, 0), 2), ("divui", (1, 1), 0)])
def test_a_late_offset_is_computed_early_unless_that_could_trap(op, cost, at):
    body = f"""{DOUBLED}
      %j = arith.{op} %i, %c2 : index
      %r = tensor.insert_slice %a into %t[%j] [2] [1] : $H into $T
      return %r : $T"""
    result = Compiled(function("%t: $T, %h: $H, %i: index", body))
    assert result.cost == cost
    expected = [1, 2, 3, 4]
    expected[at : at + 2] = [10, 12]
    result.gives((([1, 2, 3, 4], [5, 6], 1), [expected]))


def test_a_part_is_built_in_place_through_a_new_unit_dimension():
    body = f"""{DOUBLED}
      %b = linalg.mul ins(%h, %h : $H, $H) outs(%e : $H) -> $H
      %x = tensor.expand_shape %a [[0, 1]] output_shape [2, 1] : $H into tensor<2x1xi32>
      %y = tensor.expand_shape %b [[0, 1]] output_shape [2, 1] : $H into tensor<2x1xi32>
      %r = tensor.concat dim(1) %x, %y : (tensor<2x1xi32>, tensor<2x1xi32>) -> $M
      return %r : $M"""
    result = Compiled(function("%h: $H", body))
    assert result.cost == (0, 1)
    result.gives((([5, 6],), [[[10, 25], [12, 36]]]))


@pytest.mark.parametrize(
    ("flag", "peek", "cost"),
    [("restrict", False, (0, 0)), ("", False, (1, 1)), ("restrict", True, (1, 1))],
)
def test_a_result_is_built_in_a_memref_argument_that_nothing_else_touches(flag, peek, cost):
    source = f"""
    func.func @fill(%h: $H, %m: memref<2xi32>, %i: index, %k: i32) -> i32 {{ {DOUBLED}
      %old = {"memref.load %m[%i] : memref<2xi32>" if peek else "arith.addi %k, %k : i32"}
      bufferization.materialize_in_destination %a in {flag} writable %m : ($H, memref<2xi32>) -> ()
      return %old : i32
    }}"""
    body = """
      %m = memref.alloca() : memref<2xi32>
      memref.store %k8, %m[%c1] : memref<2xi32>
      %old = func.call @fill(%h, %m, %c1, %k4) : ($H, memref<2xi32>, index, i32) -> i32
      %new = memref.load %m[%c1] : memref<2xi32>
      return %old, %new : i32, i32"""
    result = Compiled(source + function("%h: $H", body))
    assert cost_of(result.body("fill")) == cost
    result.gives((([5, 6],), [8, 12]))


def test_a_source_that_reaches_its_pad_through_a_select_is_kept():
    body = f"""{DOUBLED}
      %same = arith.select %p, %a, %a : $H
      %r = tensor.pad %same low[1] high[1] {{
      ^bb0(%i: index):
        tensor.yield %k9 : i32
      }} : $H to $T
      return %r : $T"""
    result = Compiled(function("%h: $H, %p: i1", body))
    assert result.cost == (0, 1)
    result.gives((([5, 6], 1), [[9, 10, 12, 9]]))


@pytest.mark.parametrize(("overwritten", "copies"), [(False, 0), (True, 1)])
def test_a_tile_is_read_after_it_has_been_put_back(overwritten, copies):
    body = """
      %s = tensor.extract_slice %t[%i] [2] [1] : $T to $H
      %u = linalg.add ins(%s, %s : $H, $H) outs(%s : $H) -> $H
      %r = tensor.insert_slice %u into %t[%i] [2] [1] : $H into $T
      %w = tensor.insert %k7 into %r[%c1] : $T
      %x = tensor.extract %u[%c0] : $H
      return %w, %x : $T, i32"""
    if not overwritten:
        body = body.replace("%w = tensor.insert %k7 into %r[%c1] : $T", "").replace("%w", "%r")
    result = Compiled(function("%t: $T, %i: index", body))
    assert result.cost[0] == copies
    values = [1, 7 if overwritten else 4, 6, 4]
    result.gives((([1, 2, 3, 4], 1), [values, 4]), modes=EVERY_MODE)


def test_one_thread_does_not_write_its_init_behind_the_shared_output():
    body = """
      %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> $T {
        %s = tensor.extract_slice %t[2] [2] [1] : $T to $H
        %u = linalg.fill ins(%k9 : i32) outs(%s : $H) -> $H
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %u into %o[0] [2] [1] : $H into $T
        }
      }
      return %r : $T"""
    result = Compiled(function("%t: $T", body))
    result.gives((([1, 2, 3, 4],), [[9, 9, 3, 4]]), modes=EVERY_MODE)


def test_two_results_of_a_loop_that_are_one_buffer_are_read_in_step():
    body = """
      %a, %b = scf.for %i = %c0 to %n step %c1 iter_args(%x = %t, %y = %t) -> ($T, $T) {
        scf.yield %x, %y : $T, $T
      }
      %r = linalg.add ins(%a, %a : $T, $T) outs(%b : $T) -> $T
      return %r : $T"""
    result = Compiled(function("%t: $T, %n: index", body))
    assert result.cost == (0, 0)
    result.gives((([1, 2, 3, 4], 2), [[2, 4, 6, 8]]))


def test_a_nested_tile_is_updated_by_an_op_whose_body_reads_a_tensor():
    body = """
      %band = tensor.extract_slice %l[%i] [4] [1] : $L to $T
      %tile = tensor.extract_slice %band[%i] [2] [1] : $T to $H
      %u = linalg.map ins(%tile : $H) outs(%tile : $H) (%x: i32, %unused: i32) {
        %y = tensor.extract %h[%c0] : $H
        linalg.yield %y : i32
      }
      %v = tensor.insert_slice %u into %band[%i] [2] [1] : $H into $T
      %r = tensor.insert_slice %v into %l[%i] [4] [1] : $T into $L
      return %r : $L"""
    result = Compiled(function("%l: $L, %h: $H, %i: index", body))
    assert result.cost == (0, 0)
    result.gives((([*range(8)], [9, 9], 1), [[0, 1, 9, 9, 4, 5, 6, 7]]))


def test_a_gather_and_a_scatter_on_every_other_element():
    body = """
      %s = tensor.extract_slice %l[0] [4] [2] : $L to $T
      %at = arith.constant dense<[3, 1]> : vector<2xi32>
      %on = arith.constant dense<[true, false]> : vector<2xi1>
      %else = arith.constant dense<50> : vector<2xi32>
      %v = vector.gather %s[%c0][%at], %on, %else
        : $T, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
      %to = arith.constant dense<[0, 2]> : vector<2xi32>
      %all = arith.constant dense<true> : vector<2xi1>
      %r = vector.scatter %s[%c0][%to], %all, %v
        : $T, vector<2xi32>, vector<2xi1>, vector<2xi32> -> $T
      return %r : $T"""
    result = Compiled(function("%l: $L", body))
    assert result.cost == (0, 0)
    result.gives((([*range(8)],), [[6, 2, 50, 6]]))


FAILING_CASTS = {
    "another size": "%d = tensor.cast %a : $T to $D\n%c = tensor.cast %d : $D to $H",
    "another rank": """
      %m = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : $T into $M
      %d = tensor.cast %m : $M to $U
      %c = tensor.cast %d : $U to $H""",
    "before a reshape": """
      %x = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : $T into $M
      %d = tensor.cast %x : $M to tensor<?x2xi32>
      %m = tensor.cast %d : tensor<?x2xi32> to tensor<1x2xi32>
      %c = tensor.collapse_shape %m [[0, 1]] : tensor<1x2xi32> into $H""",
}
WISHES = {
    "move": "%w = tensor.insert_slice %c into %t[0] [2] [1] : $H into $T",
    "embed": "%w = tensor.concat dim(0) %c, %c : ($H, $H) -> $T",
    "overwrite": """
      %f = tensor.empty() : $H
      %b = linalg.add ins(%c, %c : $H, $H) outs(%f : $H) -> $H
      %w = tensor.insert_slice %b into %t[0] [2] [1] : $H into $T""",
    "yield": """
      %h = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %l = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %h) -> $H {
        VALUE
        scf.yield %c : $H
      }
      %w = tensor.insert_slice %l into %t[0] [2] [1] : $H into $T""",
}


@pytest.mark.parametrize("wish", WISHES)
@pytest.mark.parametrize("casts", FAILING_CASTS)
def test_casts_that_must_fail_may_stand_in_an_arm_that_is_not_taken(casts, wish):
    value = f"""
      %e = tensor.empty() : $T
      %a = linalg.add ins(%u, %u : $T, $T) outs(%e : $T) -> $T
      {FAILING_CASTS[casts]}"""
    arm = WISHES[wish].replace("VALUE", value) if wish == "yield" else f"{value}\n{WISHES[wish]}"
    body = f"""
      %r = scf.if %p -> $T {{ {arm}
        scf.yield %w : $T
      }} else {{
        scf.yield %u : $T
      }}
      return %r : $T"""
    result = Compiled(function("%t: $T, %u: $T, %p: i1", body), verify=False)
    if casts == "another rank":  # MLIR folds those two casts into one that it then refuses.
        assert "tensor<" not in result.body()
    else:
        result.gives((([1, 2, 3, 4], [5, 6, 7, 8], 0), [[5, 6, 7, 8]]))
