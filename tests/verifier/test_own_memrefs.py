"""Memrefs that the source makes itself, in right outputs and in their damaged twins."""

import pytest
from support.core import FREED, Compiled, function
from verifier_support import Pair, fails_with

FILL = "linalg.fill ins(%k1 : i32) outs(%m : &4) ~fill\n"
STORE = "bufferization.materialize_in_destination %t in writable %m : ($4, &4) -> () ~put\n"
SUM = "%e = tensor.empty() : $4\n%a = linalg.add ins(%t, %t : $4, $4) outs(%e : $4) -> $4\n"
SUMMED = "linalg.add ins(%t, %t : &4, &4) outs(%u : &4) ~a\n"
END = "%y = memref.load %m[%c0] : &4\n return %x, %y : i32, i32\n}"


def _in_one_slot(write, written, is_early):
    """`%m` and the temporary `%a` take turns, unless `%m` is written early."""
    ours = [f"{SUM}%x = tensor.extract %a[%c0] : $4\n", write]
    theirs = [f"{SUMMED}%x = memref.load %u[%c0] : &4\n", written]
    step = -1 if is_early else 1
    return Pair(
        f"""func.func @f(%t: $4) -> (i32, i32) {{
          %m = memref.alloc() : &4
          {"".join(ours[::step])}{END}""",
        f"""func.func @f(%t: &4) -> (i32, i32) {{
          %arena = memref.alloc() : memref<64xi8>
          %m = memref.view %arena[%c0][] : memref<64xi8> to &4
          %bytes = memref.view %arena[%c0][] : memref<64xi8> to memref<32xi8>
          %u = memref.view %bytes[%c0][] : memref<32xi8> to &4
          {"".join(theirs[::step])}{END}""",
    )


@pytest.mark.parametrize(
    "writes", [(FILL, FILL), (STORE, "memref.copy %t, %m : &4 to &4 ~put\n")], ids=["op", "tensor"]
)
def test_a_memref_shares_its_slot_only_until_it_is_first_written(writes):
    fails_with(_in_one_slot(*writes, False), _in_one_slot(*writes, True), "foreign-write")


def test_a_clone_holds_something_from_the_start():
    start = "(%t: {}4, %old: &4) -> (i32, i32) {{\n%m = bufferization.clone %old : &4 to &4\n"
    right = Pair(
        f"func.func @f{start.format('$')}{SUM}%x = tensor.extract %a[%c0] : $4\n{END}",
        f"""func.func @f{start.format("&")}%u = memref.alloc() : &4
          {SUMMED}%x = memref.load %u[%c0] : &4\n{END}""",
    )
    fails_with(
        right, right.changed("memref.alloc() : &4", "memref.cast %m : &4 to &4"), "foreign-write"
    )


def test_a_materialization_may_be_the_first_use_of_an_exported_buffer():
    right = Pair(
        f"""func.func @f(%s: $4, %t: $4) -> (i32, i32) {{
          %m = bufferization.to_buffer %s : $4 to &4
          {STORE}%x = tensor.extract %s[%c0] : $4\n{END}""",
        f"""func.func @f(%s: &4, %t: &4) -> (i32, i32) {{
          %m = memref.alloc() : &4
          memref.copy %s, %m : &4 to &4 ~m
          memref.copy %t, %m : &4 to &4 ~put
          %x = memref.load %s[%c0] : &4\n{END}""",
    )
    shared = right.without("memref.copy %s").changed("alloc() : &4", "cast %s : &4 to &4")
    fails_with(right, shared, "no-contents")


def test_a_buffer_that_the_program_writes_is_no_read_only_tensor():
    mark = "{bufferization.writable = false}"
    right = Pair(
        f"""func.func @f(%t: $4 {mark}, %x: i32) -> (i32, i32) {{
          %m = bufferization.to_buffer %t : $4 to &4
          memref.store %x, %m[%c1] : &4 ~store\n{END}""",
        f"""func.func @f(%t: &4 {mark}, %x: i32) -> (i32, i32) {{
          %m = memref.alloc() : &4
          memref.copy %t, %m : &4 to &4 ~m
          memref.store %x, %m[%c1] : &4 ~store\n{END}""",
    )
    shared = right.without("memref.copy").changed("alloc() : &4", "cast %t : &4 to &4")
    fails_with(right, shared, "read-only")


def test_a_memref_may_be_freed_before_a_tensor_of_it_that_is_never_read():
    right = Pair(
        f"""func.func @f() {{
          %m = memref.alloc() : &4
          {FILL}%t = bufferization.to_tensor %m restrict : &4 to $4
          %s = tensor.extract_slice %t[1] [2] [1] : $4 to $2
          return
        }}""",
        f"""func.func @f() {{
          %m = memref.alloc() : &4
          {FILL}%s = memref.subview %m[1] [2] [1] : &4 to &2@1
          memref.dealloc %m : &4 ~fill
          return
        }}""",
    )
    read = right.both("return", "%x = tensor.extract %s[%c0] : $2\nreturn")
    read = read.changed("tensor.extract %s[%c0] : $2", "memref.load %s[%c0] : &2@1")
    fails_with(right, read, "use-after-free")


def test_restrict_protects_its_own_tensor_from_a_store_and_no_other():
    right = Pair(
        f"""func.func @f(%t: $4) -> (i32, i32) {{
          %m = memref.alloc() : &4
          {SUM}{STORE.replace("%t", "%a")}%r = bufferization.to_tensor %m restrict : &4 to $4
          %s = tensor.extract_slice %r[1] [2] [1] : $4 to $2
          memref.store %k1, %m[%c1] : &4 ~store
          %y = tensor.extract %s[%c0] : $2
          %x = tensor.extract %a[%c0] : $4
          return %x, %y : i32, i32
        }}""",
        f"""func.func @f(%t: &4) -> (i32, i32) {{
          %m = memref.alloc() : &4
          %u = memref.alloc() : &4
          {SUMMED}memref.copy %u, %m : &4 to &4 ~put
          %s = memref.subview %m[1] [2] [1] : &4 to &2@1
          memref.store %k1, %m[%c1] : &4 ~store
          %y = memref.load %s[%c0] : &2@1
          %x = memref.load %u[%c0] : &4
          return %x, %y : i32, i32
        }}""",
    )
    shared = right.changed("%u = memref.alloc() : &4", "%u = memref.cast %m : &4 to &4")
    fails_with(right, shared.both("%k1, %m[%c1]", "%k1, %m[%c0]"), "overwritten")


def test_a_store_through_a_join_does_not_make_up_for_a_write_to_another_memref():
    first = f"%m = memref.alloc() : &4\n{FILL}"
    start = first + first.replace("%m", "%n").replace("~fill", "~other")
    right = Pair(
        f"""func.func @f(%t: $4, %x: i32, %p: i1) -> (i32, i32) {{
          {start}%a = bufferization.to_tensor %n restrict writable : &4 to $4
          %j = arith.select %p, %a, %a : $4
          %r = bufferization.materialize_in_destination %t in %j : ($4, $4) -> $4\n{END}""",
        f"""func.func @f(%t: &4, %x: i32, %p: i1) -> (i32, i32) {{
          {start}%j = arith.select %p, %n, %n : &4
          memref.copy %t, %j : &4 to &4 ~r\n{END}""",
    )
    shared = right.changed("%n = memref.alloc() : &4", "%n = memref.cast %m : &4 to &4")
    fails_with(right, shared, "foreign-write")


DOUBLE = "%e = tensor.empty() : $T\n%k = linalg.add ins(%v, %v : $T, $T) outs(%e : $T) -> $T"
EXPORT = "%m = bufferization.to_buffer %k : $T to memref<4xi32>"
OVERWRITE = """%t = bufferization.to_tensor %m restrict writable : memref<4xi32> to $T
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> $T {
    %new = bufferization.materialize_in_destination %v in %a : ($T, $T) -> $T
    scf.yield %new : $T
  }
  %x = memref.load %m[%c0] : memref<4xi32>
  return %x : i32"""


@pytest.mark.mlir
@pytest.mark.parametrize(
    "start",
    [
        "%m = memref.alloc() : memref<4xi32>",
        f"%k = arith.constant dense<7> : $T\n{EXPORT}",
        f"{DOUBLE}\n{EXPORT}",
    ],
    ids=["allocated", "exported as a copy", "exported in place"],
)
def test_a_tensor_is_materialized_into_a_memref_in_a_workspace(start):
    callee = function("%v: $T", f"{start}\n{OVERWRITE}", "g").replace("@g", "private @g")
    caller = function("%v: $T", "%x = func.call @g(%v) : ($T) -> i32\nreturn %x : i32")
    compiled = Compiled(callee + caller, **FREED)
    assert "bufferize.workspace" in compiled.text
    compiled.gives(([[5, 6, 7, 8]], [5]))
