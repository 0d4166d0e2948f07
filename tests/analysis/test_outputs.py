"""rules/outputs.dl lists all that Python reads of the derived relations, and nothing else."""

import ast
import sys
from pathlib import Path

import pytest

import bufferize
from bufferize import datalog
from bufferize.analysis.relations import Relations, main_program
from bufferize.cli.main import main

PACKAGE = Path(bufferize.__file__).parent
# These have rules of their own, in which the same names mean other things.
OTHER_PROGRAMS = {"memory", "verifier", "datalog"}
SOURCE = """\
!T = tensor<4xf32>
func.func @f(%t: !T, %x: f32, %i: index) -> (!T, !T, f32) {
  %new = tensor.insert %x into %t[%i] : !T
  %old = tensor.extract %t[%i] : !T
  %e = tensor.empty() : !T
  %a = linalg.fill ins(%x : f32) outs(%e : !T) -> !T
  %r = scf.for %k = %i to %i step %i iter_args(%b = %a) -> !T {
    %c = tensor.insert %x into %b[%k] : !T
    scf.yield %c : !T
  }
  return %new, %r, %old : !T, !T, f32
}"""
DERIVED = {name for name, each in main_program().relations.items() if not each.is_input}
PUBLIC = {name for name, each in main_program().relations.items() if each.is_output}


@pytest.fixture(scope="module")
def internal():
    return {name for (name,) in Relations({})["internal_output"]}


@pytest.fixture
def fetched(monkeypatch):
    """The names that are asked of the main rules, through any module's `evaluate`."""
    names, evaluate = set(), datalog.evaluate

    def recording(program, facts, wanted, engine):
        wanted = list(wanted)
        names.update(wanted if "internal_output" in program.relations else ())
        return evaluate(program, facts, wanted, engine)

    for name, module in list(sys.modules.items()):
        if name.startswith("bufferize") and vars(module).get("evaluate") is evaluate:
            monkeypatch.setattr(module, "evaluate", recording)
    yield names
    # A module that was first imported meanwhile has taken the stand-in.
    for name, module in list(sys.modules.items()):
        if name.startswith("bufferize") and vars(module).get("evaluate") is recording:
            module.evaluate = evaluate


def test_the_commands_fetch_exactly_what_is_listed(fetched, internal, tmp_path, monkeypatch):
    from bufferize.cli.opt import main as opt

    monkeypatch.chdir(tmp_path)
    Path("f.mlir").write_text(SOURCE)
    file = ["f.mlir", "--bufferize-function-boundaries"]
    marks = ["--test-analysis-only", "--print-conflicts", "--analysis-heuristic", "top-down"]
    for words in (
        ["explain", *file, "--allow-return-allocs-from-loops=false"],
        ["rewrite", *file, *marks, "-o", "marked.mlir"],
    ):
        assert main(words) == 0
    # An operand that is out of place for no reason makes the audit try all that it has.
    marked = Path("marked.mlir").read_text()
    Path("marked.mlir").write_text(marked.replace('["none", "true"]', '["none", "false"]'))
    assert main(["audit", "marked.mlir"]) == 0
    assert opt(["f.mlir", "-eliminate-empty-tensors", "-o", "out.mlir"]) == 0
    assert fetched & DERIVED - PUBLIC == internal


def test_no_module_names_a_relation_that_is_not_listed(internal):
    """This also sees the paths that the commands above do not take."""
    named = {
        node.value
        for path in PACKAGE.rglob("*.py")
        if path.relative_to(PACKAGE).parts[0] not in OTHER_PROGRAMS
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    # A name of one word, such as "join", is also plain English. Python only supplies the one left.
    assert {name for name in named & DERIVED if "_" in name} - PUBLIC - internal == {"use_on_trial"}
