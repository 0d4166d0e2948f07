"""The relations that users query, each compared whole."""

import pytest
from support.core import EVERY_MODE, ORDERS, READ_ONLY, Compiled, function

from bufferize import BufferizeError, OpFilter

T, U = [1, 2, 3, 4], [5, 6, 7, 8]


def _insert_then_read(read: str, attributes: str = "", **options) -> Compiled:
    body = f"""
      %new = tensor.insert %k9 into %t[%c0] : $T
      %x = tensor.extract {read}[%c0] : $T
      return %new, %x : $T, i32"""
    return Compiled(function(f"%t: $T {attributes}", body), **options)


@pytest.mark.mlir
@pytest.mark.parametrize("heuristic", ["default", *ORDERS])
def test_reading_the_old_value_forces_a_copy(heuristic):
    result = _insert_then_read("%t", analysis_heuristic=heuristic)
    assert result.rows("raw_conflict") == {("%t", "%t in %new", "%t in tensor.extract")}
    assert result.rows("out_of_place") == {"%t in %new"}
    assert result.rows("in_place") == {"%t in tensor.extract", "%new in func.return"}
    assert result.classes("alias_set") == [["%new"], ["%t"]]
    result.gives(([T], [[9, 2, 3, 4], 1]))


@pytest.mark.mlir
def test_reading_the_new_value_forces_none():
    result = _insert_then_read("%new")
    assert result.rows("raw_conflict") == result.rows("out_of_place") == set()
    assert result.rows("in_place") == {
        "%t in %new",
        "%new in tensor.extract",
        "%new in func.return",
    }
    assert result.classes("equivalent") == [["%new", "%t"]]
    result.gives(([T], [[9, 2, 3, 4], 9]))


def test_a_read_only_argument_is_copied_without_a_conflict():
    result = _insert_then_read("%new", READ_ONLY)
    assert result.rows("raw_conflict") == set()
    assert result.rows("copy_reason") == {("%t in %new", "read-only")}


def test_op_allowed_follows_the_filter_and_the_function_boundary():
    plain = {"builtin.module", "tensor.insert", "tensor.extract"}
    functions = {"func.func", "func.return"}
    assert _insert_then_read("%t").rows("op_allowed") == plain | functions
    assert _insert_then_read("%t", bufferize_function_boundaries=False).rows("op_allowed") == plain
    only = OpFilter().allow_dialect("tensor").deny_operation("tensor.insert")
    assert _insert_then_read("%t", op_filter=only).rows("op_allowed") == {"tensor.extract"}


def test_slices_and_selects_alias_and_only_whole_buffers_are_equivalent():
    body = """
      %cast = tensor.cast %t : $T to $D
      %part = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %either = arith.select %p, %t, %u : $T
      %own = tensor.splat %k1 : $T
      %next = tensor.insert %k2 into %own[%c0] : $T
      %same = arith.select %p, %next, %next : $T
      return"""
    result = Compiled(function("%t: $T, %u: $T, %p: i1", body))
    fresh = ["%next", "%own", "%same"]
    assert result.classes("alias_set") == [["%cast", "%either", "%part", "%t", "%u"], fresh]
    assert result.classes("equivalent") == [["%cast", "%t"], ["%either"], fresh, ["%part"], ["%u"]]


@pytest.mark.parametrize(
    ("yielded", "classes"),
    [
        ("%next", [["%a", "%next", "%r", "%t"], ["%u"]]),
        ("%u", [["%a", "%next"], ["%r"], ["%t"], ["%u"]]),
    ],
)
def test_a_loop_is_equivalent_to_its_init_only_if_it_yields_that_buffer(yielded, classes):
    write = (
        "tensor.insert %k1 into %a[%i] : $T" if yielded == "%next" else "tensor.cast %a: $T to $T"
    )
    body = f"""
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> $T {{
        %next = {write}
        scf.yield {yielded} : $T
      }}
      return %r : $T"""
    assert Compiled(function("%t: $T, %u: $T, %n: index", body)).classes("equivalent") == classes


def test_last_writes_go_through_views_and_selects_and_stop_at_opaque_ops():
    body = """
      %a = tensor.insert %k1 into %t[%c0] : $T
      %b = "my.op"(%u) : ($T) -> $T
      %either = arith.select %p, %a, %b : $T
      %part = tensor.extract_slice %either[0] [2] [1] : $T to $H
      return %part : $H"""
    result = Compiled(function("%t: $T, %u: $T, %p: i1", body), allow_unknown_ops=True)
    own = {(value, value) for value in ("%t", "%u", "%a", "%b")}
    joined = {(value, write) for value in ("%either", "%part") for write in ("%a", "%b")}
    assert result.rows("last_write") == own | joined


OPAQUE = function(
    "%t: $T",
    """%v = "my.op"(%t) : ($T) -> $T
      %w = tensor.insert %k1 into %v[%c0] : $T
      return %w : $T""",
)


def test_an_opaque_op_reads_and_writes_and_its_result_is_not_writable():
    result = Compiled(OPAQUE, allow_unknown_ops=True)
    assert result.rows("op_opaque") == {"my.op"}
    assert result.rows("use_writes") == {"%t in %v", "%v in %w"}
    assert result.rows("use_reads") == {"%t in %v", "%v in %w", "%w in func.return"}
    assert result.rows("copy_reason") == {("%v in %w", "read-only")}
    assert result.classes("alias_set") == [["%t", "%v"], ["%w"]]
    assert result.cost == (1, 1)


def test_an_op_without_a_model_is_an_error_unless_allowed():
    with pytest.raises(BufferizeError, match=r"in.mlir:4:\d+: error: .*'my.op'.*allow-unknown-ops"):
        Compiled(OPAQUE).job.rewrite()


@pytest.mark.mlir
@pytest.mark.parametrize("kept", [(), ("%t",), ("%u",), ("%t", "%u")])
def test_a_write_through_a_select_costs_one_copy_at_most(kept):
    body = f"""
      %s = arith.select %p, %t, %u : $T
      %w = tensor.insert %k9 into %s[%c0] : $T
      return {", ".join(["%w", *kept])} : {", ".join(["$T"] * (1 + len(kept)))}"""
    result = Compiled(function("%t: $T, %u: $T, %p: i1", body))
    assert result.rows("raw_conflict") == {(v, "%s in %w", f"{v} in func.return") for v in kept}
    assert result.cost == ((1, 1) if kept else (0, 0))
    old = [{"%t": T, "%u": U}[name] for name in kept]
    calls = ([T, U, 1], [[9, 2, 3, 4], *old]), ([T, U, 0], [[9, 6, 7, 8], *old])
    result.gives(*calls, modes=EVERY_MODE)


@pytest.mark.mlir
@pytest.mark.parametrize("written", ["%t", "%u", "%other"])
def test_each_last_write_of_a_select_is_checked(written):
    body = f"""
      %s = arith.select %p, %t, %u : $T
      %w = tensor.insert %k9 into {written}[%c0] : $T
      %x = tensor.extract %s[%c0] : $T
      %y = tensor.extract %w[%c0] : $T
      return %x, %y : i32, i32"""
    result = Compiled(function("%t: $T, %u: $T, %other: $T, %p: i1", body))
    assert result.rows("out_of_place") == ({f"{written} in %w"} - {"%other in %w"})
    result.gives(([T, U, T, 1], [1, 9]), ([T, U, T, 0], [5, 9]))


@pytest.mark.parametrize(("other", "copies"), [("%empty", 0), ("%t", 1)])
def test_a_select_is_not_copied_if_none_of_its_last_writes_wrote(other, copies):
    body = f"""
      %blank = tensor.empty() : $T
      %empty = tensor.empty() : $T
      %s = arith.select %p, %blank, {other} : $T
      %a = tensor.insert %k1 into %s[%c0] : $T
      %b = tensor.insert %k2 into %s[%c0] : $T
      return %a, %b : $T, $T"""
    result = Compiled(function("%t: $T, %p: i1", body))
    assert len(result.rows("out_of_place")) == 1
    assert result.cost[0] == copies


CALLEES = {
    "its argument": ("return %a : $T", True),
    "either argument": ("%j = arith.select %p, %a, %b : $T\nreturn %j : $T", False),
    "its argument or a new tensor": (
        "%new = tensor.splat %k1 : $T\n%j = arith.select %p, %a, %new : $T\nreturn %j : $T",
        False,
    ),
    "its argument from one return": (
        """cf.cond_br %p, ^old, ^new
          ^old: return %a : $T
          ^new: %fresh = tensor.splat %k1 : $T
          return %fresh : $T""",
        False,
    ),
}


@pytest.mark.parametrize(("callee", "is_same"), CALLEES.values(), ids=CALLEES)
def test_a_result_is_equivalent_to_an_operand_only_if_every_return_gives_that(callee, is_same):
    body = "%r = func.call @g(%t, %u, %p) : ($T, $T, i1) -> $T\nreturn %r : $T"
    source = function("%a: $T, %b: $T, %p: i1", callee, "g")
    result = Compiled(source + function("%t: $T, %u: $T, %p: i1", body))
    assert (["%r", "%t"] if is_same else ["%r"]) in result.classes("equivalent")
    assert any({"%r", "%t"} <= set(each) for each in result.classes("alias_set"))
