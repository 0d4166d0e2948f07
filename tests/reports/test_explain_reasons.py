"""Each kind of copy and allocation gets the right cause."""

import pytest
from explain_support import CONFLICT, chain, explain, insertion, notes, only_copy

HEURISTICS = ["default", "bottom-up", "top-down", "bottom-up-from-terminators"]


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_a_conflict_names_its_definition_write_and_read(heuristic):
    item = only_copy(CONFLICT, analysis_heuristic=heuristic)
    (reason,) = item.reasons
    assert notes(reason) == {("definition", "%t", 1), ("write", "%t", 2), ("read", "%t", 3)}
    assert (reason.code, item.bytes, item.loops, item.function) == ("conflict", 16, (), "f")
    assert reason.cure.startswith("move tensor.extract on line 3 above tensor.insert on line 2")


def test_the_alias_chain_leads_from_the_write_to_the_read():
    (reason,) = only_copy("""\
    func.func @f(%t: T, %u: T, %c: i1, %x: f32, %i: index) -> (H, f32) {
      %either = arith.select %c, %t, %u : T
      %part = tensor.extract_slice %t[0] [2] [1] : T to H
      %new = tensor.insert %x into %part[%i] : H
      %old = tensor.extract %either[%i] : T
      return %new, %old : H, f32
    }""").reasons
    assert chain(reason) == [("%either", "join", "%t"), ("%part", "view", "%t")]


def test_the_chain_passes_through_the_operand_that_is_copied():
    (reason,) = only_copy("""\
    func.func @f(%t: T, %x: f32, %i: index) -> (T, f32) {
      %part = tensor.extract_slice %t[0] [2] [1] : T to H
      %new = tensor.insert %x into %t[%i] : T
      %old = tensor.extract %part[%i] : H
      return %new, %old : T, f32
    }""").reasons
    assert chain(reason) == [("%part", "view", "%t")]
    assert {("related", "%t", 2), ("write", "%t", 3), ("read", "%part", 4)} <= notes(reason)


@pytest.mark.parametrize(
    ("attribute", "definition", "options", "cure"),
    [
        ("", "arith.constant dense<[1., 2., 3., 4.]> : T", {}, "must find %root as it was"),
        ("", "bufferization.to_tensor %m restrict : memref<4xf32> to T", {}, "restrict writable"),
        ("", "func.call @outside() : () -> T", {}, "the callee may keep"),
        ("", '"my.op"() : () -> T', {"allow_unknown_ops": True}, "memory that my.op gives"),
        ("{bufferization.writable = false}", "tensor.cast %t : T to T", {}, "callers can spare %t"),
        ("", "tensor.cast %t : T to T", {"bufferize_function_boundaries": False}, "boundaries"),
    ],
)
def test_a_read_only_chain_is_traced_to_its_root(attribute, definition, options, cure):
    source = f"""\
    func.func @f(%t: T {attribute}, %m: memref<4xf32>, %x: f32, %i: index) -> f32 {{
      %root = {definition}
      %part = tensor.extract_slice %root[0] [2] [1] : T to H
      %new = tensor.insert %x into %part[%i] : H
      %r = tensor.extract %new[%i] : H
      return %r : f32
    }}
    func.func private @outside() -> T"""
    (reason,) = only_copy(source, **options).reasons
    assert reason.code == "read-only" and cure in reason.cure
    assert chain(reason)[-1] == ("%part", "view", "%root")


FLATTEN = """\
func.func @f(%t: tensor<2x2xf32>) -> T {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into T
  return %flat : T
}"""


def test_a_layout_copy_names_the_argument_and_the_option_that_removes_it():
    (reason,) = only_copy(FLATTEN).reasons
    assert (reason.code, notes(reason)) == ("layout", {("definition", "%t", 1), ("write", "%t", 2)})
    assert "function-boundary-type-conversion=identity-layout-map" in reason.cure
    cured = explain(FLATTEN, function_boundary_type_conversion="identity-layout-map")
    assert cured.report.copies == []


def test_a_boundary_copy_names_the_slice_behind_a_join():
    source = """\
    func.func @f(%t: T, %h: H, %c: i1) -> H {
      %part = tensor.extract_slice %t[1] [2] [1] : T to H
      %either = arith.select %c, %part, %h : H
      return %either : H
    }"""
    (reason,) = only_copy(source, function_boundary_type_conversion="identity-layout-map").reasons
    assert reason.code == "boundary-layout"
    assert notes(reason) == {("definition", "%part", 2), ("write", "%either", 4)}
    assert chain(reason) == [("%either", "join", "%part")]
    assert explain(source).report.copies == []


READ = "%y = tensor.extract %t[%i] : T"


@pytest.mark.parametrize(
    ("change", "code", "culprit"),
    [
        ({"part": "%h"}, "move-existing", ("%h", 1)),
        ({"between": READ}, "move-busy", ("%t", 4)),
        ({"after": "%y = tensor.extract %part[%i] : H"}, "move-needed", ("%part", 6)),
        ({"between": "%j = arith.divui %i, %i : index", "at": "%j"}, "move-window", ("%part", 3)),
        (
            {"between": "%u = tensor.insert %x into %t[%i] : T", "into": "%u"},
            "move-late",
            ("%u", 4),
        ),
    ],
)
def test_a_move_names_what_kept_it_from_being_built_in_place(change, code, culprit):
    (reason,) = only_copy(insertion(**change)).reasons
    assert (reason.code, culprit in {note[1:] for note in notes(reason)}) == (code, True)


def test_with_the_read_moved_up_the_move_is_a_saving():
    source = insertion(before=READ)
    report = explain(source).report
    assert (report.copies, [saving.kind for saving in report.savings]) == ([], ["placement"])
    assert only_copy(source, analysis_heuristic="bottom-up").reasons[0].code == "move-unoptimized"


def test_copy_before_write_is_named_first():
    codes = [reason.code for reason in only_copy(CONFLICT, copy_before_write=True).reasons]
    assert codes == ["no-analysis", "conflict"]


LOOPED = """\
func.func @f(%t: T, %big: tensor<64xf32>, %x: f32, %i: index)
    -> (f32, tensor<64xf32>, tensor<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100 : index
  %other = tensor.insert %x into %big[%i] : tensor<64xf32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%y = %x) -> f32 {
    %new = tensor.insert %y into %t[%k] : T
    %z = tensor.extract %new[%i] : T
    scf.yield %z : f32
  }
  return %r, %big, %other : f32, tensor<64xf32>, tensor<64xf32>
}"""


def test_a_small_copy_in_a_loop_comes_before_a_large_one_outside():
    report = explain(LOOPED).report
    small, large = report.copies
    assert (small.bytes, [loop.trips for loop in small.loops], large.bytes) == (16, [100], 256)
    assert "next iteration" in small.reasons[0].message
    assert "before it is returned" in large.reasons[0].message
    # Its buffer is hoisted, so that is allocated only once.
    assert [item.loops for item in report.allocations] == [(), ()]
    assert [saving.kind for saving in report.savings] == ["hoisting"]


def test_a_write_that_threads_share_is_a_race():
    source = """\
    func.func @f(%t: T, %x: f32, %m: memref<4xf32>) {
      scf.forall (%k) in (4) {
        %new = linalg.fill ins(%x : f32) outs(%t : T) -> T
        %y = tensor.extract %new[%k] : T
        memref.store %y, %m[%k] : memref<4xf32>
      }
      return
    }"""
    (item,) = explain(source).report.allocations
    assert (item.reasons[0].code, item.loops[0].trips) == ("parallel", 4)
    assert ("related", None, 2) in notes(item.reasons[0])


def test_a_load_is_copied_because_of_the_store():
    source = """\
    ml_program.global private mutable @g(dense<1.0> : T) : T
    func.func @f(%t: T, %i: index) -> f32 {
      %old = ml_program.global_load @g : T
      ml_program.global_store @g = %t : T
      %y = tensor.extract %old[%i] : T
      return %y : f32
    }"""
    reasons = {item.cause: item.reasons[0] for item in explain(source).report.copies}
    assert notes(reasons["snapshot"]) == {("definition", "%old", 3), ("write", None, 4)}
    assert "into a global" in reasons["move"].message


SHARED_FILL = """\
!M = tensor<4x4xf32>
func.func @f(%a: !M, %x: f32) -> (!M, !M, !M) {
  %e = tensor.empty() : !M
  %zero = linalg.fill ins(%x : f32) outs(%e : !M) -> !M
  %p = linalg.matmul ins(%a, %a : !M, !M) outs(%zero : !M) -> !M
  %q = linalg.matmul ins(%a, %p : !M, !M) outs(%zero : !M) -> !M
  %r = linalg.matmul ins(%a, %q : !M, !M) outs(%zero : !M) -> !M
  return %p, %q, %r : !M, !M, !M
}"""


def test_copies_of_one_fill_are_one_group_and_by_default_are_refills():
    report = explain(SHARED_FILL, analysis_heuristic="bottom-up").report
    assert [len(group.copies) for group in report.groups if group.copies] == [2]
    assert "repeat linalg.fill on line 4" in report.copies[0].reasons[0].cure
    report = explain(SHARED_FILL).report
    assert (report.copies, [saving.kind for saving in report.savings]) == ([], ["refill"] * 3)


def test_a_loop_that_swaps_buffers_explains_its_spare():
    report = explain("""\
    !M = tensor<4x4xf32>
    func.func @f(%h: !M, %n: index) -> !M {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = scf.for %k = %c0 to %n step %c1 iter_args(%old = %h) -> !M {
        %e = tensor.empty() : !M
        %new = linalg.transpose ins(%old : !M) outs(%e : !M) permutation = [1, 0]
        scf.yield %new : !M
      }
      return %r : !M
    }""").report
    (item,) = report.allocations
    assert (item.reasons[0].code, item.loops) == ("loop-spare", ())
    assert [saving.kind for saving in report.savings] == ["rotation"]


@pytest.mark.parametrize(("read", "peak"), [("%b[%i] : H", 16), ("%a[%i] : T", 24)])
def test_the_peak_counts_only_buffers_that_live_at_once(read, peak):
    report = explain(f"""\
    func.func @f(%x: f32, %i: index) -> f32 {{
      %a = tensor.splat %x : T
      %y = tensor.extract %a[%i] : T
      %b = tensor.splat %y : H
      %z = tensor.extract {read}
      return %z : f32
    }}""").report
    assert report.peak_bytes == peak


def test_a_buffer_lives_on_behind_a_join():
    report = explain("""\
    func.func @f(%t: T, %c: i1, %x: f32, %i: index) -> f32 {
      %a = tensor.splat %x : T
      %either = arith.select %c, %t, %a : T
      %b = tensor.splat %x : H
      %y = tensor.extract %b[%i] : H
      %z = tensor.extract %either[%i] : T
      return %z : f32
    }""").report
    assert report.peak_bytes == 24
