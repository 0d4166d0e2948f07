"""A value is built in its place only once all else is done with that place."""

import pytest
from storage_support import H, T, U, check, donated, program, put
from support.core import run

pytestmark = pytest.mark.mlir
GLOBAL = "ml_program.global private mutable @g(dense<[1, 2, 3, 4]> : $T) : $T\n"
LOAD = "ml_program.global_load @g : $T"
CALLEES = program("", f"%v = {LOAD}\n %x = tensor.extract %v[%c0] : $T\n return %x : i32", "peek")
CALLEES += program("", "%v = fill %k7 : $T\n ml_program.global_store @g = %v : $T\n return", "poke")
LAST = f"%now = {LOAD}\n %y = tensor.extract %now[%c1] : $T\n return %x, %y : i32, i32"


@pytest.mark.parametrize(
    ("before", "between", "after", "cost", "value"),
    [
        ("", "%x = tensor.extract %u[%c0] : $T", "", (0, 0), U[0]),
        ("%x = func.call @peek() : () -> i32", "", "", (0, 0), 1),
        ("", "%x = func.call @peek() : () -> i32", "", (1, 1), 1),
        ("", "func.call @poke() : () -> ()\n %x = arith.constant 5 : i32", "", (1, 1), 5),
        ("", f"%o = {LOAD}\n %x = tensor.extract %o[%c0] : $T", "", (1, 1), 1),
        (f"%o = {LOAD}", "%x = tensor.extract %o[%c0] : $T", "", (1, 1), 1),
        (f"%o = {LOAD}", "", "%x = tensor.extract %o[%c0] : $T", (1, 1), 1),
        ("", f"%o = {LOAD}", "%x = tensor.extract %o[%c0] : $T", (2, 2), 1),
        ("", f"%o = {LOAD}", "%x = tensor.extract %u[%c0] : $T", (1, 1), U[0]),
        ("", "", "%x = tensor.extract %v[%c0] : $T", (0, 0), 2 * U[0]),
        (
            f"%o = {LOAD}\n %s = tensor.extract_slice %o[0] [2] [1] : $T to $H",
            "%x = tensor.extract %s[%c0] : $H",
            "",
            (1, 1),
            1,
        ),
    ],
)
def test_a_value_is_built_in_a_global_that_nothing_else_needs(before, between, after, cost, value):
    body = f"""{before}
      %v = add %u, %u : $T
      {between}
      ml_program.global_store @g = %v : $T
      {after}
      {LAST}"""
    check(GLOBAL + CALLEES + program("%u: $T", body), cost, ([U], [value, 2 * U[1]]))


@pytest.mark.parametrize(
    "store",
    [
        "func.call @poke() : () -> ()",
        "%w = fill %k7 : $T\n ml_program.global_store @g = %w : $T",
        "scf.if %p { func.call @poke() : () -> () }",
    ],
)
def test_a_stored_value_outlives_the_next_store(store):
    body = f"""%v = add %u, %u : $T
      ml_program.global_store @g = %v : $T
      {store}
      %x = tensor.extract %v[%c0] : $T
      {LAST}"""
    check(GLOBAL + CALLEES + program("%u: $T, %p: i1", body), (1, 1), ([U, 1], [2 * U[0], 7]))


@pytest.mark.parametrize(
    ("new", "cost", "value"),
    [
        ("tensor.insert %k9 into %o[%c1] : $T", (0, 0), 9),
        ("add %o, %u : $T", (0, 0), 72),
        ("flip %o : $T", (1, 1), 3),
    ],
)
@pytest.mark.parametrize("is_read", [False, True], ids=["dead", "read"])
def test_a_global_is_updated_where_it_lies(new, cost, value, is_read):
    body = f"""%o = {LOAD}
      %v = {new}
      %x = tensor.extract {"%o" if is_read else "%u"}[%c1] : $T
      ml_program.global_store @g = %v : $T
      {LAST}"""
    cost = (1 + ("insert" in new), 1) if is_read else cost
    check(GLOBAL + program("%u: $T", body), cost, ([U], [(T if is_read else U)[1], value]))


def test_a_global_that_is_stored_in_one_arm_is_not_written_early():
    body = f"""%o = {LOAD}
      %v = tensor.insert %k9 into %o[%c1] : $T
      scf.if %p {{ ml_program.global_store @g = %v : $T }}
      %x = tensor.extract %v[%c1] : $T
      {LAST}"""
    check(GLOBAL + program("%p: i1", body), (2, 1), ([0], [9, 2]), ([1], [9, 9]))


def test_two_globals_swap():
    body = f"""%a = {LOAD}
      %b = ml_program.global_load @other : $T
      %v = add %b, %b : $T
      %w = add %a, %a : $T
      ml_program.global_store @g = %v : $T
      ml_program.global_store @other = %w : $T
      %o = ml_program.global_load @other : $T
      %x = tensor.extract %o[%c1] : $T
      {LAST}"""
    other = GLOBAL.replace("@g", "@other").replace("1, 2", "10, 20")
    check(GLOBAL + other + program("", body), (1, 1), ([], [4, 40]))


@pytest.mark.parametrize(("at", "cost"), [(0, (1, 1)), (1, (0, 0)), (2, (1, 1))])
def test_a_window_is_computed_from_exactly_itself_in_place(at, cost):
    body = f"""%s = tensor.extract_slice %t[{at}] [2] [1] : $T to $H
      %v = add %s, %h : $H
      %r = tensor.insert_slice %v into %t[1] [2] [1] : $H into $T
      return %r : $T"""
    check(program("%t: $T, %h: $H", body), cost, ([T, H], [put(T, 1, T[at : at + 2] + H)]))


def test_a_window_that_is_also_read_shifted_is_not_computed_in_place():
    body = """%s = tensor.extract_slice %t[1] [2] [1] : $T to $H
      %before = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %v = add %s, %before : $H
      %r = tensor.insert_slice %v into %t[1] [2] [1] : $H into $T
      return %r : $T"""
    check(program("%t: $T", body), (1, 1), ([T], [[1, 3, 5, 4]]))


def test_two_arguments_are_materialized_in_each_other():
    body = """%a = bufferization.materialize_in_destination %t in %u : ($T, $T) -> $T
      %b = bufferization.materialize_in_destination %u in %t : ($T, $T) -> $T
      return %b, %a : $T, $T"""
    check(program("%t: $T, %u: $T", body), (3, 1), ([T, U], [U, T]))


@pytest.mark.parametrize(("source", "cost"), [("%u", (0, 0)), ("%o", (1, 1))])
def test_a_thread_builds_its_tile_in_the_shared_output(source, cost):
    body = f"""%r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %t) -> $T {{
        %s = tensor.extract_slice {source}[%i] [2] [1] : $T to $H
        %v = flip %s : $H
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %v into %o[%i] [2] [1] : $H into $T
        }}
      }}
      return %r : $T"""
    expected = (U if source == "%u" else T)[[1, 0, 3, 2]]
    check(program("%t: $T, %u: $T", body), cost, ([T, U], [expected]))


def test_a_value_is_not_built_in_a_destination_that_another_insertion_copies():
    body = """%v = add %h, %h : $H
      %w = mul %h, %h : $H
      %a = tensor.insert_slice %w into %t[2] [2] [1] : $H into $T
      %r = tensor.insert_slice %v into %t[0] [2] [1] : $H into $T
      return %a, %r : $T, $T"""
    check(program("%t: $T, %h: $H", body), (2, 2), ([T, H], [put(T, 2, H * H), put(T, 0, 2 * H)]))


def test_a_stored_value_outlives_what_is_built_for_the_next_store():
    body = f"""%v = add %u, %u : $T
      ml_program.global_store @g = %v : $T
      %w = fill %k7 : $T
      %x = tensor.extract %v[%c0] : $T
      ml_program.global_store @g = %w : $T
      {LAST}"""
    check(GLOBAL + program("%u: $T", body), (1, 1), ([U], [2 * U[0], 7]))


def test_a_global_is_not_overwritten_by_an_op_that_also_loads_it_in_its_body():
    body = f"""%old = {LOAD}
      %e = tensor.empty() : $T
      %v = linalg.map ins(%old : $T) outs(%e : $T) (%in: i32, %out: i32) {{
        %first = func.call @peek() : () -> i32
        %sum = arith.addi %in, %first : i32
        linalg.yield %sum : i32
      }}
      ml_program.global_store @g = %v : $T
      %x = func.call @peek() : () -> i32
      {LAST}"""
    run(GLOBAL + CALLEES + program("", body), [([], [2, 3])], [{}])


def test_a_donated_argument_is_not_overwritten_by_an_op_that_also_reads_it_reversed():
    body = """%back = tensor.extract_slice %t[3] [4] [-1] : $T to $T
      %r = mul %t, %back : $T
      return %r : $T"""
    check(program(f"%t: $T {donated(0)}", body), (1, 1), ([T], [T * T[::-1]]))


def test_a_donated_argument_is_not_overwritten_while_a_join_may_still_show_it():
    body = """%j = arith.select %p, %t, %u : $T
      %r = add %t, %t : $T
      %x = tensor.extract %j[%c0] : $T
      return %r, %x : $T, i32"""
    source = program(f"%u: $T, %t: $T {donated(0)}, %p: i1", body)
    check(source, (1, 1), ([U, T, 1], [2 * T, 1]))


def test_a_thread_does_not_build_its_share_where_it_reads_another_contribution():
    body = """%r:2 = scf.forall (%i) in (2) shared_outs(%o = %t, %p = %u) -> ($T, $T) {
        %at = arith.muli %i, %c2 : index
        %old = tensor.extract_slice %o[%at] [2] [1] : $T to $H
        %new = add %h, %h : $H
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %old into %p[%at] [2] [1] : $H into $T
          tensor.parallel_insert_slice %new into %o[%at] [2] [1] : $H into $T
        }
      }
      return %r#0, %r#1 : $T, $T"""
    run(program("%t: $T, %u: $T, %h: $H", body), [([T, U, H], [[20, 40, 20, 40], T])], [{}])
