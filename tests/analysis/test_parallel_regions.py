"""No two threads write the same memory. Execution is sequential, so this reads the output."""

import re

import pytest
from support.core import ORDERS, Compiled, function

MODES = {
    "default": {},
    "planned": {"plan_memory": True},
    **{order: {"analysis_heuristic": order} for order in ORDERS},
    "fuzzer": {"analysis_fuzzer_seed": 5},
    "copy-before-write": {"copy_before_write": True},
}
LOOPS = {
    "forall": "scf.forall (%i) in (4) {{ {} }}",
    "parallel": "scf.parallel (%i) = (%c0) to (%c4) step (%c1) {{ {} }}",
    "loop in forall": "scf.forall (%i) in (4) {{ scf.for %j = %c0 to %c2 step %c1 {{ {} }} }}",
    "forall in loop": "scf.for %j = %c0 to %c2 step %c1 {{ scf.forall (%i) in (4) {{ {} }} }}",
}
SEQUENTIAL = "scf.for %i = %c0 to %c4 step %c1 {{ {} }}"
FILL = """
  %x = arith.index_cast %i : index to i32
  %w = linalg.fill ins(%x : i32) outs({} : $T) -> $T
  %y = tensor.extract %w[%i] : $T
  memref.store %y, %out[%i] : memref<4xi32>
"""
every_mode = pytest.mark.parametrize("mode", MODES.values(), ids=MODES)


def _scratch(loop: str, destination: str, **options) -> Compiled:
    body = f"""
      %e = tensor.empty() : $T
      %dead = tensor.splat %k1 : $T
      %early = tensor.extract %dead[%c0] : $T
      %view = tensor.extract_slice %big[0] [4] [1] : $L to $T
      {loop.format(FILL.format(destination))}
      return %early : i32"""
    return Compiled(function("%t: $T, %big: $L, %out: memref<4xi32>", body), **options)


def _fills_own_memory(text: str) -> bool:
    """Say whether each fill in the parallel loop writes memory that is allocated in that loop."""
    loop = re.search(r"(?ms)^( *)[^\n]*scf\.(?:forall|parallel)\b.*?^\1}", text)[0]
    own = set(re.findall(r"(%\w+) = memref\.alloca?\(", loop))
    views = re.findall(r"(%\w+) = memref\.(?:view|subview|cast) (%\w+)", loop)
    for view, source in views:
        own |= {view} if source in own else set()
    (target,) = re.findall(r"linalg\.fill .* outs\((%\w+)", loop)
    return target in own


@every_mode
@pytest.mark.parametrize("destination", ["%t", "%e", "%dead", "%view"])
@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
@pytest.mark.sampled(5)
def test_each_thread_gets_its_own_copy_of_an_outer_tensor(loop, destination, mode):
    result = _scratch(loop, destination, **mode)
    assert f"{destination} in %w" in result.rows("out_of_place")
    assert _fills_own_memory(result.body())


def test_a_sequential_loop_writes_an_outer_tensor_in_place():
    assert _scratch(SEQUENTIAL, "%t").rows("out_of_place") == set()


def test_one_thread_writes_an_outer_tensor_in_place():
    assert _scratch("scf.forall (%i) in (1) {{ {} }}", "%t").rows("out_of_place") == set()


@pytest.mark.parametrize("heuristic", ["default", "bottom-up"])
def test_the_check_of_parallel_regions_can_be_turned_off(heuristic):
    options = {"analysis_heuristic": heuristic, "check_parallel_regions": False}
    result = _scratch(LOOPS["forall"], "%t", **options)
    assert result.rows("out_of_place") == set()
    assert not _fills_own_memory(result.body())


@every_mode
def test_a_callee_does_not_write_an_outer_tensor_for_a_thread(mode):
    callee = function("%a: $T", "%b = tensor.insert %k1 into %a[%c0] : $T\n return %b : $T", "g")
    body = """
      scf.forall (%i) in (4) {
        %w = func.call @g(%t) : ($T) -> $T
        %y = tensor.extract %w[%i] : $T
        memref.store %y, %out[%i] : memref<4xi32>
      }
      return"""
    result = Compiled(callee + function("%t: $T, %out: memref<4xi32>", body), **mode)
    assert result.rows("out_of_place") & {"%t in %w", "%a in %b"}


def _tiles(source: str, **options) -> Compiled:
    body = f"""
      %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %t) -> $T {{
        %other = arith.subi %c2, %i : index
        %s = tensor.extract_slice %o[{source}] [2] [1] : $T to $H
        %w = linalg.add ins(%s, %s : $H, $H) outs(%s : $H) -> $H
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %w into %o[%i] [2] [1] : $H into $T
        }}
      }}
      return %r : $T"""
    return Compiled(function("%t: $T", body), **options)


@pytest.mark.mlir
@pytest.mark.parametrize("heuristic", ["default", *ORDERS])
def test_a_thread_writes_its_own_tile_in_place(heuristic):
    result = _tiles("%i", analysis_heuristic=heuristic)
    assert result.cost == (0, 0)
    result.gives(([[1, 2, 3, 4]], [[2, 4, 6, 8]]))


@pytest.mark.mlir
@every_mode
def test_a_thread_neither_writes_nor_sees_writes_to_the_tile_of_another(mode):
    result = _tiles("%other", **mode)
    assert result.rows("out_of_place") & {"%o in %s", "%s in %w as operand 2"}
    result.gives(([[1, 2, 3, 4]], [[6, 8, 2, 4]]), modes=[{}])


@pytest.mark.mlir
def test_a_parallel_reduction_over_private_tensors():
    body = """
      %r = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init(%k0) -> i32 {
        %w = tensor.insert %k100 into %t[%i] : $T
        %x = tensor.extract %w[%c0] : $T
        scf.reduce(%x : i32) {
        ^bb0(%a: i32, %b: i32):
          %sum = arith.addi %a, %b : i32
          scf.reduce.return %sum : i32
        }
      }
      return %r : i32"""
    result = Compiled(function("%t: $T", body))
    assert result.cost_in_loops == (1, 1)
    result.gives(([[1, 2, 3, 4]], [103]))
