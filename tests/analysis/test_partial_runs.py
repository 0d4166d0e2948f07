"""Filters leave ops on tensors, the boundary ops fold, and a later run finishes the job."""

import re

import pytest
from support.core import Compiled, digest, expand, function, with_calls
from support.execution import execute

from bufferize import BufferizeError, OpFilter

MIXED = function(
    "%t: $T",
    """%one = arith.constant dense<[1, 0, 0, 1]> : $T
      %sum = linalg.add ins(%t, %one : $T, $T) outs(%t : $T) -> $T
      %new = tensor.insert %k9 into %sum[%c1] : $T
      %old = tensor.extract %sum[%c1] : $T
      return %new, %old : $T, i32""",
)
TENSOR_OPS = {"arith.constant", "linalg.add", "tensor.insert", "tensor.extract"}


def _left_on_tensors(text: str) -> set[str]:
    lines = [line for line in text.splitlines() if "tensor<" in line]
    return {name for line in lines for name in re.findall(r"= (\w+\.\w+)", line)} & TENSOR_OPS


def _is_insert(op) -> bool:
    return op.name == "tensor.insert"


FILTERS = {
    "none": (OpFilter(), set()),
    "allow a dialect": (OpFilter().allow_dialect("tensor"), {"arith.constant", "linalg.add"}),
    "deny a dialect": (OpFilter().deny_dialect("tensor"), {"tensor.insert", "tensor.extract"}),
    "deny an op": (OpFilter().deny_operation("linalg.add"), {"linalg.add"}),
    "allow by predicate": (OpFilter().allow_operation(_is_insert), TENSOR_OPS - {"tensor.insert"}),
    "deny by predicate": (OpFilter().deny_operation(_is_insert), {"tensor.insert"}),
    "deny wins": (OpFilter().deny_dialect("linalg").allow_operation("linalg.add"), TENSOR_OPS),
    "arith": (OpFilter.preset("arith"), TENSOR_OPS - {"arith.constant"}),
    "arith-constants": (OpFilter.preset("arith-constants"), TENSOR_OPS - {"arith.constant"}),
    "linalg": (OpFilter.preset("linalg"), TENSOR_OPS - {"linalg.add"}),
    "tensor": (OpFilter.preset("tensor"), {"arith.constant", "linalg.add"}),
    **{name: (OpFilter.preset(name), TENSOR_OPS) for name in ("bufferization", "shape", "vector")},
}


@pytest.mark.mlir
@pytest.mark.parametrize(("op_filter", "left"), FILTERS.values(), ids=FILTERS)
def test_a_filter_leaves_ops_on_tensors_for_a_second_run(op_filter, left):
    source = with_calls(MIXED, [([[1, 2, 3, 4]], [])])
    partial = Compiled(source, op_filter=op_filter, allow_unknown_ops=True)
    assert _left_on_tensors(partial.body()) == left
    assert execute(Compiled(partial.text).text)["main_0"].value == digest([[2, 9, 3, 5], 2])


@pytest.mark.mlir
def test_one_run_for_each_dialect_does_the_whole_job():
    text = with_calls(MIXED, [([[1, 2, 3, 4]], [])])
    for dialect in ("linalg", "arith", "tensor", "func"):
        text = Compiled(text, dialect_filter=[dialect], allow_unknown_ops=True).text
    assert execute(Compiled(text).text)["main_0"].value == digest([[2, 9, 3, 5], 2])


def test_the_constants_preset_leaves_the_rest_of_arith():
    body = """%one = arith.constant dense<1> : $T
      %s = arith.select %p, %one, %t : $T
      return %s : $T"""
    source = function("%t: $T, %p: i1", body)
    for preset, type in (("arith", "memref<4xi32"), ("arith-constants", "tensor<4xi32")):
        text = Compiled(source, op_filter=OpFilter.preset(preset), allow_unknown_ops=True).text
        assert re.search(rf"arith\.select .* : {type}", text)


def test_a_filtered_op_is_an_error_that_names_it_and_the_option():
    with pytest.raises(BufferizeError, match=r"in.mlir:5:.*'linalg.add'.*'allow-unknown-ops'"):
        Compiled(MIXED, dialect_filter="tensor,arith,func").job.rewrite()


def test_the_filter_allows_func_only_with_function_boundaries():
    options = {"dialect_filter": ["func"], "allow_unknown_ops": True}
    assert "@f(%arg0: memref<" in Compiled(MIXED, **options).text
    assert (
        "@f(%arg0: tensor<" in Compiled(MIXED, **options, bufferize_function_boundaries=False).text
    )


def test_a_predicate_that_raises_is_named():
    def broken(op):
        raise KeyError("size")

    with pytest.raises(BufferizeError, match=r"broken.*KeyError"):
        Compiled(MIXED, op_filter=OpFilter().deny_operation(broken))


def test_an_unknown_preset_gets_a_suggestion():
    with pytest.raises(BufferizeError, match="did you mean 'linalg'"):
        OpFilter.preset("linlag")


DENSE, ANY = "memref<4xi32>", "memref<4xi32, strided<[?], offset: ?>>"
SHIFTED = "memref<4xi32, strided<[1], offset: 3>>"


@pytest.mark.parametrize(
    ("given", "wanted", "ops"),
    [
        (DENSE, DENSE, set()),
        (DENSE, ANY, {"memref.cast"}),
        (ANY, DENSE, {"memref.alloc", "memref.copy"}),
        (SHIFTED, DENSE, {"memref.alloc", "memref.copy"}),
        (DENSE, SHIFTED, {"memref.alloc", "memref.reinterpret_cast", "memref.copy"}),
    ],
)
def test_a_pair_of_boundary_ops_folds(given, wanted, ops):
    body = f"""
      %t = bufferization.to_tensor %m : {given} to $T
      %b = bufferization.to_buffer %t : $T to {wanted}
      return %b : {wanted}"""
    text = Compiled(function(f"%m: {given}", body)).body()
    assert set(re.findall(r"\b(?:memref|bufferization)\.\w+", text)) == ops


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("flags", "seen"), [("", 1), ("restrict", 1), ("writable", 1), ("restrict writable", 9)]
)
def test_a_memref_is_written_only_through_a_restrict_and_writable_tensor(flags, seen):
    body = f"""
      %m = memref.alloca() : {DENSE}
      linalg.fill ins(%k1 : i32) outs(%m : {DENSE})
      %t = bufferization.to_tensor %m {flags} : {DENSE} to $T
      %u = tensor.insert %k9 into %t[%c0] : $T
      %x = tensor.extract %u[%c0] : $T
      %y = memref.load %m[%c0] : {DENSE}
      return %x, %y : i32, i32"""
    Compiled(function("", body)).gives(([], [9, seen]))


@pytest.mark.parametrize(("flag", "cost"), [("", (1, 1)), ("read_only", (0, 0))])
def test_a_buffer_that_may_be_written_is_a_copy_if_the_tensor_is_still_needed(flag, cost):
    body = f"""
      %b = bufferization.to_buffer %t {flag} : $T to {ANY}
      "my.use"(%b) : ({ANY}) -> ()
      return %t : $T"""
    assert Compiled(function("%t: $T", body)).cost == cost


@pytest.mark.mlir
def test_a_later_write_does_not_show_through_a_read_only_buffer():
    body = f"""
      %b = bufferization.to_buffer %t read_only : $T to {ANY}
      %u = tensor.insert %k9 into %t[%c0] : $T
      %x = memref.load %b[%c0] : {ANY}
      return %u, %x : $T, i32"""
    Compiled(function("%t: $T", body)).gives(([[1, 2, 3, 4]], [[9, 2, 3, 4], 1]))


def test_without_function_boundaries_the_signature_stays_and_arguments_are_not_written():
    result = Compiled(MIXED, bufferize_function_boundaries=False)
    assert expand("@f(%arg0: $T) -> ($T, i32)") in result.text
    assert ("%t in %sum as operand 2", "read-only") in result.rows("copy_reason")
    assert _left_on_tensors(result.body()) == set()


@pytest.mark.mlir
def test_a_second_run_materializes_in_a_temporary_of_the_first():
    body = """
      %own = tensor.splat %k1 : $T
      %r = bufferization.materialize_in_destination %t in %own : ($T, $T) -> $T
      return %r : $T"""
    source = with_calls(function("%t: $T", body), [([[5, 6, 7, 8]], [])])
    finished = Compiled(Compiled(source, dialect_filter="tensor", allow_unknown_ops=True).text)
    assert execute(finished.text)["main_0"].value == digest([[5, 6, 7, 8]])


@pytest.mark.mlir
def test_a_second_run_finishes_threads_that_read_their_tile_as_a_memref():
    body = """
      %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %t) -> $T {
        %s = tensor.extract_slice %o[%i] [2] [1] : $T to $H
        %w = linalg.add ins(%s, %s : $H, $H) outs(%s : $H) -> $H
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %w into %o[%i] [2] [1] : $H into $T
        }
      }
      return %r : $T"""
    source = with_calls(function("%t: $T", body), [([[1, 2, 3, 4]], [])])
    partial = Compiled(source, dialect_filter="linalg", allow_unknown_ops=True)
    assert execute(Compiled(partial.text).text)["main_0"].value == digest([[2, 4, 6, 8]])


@pytest.mark.mlir
def test_a_caller_copies_a_constant_that_a_second_run_materializes_in():
    body = """
      %r = bufferization.materialize_in_destination %t in %u : ($T, $T) -> $T
      return %r : $T"""
    caller = """
      %one = arith.constant dense<1> : $T
      %r = func.call @g(%t, %one) : ($T, $T) -> $T
      return %r, %one : $T, $T"""
    source = function("%t: $T, %u: $T", body, "g") + function("%t: $T", caller)
    op_filter = OpFilter().deny_operation("bufferization.materialize_in_destination")
    source = with_calls(source, [([[5, 6, 7, 8]], [])])
    partial = Compiled(source, op_filter=op_filter, allow_unknown_ops=True)
    finished = Compiled(partial.text, verify=False)  # Nothing says that the memrefs of @g differ.
    assert execute(finished.text)["main_0"].value == digest([[5, 6, 7, 8], [1] * 4])


OPAQUE_JOINS = {
    "scf": """%j = scf.if %p -> $T { scf.yield %t : $T } else { scf.yield %u : $T }""",
    "cf": """cf.cond_br %p, ^next(%t : $T), ^next(%u : $T)
      ^next(%j: $T):""",
}


@pytest.mark.mlir
@pytest.mark.parametrize("dialect", OPAQUE_JOINS)
def test_control_flow_that_stays_on_tensors_may_hand_on_what_it_is_given(dialect):
    body = f"""{OPAQUE_JOINS[dialect]}
      %new = tensor.insert %k9 into %t[%c0] : $T
      %x = tensor.extract %j[%c0] : $T
      return %new, %x : $T, i32"""
    source = with_calls(function("%t: $T, %u: $T, %p: i1", body), [([[1] * 4, [2] * 4, 1], [])])
    op_filter = OpFilter().deny_operation("scf.if", "cf.cond_br")
    first = Compiled(source, op_filter=op_filter, allow_unknown_ops=True, verify=False)
    second = Compiled(first.text, verify=False)
    assert execute(second.text)["main_0"].value == digest([[9, 1, 1, 1], 1])


def test_a_first_run_refuses_what_would_keep_a_materialization_from_its_memref():
    body = f"""%t = bufferization.to_tensor %m restrict writable : {DENSE} to $T
      %r = bufferization.materialize_in_destination %u in %t : ($T, $T) -> $T
      %old = tensor.extract %t[%c0] : $T
      return %old : i32"""
    op_filter = OpFilter().deny_operation("bufferization.materialize_in_destination")
    first = Compiled(
        function(f"%m: {DENSE}, %u: $T", body), op_filter=op_filter, allow_unknown_ops=True
    )
    with pytest.raises(BufferizeError, match="cannot avoid RaW conflict"):
        _ = first.text
