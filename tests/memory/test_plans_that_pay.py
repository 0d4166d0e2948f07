"""Dynamic sizes, loops, branches, threads, callees and results, each run and verified."""

import re

import pytest
from support.core import FREED, Compiled, function
from tensor_programs import CALLEES, CHAIN, scaled, spread, stages, threads

from bufferize.memory.plan import Arena

pytestmark = pytest.mark.mlir


def planned(source: str, *calls) -> tuple[Compiled, tuple[Arena, ...]]:
    compiled = Compiled(source, **FREED)
    compiled.gives(*calls, modes=[FREED])
    return compiled, compiled.job.rewrite().plan.arenas


def test_dynamic_temporaries_share_one_allocation():
    source = function("%t: $D", CHAIN + "return %x : i32")
    compiled, (arena,) = planned(source, ([[1, 2, 3]], [24]), ([list(range(40))], [312]))
    assert compiled.cost == (0, 1)
    assert (arena.bytes, arena.lower_bound, arena.buffers[0].bytes) == (None, None, None)


def test_a_size_that_depends_on_data_still_allocates():
    size = "%e = tensor.extract %t[%c0] : $D\n%n = arith.index_cast %e : i32 to index\n"
    source = function("%t: $D", size + scaled("%a", "%t", "%n") + "return %a : $D")
    _, arenas = planned(source, ([[2, 5, 7]], [[10, 4]]))
    assert arenas == ()


@pytest.mark.parametrize(
    ("size", "taken", "result"),
    [("arith.divsi %c4, %m", 2, 4), ("arith.subi %m, %c1", 3, 4)],
    ids=["a division by zero", "a negative size"],
)
def test_a_size_in_an_arm_that_is_not_taken_does_no_harm(size, taken, result):
    body = f"""%n = tensor.dim %t, %c0 : $D
    {scaled("%a", "%t", "%n", 1)}
    %c = arith.cmpi ne, %m, %c0 : index
    %y = scf.if %c -> i32 {{
      %s = {size} : index
      {scaled("%b", "%t", "%s")}
      %v = tensor.extract %b[%c0] : $D
      scf.yield %v : i32
    }} else {{
      scf.yield %k0 : i32
    }}
    %x = tensor.extract %a[%c0] : $D
    return %x, %y : i32, i32"""
    source = function("%t: $D, %m: index", body)
    compiled, _ = planned(source, ([[1, 2, 3], 0], [3, 0]), ([[1, 2, 3], taken], [3, result]))
    assert compiled.cost == (0, 1)


@pytest.mark.parametrize(
    ("size", "total"),
    [("arith.addi %i, %c1 : index", 12), ("affine.min affine_map<(i) -> (i + 1, 2)>(%i)", 10)],
)
def test_a_size_that_a_counter_bounds_is_planned(size, total):
    body = f"""%n = tensor.dim %t, %c0 : $D
    %x = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %k0) -> i32 {{
      %s = {size}
      {scaled("%a", "%t", "%s")}
      {scaled("%b", "%a", "%s", 1)}
      %last = arith.subi %s, %c1 : index
      %v = tensor.extract %b[%last] : $D
      %next = arith.addi %sum, %v : i32
      scf.yield %next : i32
    }}
    return %x : i32"""
    compiled, _ = planned(function("%t: $D", body), ([[1, 2, 3]], [total]))
    assert (compiled.cost, compiled.cost_in_loops) == ((0, 1), (0, 0))


def test_the_arms_of_a_branch_yield_one_slot():
    body = f"""%r = scf.if %c -> tensor<64xi32> {{
      {spread("%a", "%k1", 64)}
      scf.yield %a : tensor<64xi32>
    }} else {{
      {spread("%b", "%k5", 64)}
      scf.yield %b : tensor<64xi32>
    }}
    %x = tensor.extract %r[%c2] : tensor<64xi32>
    return %x : i32"""
    _, (arena,) = planned(function("%c: i1", body), ([1], [3]), ([0], [7]))
    assert arena.bytes == arena.lower_bound == 256


@pytest.mark.parametrize("loop", ["for", "while"])
def test_buffers_that_live_across_iterations_take_turns(loop):
    step = f"""{scaled("%a", "%prev", "%n")}
      %e = tensor.extract %cur[%c0] : $D
      %new2 = tensor.insert %e into %a[%c1] : $D"""
    header = {
        "for": f"""%r:2 = scf.for %i = %c0 to %m step %c1
          iter_args(%prev = %t, %cur = %t) -> ($D, $D) {{
          {step}
          scf.yield %cur, %new2 : $D, $D }}""",
        "while": f"""%r:3 = scf.while (%p = %t, %q = %t, %j = %c0)
          : ($D, $D, index) -> ($D, $D, index) {{
          %go = arith.cmpi ult, %j, %m : index
          scf.condition(%go) %p, %q, %j : $D, $D, index
        }} do {{
        ^bb0(%prev: $D, %cur: $D, %i: index):
          {step}
          %k = arith.addi %i, %c1 : index
          scf.yield %cur, %new2, %k : $D, $D, index }}""",
    }[loop]
    body = f"""%n = tensor.dim %t, %c0 : $D
    {header}
    %x = tensor.extract %r#0[%c0] : $D
    %y = tensor.extract %r#1[%c1] : $D
    return %x, %y : i32, i32"""

    def expected(steps: int) -> list[int]:
        prev = cur = [1, 2, 3]
        for _ in range(steps):
            prev, cur = cur, [2 * prev[2], cur[0], 2 * prev[0]]
        return [prev[0], cur[1]]

    calls = [([[1, 2, 3], steps], expected(steps)) for steps in (0, 1, 2, 7)]
    compiled, _ = planned(function("%t: $D, %m: index", body), *calls)
    assert (compiled.cost[1], compiled.cost_in_loops[1]) == (1, 0)


def test_a_buffer_that_only_some_iterations_replace_takes_turns_then():
    body = f"""%n = tensor.dim %t, %c0 : $D
    %r = scf.for %i = %c0 to %m step %c1 iter_args(%state = %t) -> $D {{
      %rest = arith.remui %i, %every : index
      %c = arith.cmpi eq, %rest, %c0 : index
      %next = scf.if %c -> $D {{
        {scaled("%a", "%state", "%n")}
        scf.yield %a : $D
      }} else {{
        scf.yield %state : $D
      }}
      scf.yield %next : $D
    }}
    %x = tensor.extract %r[%c0] : $D
    %y = tensor.extract %r[%c2] : $D
    return %x, %y : i32, i32"""
    calls = [
        ([[1, 2, 3], 7, 2], [16, 48]),
        ([[1, 2, 3], 7, 3], [24, 8]),
        ([[1, 2, 3], 2, 1], [4, 12]),
    ]
    compiled, _ = planned(function("%t: $D, %m: index, %every: index", body), *calls)
    assert (compiled.cost[1], compiled.cost_in_loops[1]) == (1, 0)


ALL_THREADS = [3, 1, 4, 2, 5, 3, 6, 4]


@pytest.mark.parametrize(
    ("bounds", "size", "kind", "result"),
    [
        ("(%i) in (4)", 16, "stack", ALL_THREADS),
        ("(%i) in (4)", 2048, "thread", ALL_THREADS),
        ("(%i) in (%n)", 16, "thread", ALL_THREADS),
        ("(%i, %j) = (1, 0) to (%n, 1) step (2, 1)", 16, "thread", [0, 0, 4, 2, 0, 0, 6, 4]),
    ],
)
def test_each_thread_has_scratch_of_its_own(bounds, size, kind, result):
    compiled, arenas = planned(threads(bounds, size), ([4], [result]))
    assert [arena.bytes for arena in arenas if arena.kind == kind] == [8 * size]
    assert compiled.cost_in_loops[1] == 0
    assert ("memref.alloca" in compiled.text) == (kind == "stack")


def test_very_many_threads_get_no_stack_and_no_slots():
    compiled = Compiled(threads("(%i) in (100000000)", 16), **FREED)
    assert "memref.alloca" not in compiled.text
    assert compiled.cost_in_loops[1] == compiled.body().count("memref.dealloc") == 1


def test_callees_take_temporaries_and_results_from_their_caller():
    body = f"""%r = call @outer(%t) : ($D) -> $D
    %s = call @inner(%t) : ($D) -> $D
    %n = tensor.dim %r, %c0 : $D
    {scaled("%a", "%r", "%n")}
    %x = tensor.extract %a[%c0] : $D
    %y = tensor.extract %s[%c0] : $D
    return %x, %y : i32, i32"""
    compiled, _ = planned(CALLEES + function("%t: $D", body), ([[1, 2, 3]], [96, 4]))
    assert len(re.findall(r"memref\.alloc\b", compiled.text)) == 1


def test_a_callee_may_be_given_a_computed_size():
    body = """%n = tensor.dim %t, %c0 : $D
    %m = arith.subi %n, %c1 : index
    %s = tensor.extract_slice %t[1] [%m] [1] : $D to $D
    %r = call @outer(%s) : ($D) -> $D
    %x = tensor.extract %r[%c1] : $D
    return %x : i32"""
    compiled, _ = planned(CALLEES + function("%t: $D", body), ([[2, 5, 7]], [112]))
    assert len(re.findall(r"memref\.alloc\b", compiled.text)) == 1


def test_a_callee_allocates_the_result_that_its_caller_returns():
    body = "%r = call @outer(%t) : ($D) -> $D\nreturn %r : $D"
    planned(CALLEES + function("%t: $D", body), ([[1, 2, 3]], [[16, 32, 48]]))


def test_a_callee_that_is_given_a_size_from_data_allocates():
    body = """%e = tensor.extract %t[%c0] : $D
    %n = arith.index_cast %e : i32 to index
    %s = tensor.extract_slice %t[0] [%n] [1] : $D to $D
    %r = call @outer(%s) : ($D) -> $D
    %x = tensor.extract %r[%c1] : $D
    return %x : i32"""
    compiled, arenas = planned(CALLEES + function("%t: $D", body), ([[2, 5, 7]], [80]))
    assert arenas == ()
    assert "bufferize.workspace" not in compiled.text


def test_a_result_hosts_temporaries_until_it_is_written():
    _, arenas = planned(stages(1024, 1008, 1024), ([1], [range(3, 1027)]))
    assert [(a.kind, a.bytes, len(a.buffers)) for a in arenas] == [
        ("heap", 4032, 1),
        ("result", 4096, 2),
    ]
    assert sum(arena.lower_bound for arena in arenas) == 4032 + 4096


def test_a_result_too_small_to_host_anything_lies_in_the_arena():
    _, (arena,) = planned(stages(1024, 1008, 512), ([1], [range(3, 515)]))
    assert (arena.kind, arena.bytes, arena.lower_bound) == ("result", 8128, 8128)
    assert arena.buffers[0].offset == 0


def test_a_negligible_result_keeps_a_buffer_of_its_own():
    _, (arena,) = planned(stages(1024, 1008, 4), ([1], [range(3, 7)]))
    assert (arena.kind, len(arena.buffers)) == ("heap", 2)
