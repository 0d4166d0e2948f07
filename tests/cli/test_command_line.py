"""Flags, exit statuses and output files of the `bufferize` command."""

import errno
import io
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.commands import BOUNDARIES, COMMAND, CONFLICT, ROOT, contents, python

from bufferize.cli.common import run_guarded
from bufferize.extensions import unregister

TEMPORARY = """
func.func @f(%x: f32, %i: index) -> f32 {
  %e = tensor.empty() : tensor<64xf32>
  %t = linalg.fill ins(%x : f32) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  %y = tensor.extract %t[%i] : tensor<64xf32>
  return %y : f32
}"""


def test_the_version_is_the_package_s_and_names_mlir_s(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert cli("--version").ok() == f"bufferize {version} (MLIR 22)\n"


@pytest.mark.parametrize(
    "name", ["facts", "analyze", "rewrite", "query", "relations", "explain", "audit"]
)
def test_each_command_has_help(cli, name):
    assert name in cli("--help").ok()
    assert cli(name, "--help").ok().startswith(f"usage: bufferize {name}")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("analyse in.mlir", 2, "did you mean 'analyze'"),
        ("rewrite in.mlir --allow-unkown-ops", 2, "did you mean '--allow-unknown-ops'"),
        ("rewrite in.mlir more.mlir", 2, "unexpected argument 'more.mlir'"),
        ("rewrite in.mlir --analysis-heuristic botom-up", 1, "did you mean 'bottom-up'"),
        ("rewrite in.mlir --engine soufle", 1, "did you mean 'souffle'"),
        ("rewrite in.mlir --preset linlag", 1, "did you mean 'linalg'"),
        ("rewrite in.mlir --dialect-filter=tensor,linlag", 1, "did you mean 'linalg'"),
        ("rewrite in.mlir --allow-dialect sfc", 1, "did you mean 'scf'"),
        ("rewrite in.mlir --deny-dialect Tensor", 1, "did you mean 'tensor'"),
        ("rewrite in.mlir --deny-dialect tensor.pad", 1, "is not a dialect"),
        ("rewrite in.mlir --deny-op tensor", 1, "is not an op's name"),
        ("rewrite in.mlir --deny-op tensor.insret", 1, "did you mean 'tensor.insert'"),
        ("rewrite in.mlir --deny-op tenosr.insert", 1, "did you mean 'tensor'"),
        ("rewrite in.mlir --plan plan.txt", 1, "must end in .json or .csv"),
        ("rewrite absent.mlir", 1, "absent.mlir: error: cannot read"),
        ("analyze .", 1, "not a fact dump"),
        ("relations inplace", 1, "did you mean 'in_place'"),
    ],
)
def test_a_mistake_is_named(cli, words, status, message):
    assert message in cli(*words.split()).error(status)


@pytest.mark.parametrize(
    "flag", ["--deny-dialect=vector,acme", "--deny-op=tensor.insert_slice,acme.frob,linalg.matvec"]
)
def test_a_filter_may_name_what_the_module_lacks(cli, flag):
    assert cli("rewrite", "in.mlir", flag).ok() == cli("rewrite", "in.mlir").ok()


def test_a_switch_may_precede_the_input_and_be_turned_off(cli):
    assert "%arg0: memref" in cli("rewrite", BOUNDARIES, "in.mlir", "--allow-return-allocs").ok()
    assert "%arg0: tensor" in cli("rewrite", BOUNDARIES, "in.mlir", f"{BOUNDARIES}=false").ok()


def test_filter_flags_become_facts(cli):
    flags = ["--preset=arith-constants", "--allow-dialect=tensor,scf", "--deny-op=tensor.pad"]
    assert cli("query", "in.mlir", "op_filter(e, k, n)", "--format=csv", *flags).ok().split() == [
        "e,k,n",
        '"allow","dialect","scf"',
        '"allow","dialect","tensor"',
        '"allow","operation","arith.constant"',
        '"deny","operation","tensor.pad"',
    ]


def test_a_dash_is_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CONFLICT.encode("utf-16"))))
    assert cli("rewrite", "-").ok() == cli("rewrite", "in.mlir").ok()


def test_paths_may_hold_spaces_and_accents(cli):
    Path("modèle 1.mlir").write_text(CONFLICT)
    cli("facts", "modèle 1.mlir", "-o", "mes données").ok()
    assert "at modèle 1.mlir:2" in cli("query", "mes données", "out_of_place(u)").ok()


def test_test_analysis_only_marks_the_source(cli):
    marked = cli("rewrite", "in.mlir", BOUNDARIES, "--test-analysis-only").ok()
    assert marked.count('__inplace_operands_attr__ = ["none", "false", "none"]') == 1
    assert "memref" not in marked


def test_the_plan_is_written_as_json_or_csv(cli):
    Path("in.mlir").write_text(TEMPORARY)
    cli("rewrite", "in.mlir", "--plan", "plan.json", "-o", "out.mlir").ok()
    assert [a["bytes"] for a in json.loads(Path("plan.json").read_text())["arenas"]] == [256]
    assert cli("rewrite", "in.mlir", "--plan", "plan.csv").ok() == Path("out.mlir").read_text()
    assert Path("plan.csv").read_text().startswith('"function"')


def test_max_copies_fails_a_build_and_writes_nothing(cli):
    message = cli("rewrite", "in.mlir", BOUNDARIES, "--max-copies=0", "-o", "out.mlir").error()
    assert "in.mlir:2" in message
    assert not Path("out.mlir").exists()
    assert cli("rewrite", "in.mlir", BOUNDARIES, "--max-copies=1").ok().count("memref.copy") == 1


def test_a_failure_leaves_earlier_output_whole(cli):
    Path("out.mlir").write_text("earlier")
    Path("in.mlir").write_text("func.func @f( {")
    before = contents(".")
    assert cli("rewrite", "in.mlir", "-o", "out.mlir").error().startswith("in.mlir:1:")
    assert contents(".") == before


@pytest.mark.parametrize(
    ("failure", "status"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space"), 1)]
)
@pytest.mark.parametrize("command", ["facts", "analyze"])
def test_ctrl_c_or_a_full_disk_leaves_a_folder_as_it_was(
    cli, monkeypatch, command, failure, status
):
    cli(command, "in.mlir", "-o", "out").ok()
    before, opened, real_open = contents("out"), [], Path.open

    def failing_open(path, mode="r", *rest, **named):
        opened.extend([path] if mode == "xb" else [])
        if mode == "xb" and len(opened) == 20:
            raise failure
        return real_open(path, mode, *rest, **named)

    monkeypatch.setattr(Path, "open", failing_open)
    assert cli(command, "in.mlir", "-o", "out", BOUNDARIES).status == status
    assert contents("out") == before


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", COMMAND, "relations"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_bug_shows_its_traceback_only_on_request(capfd, monkeypatch):
    monkeypatch.delenv("BUFFERIZE_TRACEBACK", raising=False)
    assert run_guarded(lambda: [][0]) == 1
    assert capfd.readouterr().err.startswith("internal error: IndexError")
    monkeypatch.setenv("BUFFERIZE_TRACEBACK", "1")
    with pytest.raises(IndexError):
        run_guarded(lambda: [][0])


def test_importing_the_package_and_the_guard_loads_nothing_heavy():
    loaded = python("import sys, bufferize.cli.common; print(*sys.modules)").ok().split()
    heavy = {"pandas", "clingo", "iree", "argparse", "bufferize.options", "bufferize.datalog"}
    assert heavy & set(loaded) == set()


def test_own_ops_are_loaded_for_a_source_and_for_its_dump(cli):
    Path("in.mlir").write_text(
        "func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {\n"
        '  %u = "acme.bump"(%t) : (tensor<4xf32>) -> tensor<4xf32>\n'
        "  return %u : tensor<4xf32>\n}"
    )
    Path("ops.toml").write_text('[acme.bump]\noverwrites = [0]\ncall = "bump"\n')
    try:
        cli("facts", "in.mlir", "-o", "dump", "--ops", "ops.toml", BOUNDARIES).ok()
        assert "tensor<" not in cli("rewrite", "dump", "--ops", "ops.toml").ok()
    finally:
        unregister("acme.bump")
    assert "needs the same --ops" in cli("rewrite", "dump").error()
