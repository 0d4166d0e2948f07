"""`create-deallocs` takes over the program's own frees, where it can free all that they would."""

import pytest
from storage_support import T, U, check, program, put
from support.core import Compiled, expand

pytestmark = pytest.mark.mlir
FREED = {"create_deallocs": True}
OWN = "%a = bufferization.alloc_tensor() copy(%t) : $T"
GLOBAL = "ml_program.global private mutable @g(dense<1> : $T) : $T\n"
MEMREF = "memref<4xi32>"


@pytest.mark.parametrize("plan_memory", [False, True])
def test_the_copies_in_a_loop_are_freed_although_the_program_frees_only_its_result(plan_memory):
    body = f"""{OWN}
      %r, %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%b = %a, %s = %k0) -> ($T, i32) {{
        %next = tensor.insert %k7 into %b[%i] : $T
        %old = tensor.extract %b[%i] : $T
        %more = arith.addi %s, %old : i32
        scf.yield %next, %more : $T, i32
      }}
      %x = tensor.extract %r[%c2] : $T
      bufferization.dealloc_tensor %r : $T
      return %sum, %x : i32, i32"""
    Compiled(program("%t: $T", body), plan_memory=plan_memory).gives(([T], [6, 7]), modes=[FREED])


FOREIGN = {
    "an argument": "%b = arith.select %p, %t, %t : $T",
    "a memref": f"""%m = memref.alloc() : {MEMREF}
      %b = bufferization.to_tensor %m restrict writable : {MEMREF} to $T""",
    "a global": "%b = ml_program.global_load @g : $T",
    "the result of an unknown op": '%b = "my.make"() : () -> $T',
    "a buffer that is shown on another path": f"""{OWN}
      %b = tensor.insert %k1 into %a[%c0] : $T
      scf.if %p {{
        %j = arith.select %p, %b, %b : $T
        %m = bufferization.to_buffer %j read_only : $T to {MEMREF}
        "my.keep"(%m) : ({MEMREF}) -> ()
      }}""",
    "an operand of an unknown op": f"""{OWN}
      "my.keep"(%a) : ($T) -> ()
      %b = tensor.insert %k1 into %a[%c0] : $T""",
}


@pytest.mark.parametrize("start", FOREIGN.values(), ids=FOREIGN)
def test_a_free_of_a_buffer_that_is_not_in_plain_sight_is_not_replaced(start):
    body = f"{start}\n bufferization.dealloc_tensor %b : $T\n return %k1 : i32"
    source = expand(GLOBAL) + program("%t: $T, %p: i1", body)
    assert not Compiled(source, allow_unknown_ops=True, **FREED).rows("free_replaced")


def test_without_create_deallocs_the_program_frees_its_own_buffer():
    body = f"""{OWN}
      %b = tensor.insert %k7 into %t[%c0] : $T
      bufferization.dealloc_tensor %a : $T
      return %b : $T"""
    result = check(program("%t: $T", body), (1, 1), ([T], [put(T, 0, 7)]))
    assert "memref.dealloc" in result.body()


def test_a_callee_that_also_reads_a_foreign_buffer_does_not_stop_the_replacement():
    peek = program("%x: $T", "%y = tensor.extract %x[%c0] : $T\n return %y : i32", "peek")
    body = f"""{OWN}
      %m = bufferization.to_buffer %u read_only : $T to {MEMREF}
      %x = func.call @peek(%a) : ($T) -> i32
      %y = func.call @peek(%u) : ($T) -> i32
      bufferization.dealloc_tensor %a : $T
      return %x, %y : i32, i32"""
    result = Compiled(peek + program("%t: $T, %u: $T", body), **FREED)
    result.gives(([T, U], [1, 50]), modes=[{}])
    assert result.rows("free_replaced") == {"%a in bufferization.dealloc_tensor"}
