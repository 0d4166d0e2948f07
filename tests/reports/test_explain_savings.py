"""Savings, lifetimes and totals show what was emitted, and a cap that costs a saving is named."""

import pytest
from explain_support import TEMPORARIES, explain, job_of, only_copy

from bufferize.errors import BufferizeError
from bufferize.reports import check_max_copies

STEPS = "%c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index"
EXP = """\
func.func @f(%t: T {attribute}) -> T {{
  %e = tensor.empty() : T
  %a = linalg.exp ins(%t : T) outs(%e : T) -> T
  return %a : T
}}"""
BRANCH = """\
func.func @f(%c: i1, %x: f32, %y: f32) -> T {
  %r = scf.if %c -> T {
    %a = tensor.splat %x : T
    scf.yield %a : T
  } else {
    %b = tensor.splat %y : T
    scf.yield %b : T
  }
  return %r : T
}"""
BROADCAST = """\
!M = tensor<2x2xf32>
func.func @f(%h: H, %m: !M) -> !M {
  %e = tensor.empty() : !M
  %b = linalg.broadcast ins(%h : H) outs(%e : !M) dimensions = [0]
  %n = linalg.exp ins(%m : !M) outs(%m : !M) -> !M
  %r = linalg.add ins(%b, %n : !M, !M) outs(%n : !M) -> !M
  return %r : !M
}"""
SCAN = f"""\
!O = tensor<1xf32>
func.func @f(%t: T) -> T {{
  {STEPS}  %c4 = arith.constant 4 : index
  %e = tensor.empty() : T
  %r = scf.for %k = %c0 to %c4 step %c1 iter_args(%stack = %e) -> T {{
    %old = tensor.extract_slice %t[%k] [1] [1] : T to !O
    %new = linalg.exp ins(%old : !O) outs(%old : !O) -> !O
    %next = tensor.insert_slice %new into %stack[%k] [1] [1] : !O into T
    scf.yield %next : T
  }}
  return %r : T
}}"""
PREFIX = """\
func.func @f(%x: f32, %i: index) -> (tensor<6xf32>, f32) {
  %a = tensor.from_elements %x, %x : H
  %b = tensor.from_elements %x, %x : H
  %ab = tensor.concat dim(0) %a, %b : (H, H) -> T
  %y = tensor.extract %ab[%i] : T
  %c = tensor.from_elements %y, %y : H
  %abc = tensor.concat dim(0) %a, %b, %c : (H, H, H) -> tensor<6xf32>
  return %abc, %y : tensor<6xf32>, f32
}"""
RELAY = """\
!R = tensor<1x2xf32>
func.func @f(%h: H, %m: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %e = tensor.empty() : !R
  %row = linalg.broadcast ins(%h : H) outs(%e : !R) dimensions = [0]
  %r = tensor.insert_slice %row into %m[0, 0] [1, 2] [1, 1] : !R into tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}"""


@pytest.mark.parametrize(
    ("kind", "text", "options", "says", "costs"),
    [
        ("donation", EXP.format(attribute="{tf.aliasing_output = 0}"), {}, "donated %t", (0, 0)),
        ("out-parameter", EXP.format(attribute=""), {"out_params": True}, "%a lies in", (0, 0)),
        ("shared branch", BRANCH, {}, "leave %r in one buffer", (0, 1)),
        ("delayed broadcast", BROADCAST, {"optimize_for": "memory"}, "add on line 6", (0, 1)),
        ("restacking", SCAN, {}, "updates %t where it lies", (0, 0)),
        ("prefix", PREFIX, {}, "takes %ab in place of its parts", (0, 1)),
        ("relay", RELAY, {}, "%row is a view of %h", (1, 0)),
    ],
    ids=lambda each: each if isinstance(each, str) and "\n" not in each else "",
)
def test_a_saving_is_named(kind, text, options, says, costs):
    explanation = explain(text, **options)
    (saving,) = (each for each in explanation.report.savings if each.kind == kind)
    assert says in saving.text and f"\n  {kind}: " in explanation.text()
    assert (len(explanation.report.copies), len(explanation.report.allocations)) == costs


TURNS = f"""\
func.func @f(%x: f32, %n: index) -> f32 {{
  {STEPS}
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%s = %x) -> f32 {{
    %a = tensor.splat %s : T
    %y = tensor.extract %a[%k] : T
    %b = tensor.splat %y : T
    %z = tensor.extract %b[%k] : T
    scf.yield %z : f32
  }}
  %c = tensor.splat %r : T
  %w = tensor.extract %c[%n] : T
  return %w : f32
}}"""


def test_buffers_that_take_turns_have_one_lifetime():
    report = explain(TURNS).report
    (life,) = report.lifetimes
    assert [saving.kind for saving in report.savings] == ["reuse", "reuse", "hoisting"]
    assert {saving.other.value for saving in report.savings[:2]} == {"%a"}
    assert set(report.memory.values()) == {life.spot.point}
    assert life.first < life.spot.point and life.last >= max(report.memory)


def test_under_a_plan_nothing_is_hoisted_or_pooled():
    report = explain(TURNS, plan_memory=True).report
    assert (report.savings, len(report.lifetimes), report.peak_bytes) == ((), 3, 16)
    assert {item.reasons[0].code for item in report.allocations} == {"new-buffer"}


def test_a_workspace_leaves_no_allocation():
    last = explain(TEMPORARIES, workspace_argument=True).text().splitlines()[-2:]
    assert "packs 2 buffers of @f into the workspace argument" in last[0]
    assert last[1] == "that leaves 0 allocations"


def test_an_argument_is_copied_into_its_out_parameter():
    (reason,) = only_copy("func.func @f(%t: T) -> T { return %t : T }", out_params=True).reasons
    assert reason.message.startswith("func.return copies %t into an out-parameter because")


def test_results_that_swap_their_donated_arguments_are_staged():
    report = explain("""\
    func.func @f(%t: T {tf.aliasing_output = 0}, %u: T {tf.aliasing_output = 1}) -> (T, T) {
      return %u, %t : T, T
    }""").report
    assert sorted(item.cause for item in report.copies) == ["move", "move", "staging"]
    ((reason,),) = (item.reasons for item in report.allocations)
    assert reason.message == "%t may lie in the donated %t, which func.return fills"
    assert report.savings == ()


CONVERSION = """\
func.func @f(%t: T, %d: tensor<4xf64>, %m: memref<4xf32>, %n: memref<4xf32>) -> tensor<4xf64> {
  linalg.copy ins(%m : memref<4xf32>) outs(%n : memref<4xf32>)
  %r = linalg.copy ins(%t : T) outs(%d : tensor<4xf64>) -> tensor<4xf64>
  return %r : tensor<4xf64>
}"""


def test_each_linalg_copy_in_the_output_is_counted():
    job, explanation = job_of(CONVERSION), explain(CONVERSION)
    (item,) = explanation.report.copies
    assert (item.reasons[0].code, item.bytes) == ("move-converts", 32)
    assert "also keeps 1 copy that the input has on memrefs" in explanation.text()
    rewritten = job.rewrite()
    assert rewritten.module.text().count("linalg.copy") == 2
    check_max_copies(job, rewritten, 1)
    with pytest.raises(BufferizeError, match="converts the elements of %t"):
        check_max_copies(job, rewritten, 0)


def test_allocations_are_grouped_by_why_they_overwrite_nothing():
    report = explain("""\
    func.func @f(%h: H, %x: f32, %i: index) -> f32 {
      %a = tensor.from_elements %x, %x, %x, %x : T
      %e = tensor.empty() : T
      %b = linalg.exp ins(%a : T) outs(%e : T) -> T
      %f = tensor.empty() : H
      %c = linalg.exp ins(%h : H) outs(%f : H) -> H
      %p = tensor.extract %a[%i] : T
      %q = tensor.extract %b[%i] : T
      %r = tensor.extract %c[%i] : H
      return %r : f32
    }""").report
    assert [group.lead.reasons[0].message.partition(", ")[2] for group in report.groups] == [
        "since it has no input to overwrite",
        "since its input %a is needed afterwards",
        "since its input %h is the caller's",
    ]


def function(lines, result="%r : f32"):
    head = "func.func @f(%t: !L, %u: !L, %c: i1, %x: f32, %i: index)"
    types = "!L = tensor<99xf32>\n!O = tensor<1xf32>\n"
    body = "\n".join(lines)
    return f"{types}{head} -> {result.split()[-1]} {{\n{body}\nreturn {result} }}"


def windows(n):
    return function(
        [
            *(f"%s{k} = tensor.extract_slice %t[{k}] [1] [1] : !L to !O" for k in range(n)),
            "%new = tensor.insert %x into %s0[%i] : !O",
            *(f"%y{k} = tensor.extract %s{k}[%i] : !O" for k in range(1, n)),
            "%r = tensor.extract %new[%i] : !O",
        ]
    )


def joins(n):
    lines = [f"%j{k} = arith.select %c, %t, %u : !L" for k in range(n)]
    return function([*lines, "%r = tensor.insert %x into %t[%i] : !L"], "%r : !L")


def overwrites(n):
    fill = "%f{0} = linalg.fill ins(%x : f32) outs(%t : !L) -> !L "
    read = "%y{0} = tensor.extract %f{0}[%i] : !L"
    return function([(fill + read).format(k) for k in range(n)], "%x : f32")


def insertions(n):
    lines = [f"%p{k} = tensor.from_elements %x : !O" for k in range(n)]
    insert = "%t{1} = tensor.insert_slice %p{0} into %t{2}[{0}] [1] [1] : !O into !L"
    return function(lines + [insert.format(k, k + 1, k or "") for k in range(n)], f"%t{n} : !L")


def wait(n):
    reads = [f"%y{k} = tensor.extract %t[%i] : !L" for k in range(n)]
    halves = [f"%{name} = tensor.from_elements %x : !O" for name in "ab"]
    concat = "%r = tensor.concat dim(0) %a, %b : (!O, !O) -> H"
    return function([halves[0], *reads, halves[1], concat], "%r : H")


def transposed(n):
    return f"""\
    !M = tensor<{n}x{n}xf32>
    func.func @f(%m: !M, %n: !M) -> !M {{
      %e = tensor.empty() : !M
      %t = linalg.transpose ins(%m : !M) outs(%e : !M) permutation = [1, 0]
      %r = linalg.add ins(%t, %n : !M, !M) outs(%n : !M) -> !M
      return %r : !M
    }}"""


# For each cap: a size of its program within it, and one past it.
CAPS = {
    windows: (64, 65),
    joins: (64, 65),
    overwrites: (8, 9),
    insertions: (65, 66),
    wait: (50, 200),
    transposed: (128, 127),
}


@pytest.mark.parametrize("program", CAPS)
def test_a_cap_that_costs_a_saving_is_named(program):
    within, past = (explain(program(n)) for n in CAPS[program])
    assert within.report.copies == [] and "the cap" not in within.text()
    assert len(within.report.allocations) < len(past.report.allocations)
    (reason, *_) = past.report.groups[0].lead.reasons
    assert reason.cap == program.__name__ and "it is needed" not in reason.cure
    assert f"the rules gave up at the cap '{reason.cap}'" in past.text()


def test_every_cap_is_tried_above():
    caps = {name for name, _ in job_of(TEMPORARIES).relations["limit"]}
    assert caps == {program.__name__ for program in CAPS}
