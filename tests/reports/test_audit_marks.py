"""`bufferize audit` on marks that are written by hand, and on those of mlir-opt."""

import json

import pytest
from explain_support import MODELS, TESTS, expand, notes
from support.programs import program
from support.tools import opt

from bufferize.cli.main import main
from bufferize.errors import BufferizeError
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from bufferize.reports.audit import Auditor
from bufferize.reports.trials import Checker

ANALYZE = "-one-shot-bufferize=test-analysis-only allow-return-allocs-from-loops"
MARKS = "__inplace_operands_attr__"


def marked(mark='["none", "true", "none"]', read="%t", attributes='bufferization.access = "read"'):
    return expand(f"""\
    func.func @f(%t: T {{{attributes}}}, %x: f32, %i: index) -> f32 {{
      %new = tensor.insert %x into %t[%i] {{{MARKS} = {mark}}} : T
      %old = tensor.extract {read}[%i] {{{MARKS} = ["true", "none"]}} : T
      return %old : f32
    }}""")


COPIED = '["none", "false", "none"]'


def audit(text, boundaries=None):
    return Auditor(Source(text, "m.mlir"), Options(), boundaries).audit


def by_mlir_opt(text, boundaries=True):
    return opt(text, ANALYZE + " bufferize-function-boundaries" * boundaries)


def counts(result):
    return tuple(map(len, (result.faults, result.forced, result.cautious, result.unforced)))


def test_an_in_place_write_before_a_read_is_a_fault():
    (fault,) = audit(marked()).faults
    assert notes(fault.reasons[0]) == {
        ("definition", "%t", 1),
        ("write", "%t", 2),
        ("read", "%t", 3),
    }
    assert counts(audit(marked(read="%new"))) == (0, 0, 0, 0)


def test_an_in_place_write_to_read_only_memory_is_a_fault():
    text = marked(read="%new", attributes="bufferization.writable = false")
    assert [reason.code for reason in audit(text, True).faults[0].reasons] == ["read-only"]


def test_a_copy_is_forced_only_if_something_reads_the_old_value():
    result = audit(marked(COPIED))
    assert counts(result) == (0, 1, 0, 0)
    # The access that the audited tool has inferred does not make the argument read-only.
    assert [reason.code for reason in result.forced[0].reasons] == ["conflict"]
    assert counts(audit(marked(COPIED, read="%new"))) == (0, 0, 0, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (marked().replace(MARKS, "other"), "m.mlir: error: no op has the attribute"),
        (marked().replace(MARKS, "other", 1), "m.mlir:2:14: error: 'tensor.insert' has tensor"),
        (marked("3"), "must be an array of strings, not 3"),
        (marked('"true"'), "must be an array of strings"),
        (marked("[true, true, true]"), "must be an array of strings"),
        (marked('["true"]'), "so 3 and not 1"),
        (marked('["none", "none", "none"]'), "operand #1 of 'tensor.insert' is a tensor"),
    ],
)
def test_missing_or_malformed_marks_are_refused(text, message):
    with pytest.raises(BufferizeError) as raised:
        audit(text)
    assert message in str(raised.value)


def test_the_command_exits_with_1_on_a_fault(tmp_path, capsys):
    path = tmp_path / "m.mlir"
    path.write_text(marked())
    assert main(["audit", str(path)]) == 1
    assert "error[conflict]: tensor.insert overwrites %t" in capsys.readouterr().out
    path.write_text(marked(COPIED, read="%new"))
    assert main(["audit", str(path)]) == 0
    assert "m.mlir:2:14: %t of tensor.insert, a copy of 16 B" in capsys.readouterr().out
    assert main(["audit", str(path), "--format=json", "--bufferize-function-boundaries=false"]) == 0
    (forced,) = json.loads(capsys.readouterr().out)["forced"]
    assert forced["reasons"][0]["code"] == "read-only"


@pytest.mark.mlir
@pytest.mark.parametrize(
    "name", ["switch_default_alias", "cfg_argument_written_later_block", "call_returns_fresh_twice"]
)
def test_upstreams_wrong_decisions_are_caught(name):
    result = audit(by_mlir_opt((TESTS / "cases" / f"{name}.mlir").read_text()))
    assert [(f.spot.op, f.reasons[0].code) for f in result.faults] == [
        ("tensor.insert", "conflict")
    ]


@pytest.mark.mlir
@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
@pytest.mark.sampled(4)
def test_the_models_raise_no_alarm(model):
    text = by_mlir_opt(model.read_text())
    faults, *moved = counts(audit(text))
    assert (faults, sum(moved)) == (0, text.count('"false"'))


@pytest.mark.mlir
@pytest.mark.parametrize("boundaries", [True, False])
def test_function_boundaries_are_inferred(boundaries):
    result = audit(by_mlir_opt(marked(read="%new", attributes=""), boundaries))
    assert (result.function_boundaries, counts(result)) == (boundaries, (0, not boundaries, 0, 0))


LOOP = expand("""\
func.func @f(%t: T, %u: T, %x: f32, %n: index) -> (T, T) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%a = %t) -> T {
    BODY
  }
  return %r, KEPT : T, T
}""")


@pytest.mark.mlir
def test_a_yield_that_upstream_copies_afterwards_is_no_fault():
    body = "%new = tensor.insert %x into %a[%k] : tensor<4xf32>\n scf.yield %u : tensor<4xf32>"
    text = LOOP.replace("BODY", body).replace("KEPT", "%u")
    result = audit(by_mlir_opt(text))
    assert (result.faults, [late.spot.op for late in result.late_copies]) == ((), ["scf.yield"])
    assert "memref.copy %arg1" in opt(
        text, ANALYZE.replace("test-analysis-only", "bufferize-function-boundaries")
    )


@pytest.mark.mlir
def test_a_copy_for_a_loop_that_writes_nothing_is_only_cautious():
    text = LOOP.replace("BODY", "scf.yield %a : tensor<4xf32>").replace("KEPT", "%t")
    assert counts(audit(by_mlir_opt(text))) == (0, 0, 1, 0)


@pytest.mark.mlir
@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5, 6])
@pytest.mark.sampled(3)
def test_the_short_cuts_agree_with_trying_each_operand_alone(seed):
    refused = (
        "affine_*",
        "gather",
        "scatter",
        "pack*",
        "vector_mask",
        "materialize*",
        "forall_peek",
    )
    source = Source(
        by_mlir_opt(program(seed, 6, refused)[0]).replace("bufferization.access", "my.x")
    )
    moved = Auditor(source, Options(), True).out_of_place
    checker = Checker(Job(source, Options(bufferize_function_boundaries=True)).relations, moved)
    wanted = ["violation", "violated_read"]
    before = checker.derive(wanted)
    alone = {use: checker.derive(wanted, [use]) for use in moved}
    forced = {use for use in moved if alone[use] != before}
    assert moved and checker.tried_verdicts(moved).keys() == forced
    for use, verdict in checker.sure_verdicts().items():
        all_reads = checker.derive(wanted, [use], read_shadows=[])["violated_read"]
        assert use in forced and set(verdict.conflicts) <= set(all_reads)


@pytest.mark.mlir
def test_putting_an_updated_slice_back_corrupts_nothing():
    text = by_mlir_opt(
        expand("""\
    func.func @f(%t: T, %x: f32, %i: index) -> (T, f32) {
      %part = tensor.extract_slice %t[1] [2] [1] : T to H
      %new = tensor.insert %x into %part[%i] : H
      %all = tensor.insert_slice %new into %t[1] [2] [1] : H into T
      %y = tensor.extract %new[%i] : H
      return %all, %y : T, f32
    }""")
    )
    assert counts(audit(text)) == (0, 0, 0, 0)
    shifted = audit(text.replace("into %arg0[1]", "into %arg0[2]"))
    assert "tensor.insert_slice" in {fault.spot.op for fault in shifted.faults}
