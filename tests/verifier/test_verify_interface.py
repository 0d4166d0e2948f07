"""The command, the Python function and the option."""

import json
import re
from pathlib import Path

import pytest
from support.execution import opt

import bufferize
from bufferize import BufferizeError, Options
from bufferize.cli.main import main
from bufferize.ir.module import all_operations
from bufferize.verifier import option

SOURCE = """\
func.func @update(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}
"""
RIGHT = """\
func.func @update(%t: memref<4xf32>, %x: f32, %i: index) -> (memref<4xf32>, f32) {
  %old = memref.alloc() : memref<4xf32> loc("in.mlir":2:10)
  memref.copy %t, %old : memref<4xf32> to memref<4xf32> loc("in.mlir":2:10)
  memref.store %x, %old[%i] : memref<4xf32> loc("in.mlir":2:10)
  %0 = memref.load %t[%i] : memref<4xf32> loc("in.mlir":3:10)
  return %old, %0 : memref<4xf32>, f32 loc("in.mlir":4:3)
} loc("in.mlir":1:1)
"""
WRONG = re.sub(r".*memref\.(alloc|copy).*\n", "", RIGHT).replace("%old", "%t")
BOUNDARIES = Options(bufferize_function_boundaries=True)
VERIFIED = Options(bufferize_function_boundaries=True, verify=True)


@pytest.fixture
def verify(tmp_path, monkeypatch, capfd):
    """Run the command on an output, and return the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)
    # The real one would take the op classes from all later tests in this process.
    monkeypatch.setattr("bufferize.ir.bindings.skip_op_classes", lambda: None)

    def run(output, *flags):
        Path("in.mlir").write_text(SOURCE)
        Path("out.mlir").write_text(output)
        return main(["verify", "in.mlir", "out.mlir", *flags]), *capfd.readouterr()

    return run


def test_a_proof_exits_with_0(verify):
    assert verify(RIGHT) == (0, "proved: out.mlir does what in.mlir does\n", "")


def test_a_fault_is_printed_as_the_manual_shows(verify):
    page = (Path(__file__).parents[2] / "docs/verify.md").read_text()
    shown = re.findall(r"(?ms)^```text\n(.*?)^```", page)[0]
    assert verify(WRONG) == (1, shown, "")


def test_json_has_both_places_in_both_files(verify):
    status, out, _ = verify(WRONG, "--format", "json")
    data = json.loads(out)
    (finding,) = data["findings"]
    assert (status, data["verdict"], finding["function"]) == (1, "wrong", "update")
    lines = [finding[role][side]["line"] for role in ("at", "cause") for side in finding[role]]
    assert lines == [3, 3, 2, 2]


def test_what_is_unproved_exits_with_1(verify):
    status, out, _ = verify(re.sub(r".*memref\.store.*\n", "", RIGHT))
    assert (status, out.splitlines()[-1]) == (1, "unproved: 1 finding in out.mlir")
    assert "func.func" not in out


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (RIGHT.replace("@update", "@other"), "the files do not belong together"),
        ("func.func private @update(memref<4xf32>)", "the files do not belong together"),
        ("\n" + re.sub(r" loc\(.*", "", RIGHT), "with -mlir-print-debuginfo"),
        (re.sub(r" loc\(.*", "", RIGHT), "with -mlir-print-debuginfo"),
        (RIGHT[:100], "out.mlir:"),
    ],
)
def test_files_that_cannot_be_compared_are_an_error(verify, output, message):
    status, out, err = verify(output)
    assert (status, out) == (1, "")
    assert message in err
    assert "internal error" not in err


def test_python_takes_the_result_of_a_rewrite():
    verified = bufferize.verify(SOURCE, bufferize.rewrite(SOURCE, BOUNDARIES))
    assert (verified.ok, verified.verdict, len(verified.to_frame())) == (True, "proved", 0)


def test_python_reports_a_fault_without_raising():
    verified = bufferize.verify(SOURCE, WRONG)
    row = verified.to_frame().iloc[0]
    assert (verified.ok, row["code"], row["line"], row["cause_line"]) == (
        False,
        "overwritten",
        3,
        2,
    )
    assert "is overwritten by memref.store" in verified._repr_html_()


@pytest.mark.mlir
def test_the_output_of_mlir_opt_is_proved():
    flags = "-one-shot-bufferize=bufferize-function-boundaries", "-mlir-print-debuginfo"
    assert bufferize.verify(SOURCE, opt(SOURCE, *flags)).ok


def _lose_copies(monkeypatch, times):
    """Damage the outputs of the first compiles, and return the options of all."""
    real, seen = option.rewrite_module, []

    def rewrite(outline, relations, options, skip_filtered):
        rewritten = real(outline, relations, options, skip_filtered)
        seen.append(options)
        ops = list(all_operations(rewritten.module.operation))
        for op in [op for op in ops if op.name == "memref.copy" and len(seen) <= times]:
            op.erase()
        return rewritten

    monkeypatch.setattr(option, "rewrite_module", rewrite)
    return seen


@pytest.mark.parametrize("times", [1, 2])
def test_the_option_compiles_again_and_warns(monkeypatch, times):
    seen = _lose_copies(monkeypatch, times)
    with pytest.warns(UserWarning, match=r"<string>:4:3.*@update was compiled again"):
        result = bufferize.rewrite(SOURCE, VERIFIED)
    assert bufferize.verify(SOURCE, result).ok
    assert [each.copy_before_write for each in seen] == [False, False, True][: times + 1]
    assert list(seen[1].no_analysis_func_filter) == ["update"]


def test_the_option_fails_if_no_output_is_proved(monkeypatch):
    _lose_copies(monkeypatch, 3)
    with pytest.raises(BufferizeError, match=r"<string>:4:3: error: the output cannot be proved"):
        bufferize.rewrite(SOURCE, VERIFIED)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("location", ["unknown", '"model.py":1:1'])
def test_the_option_needs_no_locations_and_changes_none(location):
    source = re.sub(r"(?m)(?<=[^{\n])$", f" loc({location})", SOURCE)
    texts = [
        bufferize.rewrite(source, options).module.operation.get_asm(enable_debug_info=True)
        for options in (VERIFIED, BOUNDARIES)
    ]
    assert texts[0] == texts[1]


def test_callbacks_get_the_decisions_that_were_proved(monkeypatch):
    seen, copied = _lose_copies(monkeypatch, 1), []
    options = Options(**vars(VERIFIED) | {"memcpy_fn": lambda *buffers: copied.append(buffers)})
    with pytest.warns(UserWarning, match="compiled again"):
        bufferize.rewrite(SOURCE, options)
    assert [each.memcpy_fn is None for each in seen] == [True, True, False]
    assert (list(seen[2].no_analysis_func_filter), len(copied)) == (["update"], 1)
