"""Each kind of cure removes its copy or allocation, and is not offered where it would not."""

from typing import NamedTuple, get_args

import pytest
from explain_support import CONFLICT, TEMPORARIES, explain, insertion, job_of, only_copy

from bufferize.job import Job
from bufferize.reports.explanation import Explanation
from bufferize.reports.report import Remedy

IDENTITY = "identity-layout-map"
WRITE = """\
func.func @f(%t: T, %m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %root = tensor.cast %t : T to T
  %new = tensor.insert %x into %root[%i] : T
  %r = tensor.extract %new[%i] : T
  return %r : f32
}"""
READ_ONLY = WRITE.replace("%t: T", "%t: T {bufferization.writable = false}")
CAST = "tensor.cast %t : T to T"
FLATTEN = """\
func.func @f(%t: tensor<2x2xf32>, %i: index) -> f32 {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into T
  %r = tensor.extract %flat[%i] : T
  return %r : f32
}"""
SLICE = """\
func.func @f(%t: T) -> H {
  %part = tensor.extract_slice %t[1] [2] [1] : T to H
  return %part : H
}"""
EXP = """\
func.func @f(%t: T, %i: index) -> f32 {
  %e = tensor.empty() : T
  %a = linalg.exp ins(%t : T) outs(%e : T) -> T
  %r = tensor.extract %a[%i] : T
  return %r : f32
}"""
TRANSPOSE = """\
!M = tensor<2x2xf32>
func.func @f(%m: !M, %n: !M) -> !M {
  %e = tensor.empty() : !M
  %t = linalg.transpose ins(%m : !M) outs(%e : !M) permutation = [1, 0]
  %r = linalg.add ins(%t, %n : !M, !M) outs(%n : !M) -> !M
  return %r : !M
}"""
TWO_FILLS = """\
func.func @f(%x: f32, %i: index) -> (T, T) {
  %zero = tensor.splat %x : T
  %a = tensor.insert %x into %zero[%i] : T
  %b = tensor.insert %x into %zero[%i] : T
  return %a, %b : T, T
}"""
GLOBAL = """\
ml_program.global private mutable @g(dense<1.0> : T) : T
func.func @f(%t: T, %i: index) -> f32 {
  %old = ml_program.global_load @g : T
  ml_program.global_store @g = %t : T
  %y = tensor.extract %old[%i] : T
  return %y : f32
}"""
LOOP = """\
func.func @f(%t: T, %n: index) -> (T, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%old = %t) -> T {
    %e = tensor.empty() : T
    %new = linalg.exp ins(%old : T) outs(%e : T) -> T
    scf.yield %new : T
  }
  %y = tensor.extract %t[%n] : T
  return %r, %y : T, f32
}"""
UNRANKED = """\
func.func @f(%t: tensor<*xf32>) -> tensor<*xf32> {
  %r = bufferization.alloc_tensor() copy(%t) : tensor<*xf32>
  return %r : tensor<*xf32>
}"""
READ = "%y = tensor.extract %t[%i] : T"
OFFSET = "%j = arith.divui %i, %i : index"
UPDATE = "%u = tensor.insert %x into %t[%i] : T"
REREAD = "%y = tensor.extract %part[%i] : H"
GENERATE = "tensor.generate { ^bb0(%k: index): tensor.yield %x : f32 } : H"
FILL = "linalg.fill ins(%x : f32) outs(%e : H) -> H"
FRESH = insertion(before="%e = bufferization.alloc_tensor() : H").replace(GENERATE, FILL)
STRIDED = insertion().replace("[2] [1]", "[2] [%i]")


def raised(text, line, above):
    """Move a line of a program in front of another."""
    lines = text.split("\n")
    lines.insert(above - 1, lines.pop(line - 1))
    return "\n".join(lines)


class Case(NamedTuple):
    """`says` is in the advice on `text`. To follow it gives `edited` and the options `changed`."""

    remedy: str
    code: str
    says: str
    text: str
    options: dict = {}  # noqa: RUF012
    edited: str | None = None
    changed: dict = {}  # noqa: RUF012


def by_option(remedy, code, says, text, options, **changed):
    return Case(remedy, code, says, text, options, changed=changed)


def by_edit(remedy, code, says, text, edited, **options):
    return Case(remedy, code, says, text, options, edited)


def by_moving(code, text, line, above):
    ops = [text.split("\n")[k - 1].split("= ", 1)[-1].split()[0] for k in (line, above)]
    ops = ["ml_program.global_store" if op.startswith("%") else op for op in ops]
    says = f"move {ops[0]} on line {line} above {ops[1]} on line {above}"
    return by_edit("move-up", code, says, text, raised(text, line, above))


# fmt: off
CASES = [
    by_option("function-boundaries", "read-only", "pass 'bufferize-function-boundaries'", WRITE,
              {"bufferize_function_boundaries": False}, bufferize_function_boundaries=True),
    by_option("default-analysis", "no-analysis", "drop 'copy-before-write',", WRITE,
              {"copy_before_write": True}, copy_before_write=False),
    by_option("default-analysis", "move-unoptimized", "drop 'analysis-heuristic',", insertion(),
              {"analysis_heuristic": "top-down"}, analysis_heuristic="default"),
    by_option("no-filter", "read-only", "drop the op filter",
              WRITE.replace(CAST, "linalg.exp ins(%t : T) outs(%t : T) -> T"),
              {"dialect_filter": ("tensor", "func"), "allow_unknown_ops": True}, dialect_filter=()),
    by_option("identity-boundaries", "layout", f"'function-boundary-type-conversion={IDENTITY}'",
              FLATTEN, {}, function_boundary_type_conversion=IDENTITY),
    by_option("identity-unknown", "layout", f"'unknown-type-conversion={IDENTITY}'", FLATTEN,
              {"bufferize_function_boundaries": False}, unknown_type_conversion=IDENTITY),
    by_option("strided-boundaries", "boundary-layout", "drop 'function-boundary-type-conversion'",
              SLICE, {"function_boundary_type_conversion": IDENTITY},
              function_boundary_type_conversion="infer-layout-map"),
    by_option("out-params", "returned", "pass 'out-params'",
              "func.func @f(%x: f32) -> T {\n%a = tensor.splat %x : T\nreturn %a : T }", {},
              out_params=True),
    by_option("optimize-for-memory", "new-buffer", "pass 'optimize-for=memory'", TRANSPOSE, {},
              optimize_for="memory"),
    by_option("plan-memory", "new-buffer", "leaves 1 allocation in place of 2", TEMPORARIES, {},
              plan_memory=True),
    by_moving("conflict", CONFLICT, 3, 2),
    by_edit("move-up", "conflict", "or let it read %new in place of %t", CONFLICT,
            CONFLICT.replace("extract %t", "extract %new")),
    by_moving("move-busy", insertion(between=READ), 4, 3),
    by_moving("move-needed", insertion(after=REREAD), 6, 5),
    by_moving("global-stored", GLOBAL, 5, 4),
    by_moving("loop-spare", LOOP, 9, 4),
    by_edit("compute-early", "move-window", "offsets and sizes of tensor.insert_slice on line 5",
            insertion(between=OFFSET, at="%j"), insertion(before=OFFSET, at="%j")),
    by_edit("compute-early", "move-late", "above tensor.generate on line 3, by moving 1 op",
            insertion(between=UPDATE, into="%u"), insertion(before=UPDATE, into="%u")),
    by_edit("writable-argument", "read-only", "mark it 'bufferization.writable = true'", READ_ONLY,
            READ_ONLY.replace("false", "true")),
    by_edit("writable-argument", "new-buffer", "if callers can spare %t", EXP,
            EXP.replace("%t: T", "%t: T {bufferization.writable = true}")),
    by_edit("writable-memref", "read-only", "'restrict writable'",
            *(WRITE.replace(CAST, f"bufferization.to_tensor %m {flags} : memref<4xf32> to T")
              for flags in ("restrict", "restrict writable"))),
    by_edit("repeat-fill", "conflict", "repeat tensor.splat on line 2", TWO_FILLS,
            TWO_FILLS.replace("%a = tensor.insert %x into %zero",
                              "%own = tensor.splat %x : T\n%a = tensor.insert %x into %own"),
            analysis_heuristic="bottom-up"),
    by_edit("plain-empty", "move-fresh", "in a tensor.empty", FRESH,
            FRESH.replace("bufferization.alloc_tensor", "tensor.empty")),
    by_edit("constant-strides", "move-repeats", "constant strides", STRIDED, insertion()),
    by_edit("ranked-type", "unranked", "give %r a ranked type", UNRANKED,
            UNRANKED.replace("*", "4")),
]
# fmt: on


def advised(report, remedy):
    items = [*report.copies, *report.allocations]
    return [item for item in items if any(reason.remedy == remedy for reason in item.reasons)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.remedy}-{case.code}")
def test_to_follow_a_cure_removes_the_cost(case):
    before = explain(case.text, **case.options).report
    item = next(i for i in advised(before, case.remedy) if i.reasons[0].code == case.code)
    assert case.says in item.reasons[0].cure
    after = explain(case.edited or case.text, **case.options | case.changed).report
    if item.kind == "copy":
        assert len(after.copies) < len(before.copies)
        assert case.code not in {copy.reasons[0].code for copy in after.copies}
    else:
        assert after.heap_allocations < before.heap_allocations
        assert len(after.copies) <= len(before.copies)
    assert advised(after, case.remedy) == []


def test_to_undo_an_edit_of_saved_decisions_removes_its_copy():
    job = job_of(WRITE)
    edited = Job(job.source, job.options, decided={"out_of_place": job.relations["model_writes"]})
    (item,) = Explanation(edited).report.copies
    assert (item.reasons[0].code, item.reasons[0].remedy) == ("given", "undo-edit")
    restored = Job(job.source, job.options, decided={"out_of_place": []})
    assert Explanation(restored).report.copies == []


def test_every_kind_of_cure_is_applied_above():
    assert {case.remedy for case in CASES} | {"undo-edit"} == set(get_args(Remedy))


def test_a_read_takes_the_ops_that_it_needs_with_it():
    text = CONFLICT.replace(
        "%old = tensor.extract %t[%i]", f"{OFFSET} %old = tensor.extract %t[%j]"
    )
    assert "on line 3, with the op that it needs, above" in only_copy(text).reasons[0].cure


@pytest.mark.parametrize(
    ("text", "options"),
    [
        pytest.param(
            CONFLICT.replace(
                "%old = tensor.extract %t[%i]",
                "%y = tensor.extract %new[%i] : T  %k = arith.fptoui %y : f32 to i32 "
                "%j = arith.index_cast %k : i32 to index  %old = tensor.extract %t[%j]",
            ),
            {},
            id="the read depends on the write",
        ),
        pytest.param(
            CONFLICT.replace("%i: index", "%i: index, %m: memref<index>").replace(
                "%old = tensor.extract %t[%i]",
                "%j = memref.load %m[] : memref<index>  %old = tensor.extract %t[%j]",
            ),
            {},
            id="the read depends on memory",
        ),
        pytest.param(
            insertion(between=READ, after=REREAD.replace("%y", "%z")),
            {},
            id="a second obstacle lies behind the first",
        ),
        pytest.param(
            FLATTEN.replace("%t: tensor<2x2xf32>", "%big: tensor<4x4xf32>").replace(
                "%flat =",
                "%t = tensor.extract_slice %big[0, 0] [2, 2] [1, 1] "
                ": tensor<4x4xf32> to tensor<2x2xf32>  %flat =",
            ),
            {},
            id="a slice has strides whatever the argument has",
        ),
        pytest.param(insertion(part="%h"), {}, id="an argument is inserted"),
        pytest.param(
            WRITE.replace(CAST, '"my.op"() : () -> T'),
            {"allow_unknown_ops": True, "dialect_filter": ("tensor", "func")},
            id="no filter would give the op a model",
        ),
    ],
)
def test_no_cure_is_offered_that_would_not_work(text, options):
    (reason,) = only_copy(text, **options).reasons
    assert reason.remedy is None and reason.cure.startswith("no cure is known; it is needed since ")


def test_a_private_function_is_not_told_to_take_out_params():
    text = "func.func private @f(%x: f32) -> T {\n%a = tensor.splat %x : T\nreturn %a : T }"
    ((reason,),) = (item.reasons for item in explain(text).report.allocations)
    assert (reason.code, reason.remedy) == ("returned", None)


def test_an_option_that_is_on_is_not_advised():
    explanation = explain(TEMPORARIES, plan_memory=True)
    cures = {item.reasons[0].cure for item in explanation.report.allocations}
    assert cures == {"no cure is needed; 'plan-memory' has put it into an arena"}
    assert explanation.text().endswith("\nthat leaves 1 allocation\n")


def test_a_trial_does_not_call_the_callbacks_again():
    calls = []
    explain(FLATTEN, memcpy_fn=lambda source, target: calls.append(source))
    assert len(calls) == 1
