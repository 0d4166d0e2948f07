"""Slots at computed offsets, shares of threads and workspaces, each beside its damaged twins."""

import pytest
from verifier_support import Pair

ADDS = """func.func @f(%t: $?) -> i32 {
%n = tensor.dim %t, %c0 : $?
%e = tensor.empty(%n) : $?
%a = linalg.add ins(%t, %t : $?, $?) outs(%e : $?) -> $?
%b = linalg.mul ins(%t, %t : $?, $?) outs(%e : $?) -> $?
%x = tensor.extract %a[%c0] : $?
%y = tensor.extract %b[%c0] : $?
%z = arith.addi %x, %y : i32
return %z : i32
}"""
SIZES = """%n = memref.dim %t, %c0 : &?
%bytes = arith.muli %n, %c4 : index
%up = arith.addi %bytes, %c63 : index
%lines = arith.divui %up, %c64 : index
%slot = arith.muli %lines, %c64 : index
%at = arith.maxsi %slot, %c128 : index
%all = arith.addi %at, %slot : index"""
BODY = """%u = memref.view %arena[%c0][%n] : memref<?xi8> to &?
%v = memref.view %arena[%at][%n] : memref<?xi8> to &?
linalg.add ins(%t, %t : &?, &?) outs(%u : &?) ~a
linalg.mul ins(%t, %t : &?, &?) outs(%v : &?) ~b
%x = memref.load %u[%c0] : &?
%y = memref.load %v[%c0] : &?
%z = arith.addi %x, %y : i32
return %z : i32
}"""
DYNAMIC = Pair(
    ADDS,
    f"""func.func @f(%t: &?) -> i32 {{
    {SIZES}
    %arena = memref.alloc(%all) : memref<?xi8>
    {BODY}""",
)


def test_slots_at_computed_offsets_are_proved():
    assert DYNAMIC.faults() == set()


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("arith.maxsi", "arith.minsi", "overwritten"),
        ("%bytes, %c63", "%bytes, %c62", "overwritten"),
        ("%n, %c4", "%n, %c2", "overwritten"),
        ("%arena[%at]", "%arena[%c128]", "overwritten"),
        ("memref.alloc(%all)", "memref.alloc(%at)", "overhang"),
    ],
)
def test_slots_that_may_overlap_are_refused(old, new, fault):
    assert fault in DYNAMIC.changed(old, new).faults()


MARK = '{bufferize.workspace = "f_workspace_bytes"}'
WORKSPACE = Pair(
    ADDS,
    f"""func.func @f(%t: &?, %w: memref<?xi8> {MARK}) -> i32 {{
    {SIZES}
    %arena = memref.view %w[%c0][%all] : memref<?xi8> to memref<?xi8>
    {BODY}
    func.func @f_workspace_bytes(%t: &?) -> index {{
    {SIZES}
    return %all : index
    }}""",
)


def test_a_workspace_is_as_large_as_its_function_says():
    assert WORKSPACE.faults() == set()
    assert WORKSPACE.changed("return %all", "return %at").faults() == {"overhang"}
    assert WORKSPACE.changed(' = "f_workspace_bytes"', "").faults() == {"differs"}


LENT = Pair(
    ADDS.replace("@f", "private @g")
    + """
    func.func @f(%s: $4) -> i32 {
    %p = linalg.add ins(%s, %s : $4, $4) outs(%s : $4) -> $4
    %q = tensor.cast %p : $4 to $?
    %r = call @g(%q) : ($?) -> i32
    return %r : i32
    }""",
    f"""func.func private @g(%t: &?, %w: memref<?xi8> {{bufferize.workspace}}) -> i32 {{
    {SIZES}
    %arena = memref.view %w[%c0][%all] : memref<?xi8> to memref<?xi8>
    {BODY}
    func.func @f(%s: &4) -> i32 {{
    %m = memref.alloc() : memref<256xi8>
    %own = memref.view %m[%c0][] : memref<256xi8> to &4
    linalg.add ins(%s, %s : &4, &4) outs(%own : &4) ~p
    %q = memref.cast %own : &4 to &?
    %lent = memref.view %m[%c64][%c192] : memref<256xi8> to memref<?xi8>
    %r = call @g(%q, %lent) : (&?, memref<?xi8>) -> i32
    return %r : i32
    }}""",
)


def test_a_callee_must_be_lent_enough_bytes_that_nothing_else_needs():
    assert LENT.faults() == set()
    assert LENT.changed("[%c192]", "[%c128]").faults() == {"overhang"}
    assert LENT.changed("%m[%c64]", "%m[%c0]").faults()


THREADS = Pair(
    """func.func @f(%t: $4) -> $4 {
    %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> $4 {
    %e = tensor.empty() : $1
    %s = tensor.extract_slice %o[%i] [1] [1] : $4 to $1
    %a = linalg.add ins(%s, %s : $1, $1) outs(%e : $1) -> $1
    scf.forall.in_parallel {
    tensor.parallel_insert_slice %a into %o[%i] [1] [1] : $1 into $4 ~put
    } ~end
    } ~r
    return %r : $4
    }""",
    """func.func @f(%t: &4) -> &4 {
    %m = memref.alloc() : memref<256xi8>
    scf.forall (%i) in (4) {
    %at = arith.muli %i, %c64 : index
    %mine = memref.view %m[%at][] : memref<256xi8> to memref<64xi8>
    %e = memref.view %mine[%c0][] : memref<64xi8> to &1
    %s = memref.subview %t[%i] [1] [1] : &4 to &1@?
    linalg.add ins(%s, %s : &1@?, &1@?) outs(%e : &1) ~a
    memref.copy %e, %s : &1 to &1@? ~put
    } ~r
    return %t : &4
    }""",
)


def test_threads_must_have_shares_of_their_own():
    assert THREADS.faults() == set()
    assert THREADS.changed("%i, %c64", "%i, %c2").faults() == {"race"}
    assert THREADS.changed("%m[%at]", "%m[%c0]").faults() == {"race"}
    assert "overhang" in THREADS.changed("256x", "192x").faults()


BESIDE_THREADS = Pair(
    """func.func @f() {
    %own = memref.alloc() : &1
    memref.store %k1, %own[%c0] : &1 ~set
    scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %x = memref.load %own[%c0] : &1
    %e = tensor.empty() : $1
    %a = linalg.fill ins(%x : i32) outs(%e : $1) -> $1
    scf.reduce ~end
    } ~r
    return
    }""",
    """func.func @f() {
    %m = memref.alloc() : memref<192xi8> ~arena
    %own = memref.view %m[%c0][] : memref<192xi8> to &1
    memref.store %k1, %own[%c0] : &1 ~set
    %all = memref.view %m[%c64][] : memref<192xi8> to memref<128xi8>
    scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %x = memref.load %own[%c0] : &1
    %at = arith.muli %i, %c64 : index
    %mine = memref.view %all[%at][] : memref<128xi8> to memref<64xi8>
    %e = memref.view %mine[%c0][] : memref<64xi8> to &1
    linalg.fill ins(%x : i32) outs(%e : &1) ~a
    scf.reduce ~end
    } ~r
    return
    }""",
)


def test_shares_of_threads_may_lie_beside_a_memref_of_the_source():
    assert BESIDE_THREADS.faults() == set()
    assert BESIDE_THREADS.changed("%m[%c64]", "%m[%c0]").faults() == {"foreign-write"}
