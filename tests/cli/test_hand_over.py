"""Passes that are not ours go to mlir-opt, or to the bindings where there is none."""

import json
import re
import shlex

import pytest
from support import tools
from support.execution import execute
from support.opt import BUFFERIZE, CONFLICT, NO_TOOL, TEMPORARY, failure, output, peer_flag, run

MAIN = """
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %k = arith.constant 20 : i32
  %t = tensor.splat %k : tensor<4xi32>
  %e = tensor.empty() : tensor<4xi32>
  %s = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>)
      -> tensor<4xi32>
  %x = tensor.extract %s[%c1] : tensor<4xi32>
  return %x : i32
}
"""
OPENMP = CONFLICT.replace(
    "  return", "  omp.parallel {\n    omp.barrier\n    omp.terminator\n  }\n  return"
)


def program(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def spy(tmp_path):
    """Give an mlir-opt that notes the words of each launch in `log` beside it."""
    log, peer = (shlex.quote(str(p)) for p in (tmp_path / "log", tools.mlir_tool("mlir-opt")))
    return program(tmp_path / "mlir-opt", f'echo "$@" >> {log}\nexec {peer} "$@"')


def launches(spy):
    log = spy.with_name("log")
    return [line for line in log.read_text().splitlines() if " -o " in line] if log.exists() else []


@pytest.mark.mlir
def test_one_command_line_leads_from_tensors_to_llvm():
    lowering = ["-convert-linalg-to-loops", "-convert-scf-to-cf", "-convert-to-llvm"]
    text = output(MAIN, peer_flag(), BUFFERIZE, "-buffer-deallocation-pipeline", *lowering)
    assert "llvm.func @main" in text
    assert execute(text) == {"main": (40, 0)}


@pytest.mark.mlir
def test_printing_a_constant_needs_no_lowering_of_loops():
    source = """func.func private @print(tensor<*xf32>)
    func.func @main() {
      %k = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %any = tensor.cast %k : tensor<2xf32> to tensor<*xf32>
      call @print(%any) : (tensor<*xf32>) -> ()
      %splat = arith.constant dense<1.0> : tensor<1x1xf32>
      %one = tensor.collapse_shape %splat [] : tensor<1x1xf32> into tensor<f32>
      %other = tensor.cast %one : tensor<f32> to tensor<*xf32>
      call @print(%other) : (tensor<*xf32>) -> ()
      return
    }"""
    text = output(source, peer_flag(), BUFFERIZE, "-expand-strided-metadata", "-convert-to-llvm")
    assert set(re.findall(r"(?m)(?:= |^ +)(\w+)\.", text)) == {"llvm"}


@pytest.mark.mlir
def test_each_run_of_other_passes_is_one_launch_and_ours_are_in_none(spy):
    pipeline = "cse,func.func(canonicalize),one-shot-bufferize,func.func(promote-buffers-to-stack)"
    assert "memref.alloca" in output(MAIN, f"-opt-tool={spy}", f"-p=builtin.module({pipeline})")
    before, after = launches(spy)
    assert before.endswith("builtin.module(cse,func.func(canonicalize))")
    assert after.endswith("builtin.module(func.func(promote-buffers-to-stack))")


@pytest.mark.mlir
def test_a_projects_pipeline_is_taken_apart_around_our_passes(spy):
    tool = program(
        spy.with_name("my-opt"),
        f"""case "$*" in
          --help*) printf '    Passes:\\n      --cse\\n    Pass Pipelines:\\n      --lower\\n';;
          *dump*--lower) exec {spy} --dump-pass-pipeline --cse --one-shot-bufferize --cse;;
          *--lower=*) echo no such option >&2; exit 1;;
          *) exec {spy} "$@";;
        esac""",
    )
    assert "memref.copy" in output(CONFLICT, f"-opt-tool={tool}", "-lower")
    assert [line.split()[-1] for line in launches(spy)] == 2 * [
        "--pass-pipeline=builtin.module(cse)"
    ]
    errors = failure(CONFLICT, f"-opt-tool={tool}", "-lower=x")
    assert errors.endswith("which passes 'lower' stands for\nnote: no such option\n")


@pytest.mark.mlir
def test_bufferizing_launches_nothing(spy):
    assert "memref.copy" in output(CONFLICT, f"-opt-tool={spy}", BUFFERIZE)
    assert not spy.with_name("log").exists()


@pytest.mark.mlir
def test_the_tool_is_looked_for_in_order(spy, monkeypatch, tmp_path):
    old = tmp_path / "old"
    old.mkdir()
    program(old / "mlir-opt", "echo LLVM version 19.1.7")
    monkeypatch.delenv("MLIR_BIN", raising=False)
    monkeypatch.setenv("PATH", str(old))
    assert "mlir-22-tools" in failure(MAIN, "-convert-to-llvm")
    monkeypatch.setenv("PATH", f"{old}:{spy.parent}")
    assert "llvm.func" in output(MAIN, "-convert-to-llvm")
    monkeypatch.setenv("PATH", str(old))
    monkeypatch.setenv("MLIR_BIN", str(spy.parent))
    assert "llvm.func" in output(MAIN, "-convert-to-llvm")
    assert len(launches(spy)) == 2


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("echo broken >&2; exit 3", "failed with status 3\nnote: broken"),
        ("kill -TERM $$", "was ended by signal 15"),
        ("true", "wrote no output"),
    ],
)
def test_a_tool_that_fails_is_named(tmp_path, body, message):
    tool = program(tmp_path / "my-opt", body)
    assert f"my-opt {message}" in failure(MAIN, f"-opt-tool={tool}", "-cse")


def test_a_missing_tool_is_an_error_even_if_no_pass_needs_it(tmp_path):
    assert "must name a program" in failure(MAIN, f"-opt-tool={tmp_path / 'none'}", BUFFERIZE)


@pytest.mark.mlir
@pytest.mark.parametrize("passes", [[], ["-cse"]])
def test_a_dialect_that_the_bindings_lack_keeps_its_syntax(passes):
    text = output(OPENMP, peer_flag(), *passes, BUFFERIZE)
    assert "omp.parallel {" in text
    assert "memref.copy" in text


@pytest.mark.mlir
def test_an_op_that_is_new_to_a_dialect_of_the_bindings_is_kept():
    new = """transform.named_sequence @s(%a: !transform.any_op) {
      transform.test_emit_remark_and_erase_operand %a, "x" : !transform.any_op
      transform.yield
    }"""
    source = f"{CONFLICT}module attributes {{transform.with_named_sequence}} {{ {new} }}"
    assert "transform.test_emit_remark_and_erase_operand %" in output(
        source, peer_flag(), BUFFERIZE
    )


def test_a_dialect_that_only_the_bindings_have_still_takes_passes(runner):
    source = TEMPORARY.replace(
        "  return %sum", "  %b2 = util.optimization_barrier %sum : f32\n  return %b2"
    )
    text = output(source, runner, BUFFERIZE, "-convert-linalg-to-loops")
    assert "util.optimization_barrier" in text
    assert "scf.for" in text


def test_locations_survive_the_passes(runner, tmp_path):
    source = tmp_path / "my model.mlir"
    source.write_text(CONFLICT)
    flags = [runner, "-cse", BUFFERIZE, "-cse", "-mlir-print-debuginfo", "-mlir-print-local-scope"]
    for text, name in (
        (output("", str(source), *flags), source),
        (output(CONFLICT, *flags), "<stdin>"),
    ):
        (load,) = (line for line in text.splitlines() if "memref.load" in line)
        assert load.endswith(f'loc("{name}":3:10)')


def test_an_error_of_a_later_pass_points_into_the_input(runner):
    source = f"{CONFLICT}// -----\n{TEMPORARY}"
    flags = [runner, "-split-input-file", f"{BUFFERIZE} create-deallocs"]
    errors = failure(source, *flags, "-ownership-based-buffer-deallocation")
    assert "<stdin>:11:8: error: memory free" in errors


@pytest.mark.mlir
def test_expected_diagnostics_may_come_from_the_tool():
    source = TEMPORARY.replace("  %a =", "  // expected-error @below {{memory free}}\n  %a =")
    flags = [f"{BUFFERIZE} create-deallocs", "-ownership-based-buffer-deallocation"]
    assert run(source, peer_flag(), *flags, "-verify-diagnostics") == (0, b"", "")


def test_an_unknown_pass_is_named(runner):
    assert "did you mean 'canonicalize'?" in failure(CONFLICT, runner, "-canonicalise")
    assert "no such option depth" in failure(CONFLICT, runner, "-cse=depth=1")


@pytest.mark.parametrize(
    ("flag", "warning"),
    [
        ("-promote-buffers-to-stack", "'promote-buffers-to-stack' has no effect"),
        ("-buffer-results-to-out-params=hoist-static-allocs", "option 'hoist-static-allocs'"),
        ("-ownership-based-buffer-deallocation", "leaks what is allocated inside 'scf.forall'"),
        ("-mlir-print-value-users", "'-mlir-print-value-users' has no effect"),
    ],
)
def test_without_a_tool_what_falls_short_says_so(flag, warning):
    status, _, errors = run(TEMPORARY, NO_TOOL, BUFFERIZE, flag)
    assert status == 0
    assert warning in errors
    assert "mlir-22-tools" in errors


def test_a_pass_that_makes_ops_of_another_dialect_finds_it_loaded(runner):
    source = """func.func @f(%m: memref<16xi32>, %i: index, %j: index) -> i32 {
      %s = memref.subview %m[%i] [4] [1] : memref<16xi32> to memref<4xi32, strided<[1], offset: ?>>
      %x = memref.load %s[%j] : memref<4xi32, strided<[1], offset: ?>>
      return %x : i32
    }"""
    assert "memref.load %arg0" in output(source, runner, "-fold-memref-alias-ops")


@pytest.mark.parametrize(
    "flag",
    [
        "-inline=default-pipeline=one-shot-bufferize",
        "-inline=op-pipelines=func.func(eliminate-empty-tensors)",
        "-composite-fixed-point-pass=pipeline=one-shot-bufferize",
        "-composite-fixed-point-pass=pipeline=transform-interpreter",
        "-iree-codegen-iree-comprehensive-bufferize",
        "-sparsification-and-bufferization",
        "-sparsifier",
    ],
)
def test_no_pass_leads_to_upstreams_bufferizer(runner, flag):
    assert "upstream's bufferizer" in failure(CONFLICT, runner, flag)


def test_the_ir_is_shown_around_the_named_passes(runner):
    flags = ["-mlir-print-ir-before=one-shot-bufferize", "-mlir-print-ir-after=cse"]
    status, data, errors = run(CONFLICT, runner, BUFFERIZE, "-canonicalize", "-cse", *flags)
    _, before, after = errors.split("// -----// IR Dump ")
    assert (status, data.decode()) == (
        0,
        output(CONFLICT, runner, BUFFERIZE, "-canonicalize", "-cse"),
    )
    assert before.startswith("Before OneShotBufferizePass (one-shot-bufferize)")
    assert "tensor.insert" in before
    assert "(cse)" in after
    assert "memref.store" in after
    assert "no pass or flag 'cs'" in failure(CONFLICT, runner, "-mlir-print-ir-after=cs")


def test_the_timing_report_has_a_row_for_each_pass(runner):
    flags = [runner, BUFFERIZE, "-cse", "-mlir-timing"]
    table = run(CONFLICT, *flags).errors
    assert table.count("Execution time report") == 1
    assert table.index("OneShotBufferizePass") < table.lower().index("cse")
    rows = json.loads(run(CONFLICT, *flags, "-mlir-output-format=json").errors)
    assert [rows[0]["name"], rows[1]["name"], rows[-1]["name"]] == [
        "Parser",
        "OneShotBufferizePass",
        "Total",
    ]


@pytest.mark.mlir
def test_statistics_count_our_decisions_in_one_report():
    errors = run(CONFLICT, peer_flag(), BUFFERIZE, "-cse", "-mlir-pass-statistics").errors
    assert errors.count("Pass statistics report") == 1
    assert "(S) 1 num-buffer-alloc" in errors
    assert "(S) 1 num-tensor-out-of-place" in errors


def test_flags_can_come_from_a_file(tmp_path):
    (file := tmp_path / "flags").write_text(f'"{BUFFERIZE} buffer-alignment=16"\n')
    assert "alignment = 16" in output(CONFLICT, f"@{file}")


@pytest.mark.mlir
def test_the_lists_include_what_the_tool_has():
    assert "--convert-to-llvm " in output("", peer_flag(), "-list-passes")
    assert "--convert-to-llvm " not in output("", NO_TOOL, "-list-passes")
    assert {"omp", "stablehlo"} <= set(output("", peer_flag(), "-show-dialects").split(","))
