"""Flags, files and formats of `bufferize-opt`."""

import csv
import json
import os
import subprocess
import sys

import pytest
from support import tools
from support.opt import BUFFERIZE, CONFLICT, NO_TOOL, TEMPORARY, TESTS, TOOL, failure, output, run

from bufferize.cli.opt.flags import FLAGS
from bufferize.cli.opt.passes import OWN_PASSES

UNKNOWN_OP = 'func.func @u(%t: tensor<f32>) {\n  "my.op"(%t) : (tensor<f32>) -> ()\n  return\n}\n'


@pytest.mark.parametrize("spelling", [["-o", "{}"], ["--o", "{}"], ["-o={}"], ["--o={}"]])
def test_a_file_gives_what_standard_input_does(tmp_path, spelling):
    source, target = tmp_path / "mon modèle.mlir", tmp_path / "résultat final.mlir"
    source.write_text(CONFLICT)
    assert output("", str(source), "-" + BUFFERIZE, *(w.format(target) for w in spelling)) == ""
    assert target.read_text() == output(CONFLICT, "-", BUFFERIZE, "-mlir-disable-threading")
    assert "memref.copy" in target.read_text()


def test_a_failure_keeps_the_old_output(tmp_path):
    target = tmp_path / "out.mlir"
    target.write_text("old")
    failure(f"{CONFLICT}// -----\nnonsense", "-split-input-file", "-o", str(target))
    assert target.read_text() == "old"


def test_parts_fail_alone_and_keep_their_lines():
    source = f"{CONFLICT}// ----- a title\nnonsense\n// -----\n{TEMPORARY}"
    status, data, errors = run(source, "-split-input-file", BUFFERIZE)
    assert status == 1
    assert errors.startswith("<stdin>:7:1: error: ")
    parts = [output(CONFLICT, BUFFERIZE), "", output(TEMPORARY, BUFFERIZE)]
    assert data.decode().split("// -----\n") == parts


def test_markers_can_be_chosen():
    text = output(
        f"{CONFLICT}====\n{CONFLICT}", "-split-input-file=====", "-output-split-marker=//"
    )
    assert text == f"{output(CONFLICT)}//\n{output(CONFLICT)}"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o"], "'-o' needs a value"),
        (["a.mlir", "b.mlir"], "only one input"),
        (["missing.mlir"], "missing.mlir: error: cannot read"),
        (["-split-input-fiel"], "did you mean 'split-input-file'?"),
        (["-emit-bytecode=maybe"], "must be true or false"),
        (["-emit-bytecode-version=x"], "must be a whole number"),
        (["-emit-bytecode", "-emit-bytecode-version=99"], "cannot write this module as bytecode"),
        (["-allow-unknown-ops"], 'write -one-shot-bufferize="allow-unknown-ops"'),
        (["-one-shot-bufferize=alow-unknown-ops"], "did you mean 'allow-unknown-ops'?"),
        (["-memory-plan=plan.json", BUFFERIZE], "needs -one-shot-bufferize"),
        (["-memory-plan=plan.txt"], "must end in .json or .csv"),
    ],
)
def test_a_mistake_is_named(flags, message):
    assert message in failure(CONFLICT, *flags)


def test_a_switch_can_be_turned_off():
    assert output(CONFLICT, "-mlir-print-op-generic=false") == output(CONFLICT)
    assert '"func.func"' in output(CONFLICT, "-mlir-print-op-generic=1")


def test_help_and_the_manual_list_every_flag_and_pass():
    for text in (output("", "--help"), (TESTS.parent / "docs/bufferize-opt.md").read_text()):
        assert [name for name in (*FLAGS, *OWN_PASSES) if f"-{name}" not in text] == []
    assert "(MLIR 22)" in output("", "--version")


@pytest.mark.parametrize("source", [UNKNOWN_OP, "func.func private @f(!my.type)"])
def test_an_unregistered_dialect_needs_its_flag(source):
    assert "unregistered dialect, 'my'" in failure(source)
    assert "my." in output(source, "-allow-unregistered-dialect")


def test_the_other_dialects_of_mlir_opt_need_no_flag():
    assert '"test.op"' in output('"test.op"() : () -> !test.type')
    assert "index.constant 1" in output("%0 = index.constant 1")
    assert "only in generic form" in failure("%0 = async.runtime.create : !async.token", NO_TOOL)


def test_locations_name_the_input(tmp_path):
    source = tmp_path / 'a "b".mlir'
    source.write_text(CONFLICT)
    text = output("", str(source), BUFFERIZE, "-mlir-print-debuginfo", "-mlir-print-local-scope")
    assert 'a \\22b\\22.mlir":2:10)' in text
    assert "#loc" not in text


def test_bytecode_holds_the_module_and_its_locations():
    bytecode = run(CONFLICT, BUFFERIZE, "-emit-bytecode").data
    assert bytecode.startswith(b"ML\xefR")
    flag = "-mlir-print-debuginfo"
    assert output(bytecode, flag) == output(CONFLICT, BUFFERIZE, flag)


@pytest.mark.mlir
def test_bytecode_goes_to_and_from_mlir_opt():
    def peer(data, *flags):
        command = [tools.mlir_tool("mlir-opt"), *flags]
        return subprocess.run(command, input=data, capture_output=True, check=True).stdout

    model = (TESTS / "models/tiny/mlp_train.mlir").read_bytes()
    ours = run(peer(model, "-emit-bytecode"), BUFFERIZE, "-emit-bytecode").data
    assert peer(ours) == peer(run(model, BUFFERIZE).data)


def test_large_constants_can_be_left_out():
    assert "__elided__" in output(TEMPORARY, "-mlir-elide-elementsattrs-if-larger", "1")


def test_the_module_can_be_shown_between_passes():
    errors = run(CONFLICT, "-cse", BUFFERIZE, "-mlir-print-ir-after-all").errors
    _, first, second = errors.split("// -----// IR Dump After ")
    assert "tensor.insert" in first
    assert "memref.store" in second


def test_the_memory_plan_is_written_as_json_or_csv(tmp_path):
    for name in ("plan.json", "plan.csv"):
        output(TEMPORARY, f"{BUFFERIZE} plan-memory", f"-memory-plan={tmp_path / name}")
    (arena,) = json.loads((tmp_path / "plan.json").read_text())["arenas"]
    (row,) = csv.DictReader((tmp_path / "plan.csv").read_text().splitlines())
    assert (arena["function"], arena["buffers"][0]["bytes"]) == ("g", 16)
    assert (row["function"], row["bytes"]) == ("g", "16")


def test_the_command_loads_descriptions_of_ops(tmp_path):
    ops = tmp_path / "ops.toml"
    ops.write_text('[my.op]\nreads = [0]\ncall = "consume"\n')
    flags = [f"--ops={ops}", "-allow-unregistered-dialect", BUFFERIZE]
    assert "call @consume" in tools.pipe(TOOL, flags, UNKNOWN_OP)


def test_the_command_starts_without_heavy_imports():
    done = subprocess.run(
        [TOOL, BUFFERIZE],
        input=TEMPORARY,
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"},
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout == output(TEMPORARY, BUFFERIZE)
    assert "bufferize.job" in imported
    assert not imported & {"argparse", "numpy", "pandas", "iree.compiler.tools"}


def test_deferred_modules_are_whole_when_they_are_used():
    script = """
from bufferize.cli.opt import main
main(["-one-shot-bufferize", "-o", "/dev/null"])
from iree.compiler import compile_str, ir
from iree.compiler.dialects import arith
with ir.Context(), ir.Location.unknown():
    print(compile_str.__name__, arith.ConstantOp(ir.IndexType.get(), 3))
"""
    printed = tools.pipe(sys.executable, ["-c", script], TEMPORARY)
    assert printed.split() == ["compile_str", "%c3", "=", "arith.constant", "3", ":", "index"]


def test_the_command_runs_the_engine_in_a_child_for_a_large_input():
    script = """
import sys
from bufferize.cli import opt

def run(argv, run=opt._run):  # By now the process is set up as the command's.
    from bufferize.datalog import clingo_engine
    clingo_engine._FEW_FACTS = 0
    return run(argv)

opt._run = run
opt.main()
"""
    printed = tools.pipe(sys.executable, ["-c", script, BUFFERIZE], CONFLICT)
    assert printed == output(CONFLICT, BUFFERIZE)


def test_the_command_keeps_one_grounder_however_often_it_runs_the_rules():
    script = """
import gc, os
from bufferize.cli import opt

def count(status, leave=os._exit):
    print(sum(type(each).__name__ == "Grounder" for each in gc.get_objects()), flush=True)
    leave(status)

os._exit = count
opt.main()
"""
    flag = "-one-shot-bufferize=bufferize-function-boundaries analysis-heuristic=bottom-up"
    assert tools.pipe(sys.executable, ["-c", script, flag, "-o", os.devnull], CONFLICT) == "1\n"


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([TOOL], input=CONFLICT.encode(), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


XDSL_CASES = """
    affine_loop_carries_tensor cfg_argument_written_later_block compute_then_insert
    disjoint_rows_update forall_whole_tile global_snapshot identity_call_window_flatten
    loop_conditional_update loop_reshapes_carried materialize_in_loop private_callee_dealloc
    switch_default_alias unranked_copy_hoisted
"""
"""They are named, since xDSL lacks some attributes that other cases use, such as `sparse<>`."""


@pytest.mark.parametrize(
    "files",
    [[f"cases/{name}" for name in XDSL_CASES.split()], ["models/tiny/mlp_train"]],
    ids=["cases", "model"],
)
def test_xdsl_reads_generic_output(files):
    from xdsl.context import Context
    from xdsl.dialects import get_all_dialects
    from xdsl.parser import Parser

    context = Context(allow_unregistered=True)
    for name, load in get_all_dialects().items():
        context.register_dialect(name, load)
    paths = [TESTS / f"{name}.mlir" for name in files]
    flags = ["-split-input-file", "-allow-unregistered-dialect", "-mlir-print-op-generic"]
    joined = "\n// -----\n".join(path.read_text() for path in paths)
    text = output(joined, f"{BUFFERIZE} allow-unknown-ops create-deallocs", *flags)
    modules = [Parser(context, part).parse_module() for part in text.split("// -----\n")]
    for module in modules:
        module.verify()
    assert len(modules) == len(paths) > 0
