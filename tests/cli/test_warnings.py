"""A located warning reaches the user of each command, and of the Python API."""

from pathlib import Path

import pytest

import bufferize
from bufferize.cli.opt import main as opt

LEAK = """\
func.func @f() {
  // expected-warning @below {{is never freed: 'test.keep'}}
  %a = memref.alloc() : memref<4xf32>
  "test.keep"(%a) : (memref<4xf32>) -> ()
  return
}
"""


def test_the_rewrite_command_prints_it_and_succeeds(cli):
    Path("in.mlir").write_text(LEAK)
    status, out, err = cli("rewrite", "in.mlir", "--create-deallocs")
    assert (status, "memref.alloc" in out) == (0, True)
    assert err.startswith("in.mlir:3:8: warning: a buffer of type 'memref<4xf32>' is never freed")


@pytest.mark.parametrize(
    "step", ["-buffer-deallocation-pipeline", "-one-shot-bufferize=create-deallocs"]
)
@pytest.mark.usefixtures("cli")
def test_bufferize_opt_prints_it_or_checks_it(step, capfd):
    path = Path("in.mlir")
    path.write_text(LEAK)
    assert opt([str(path), step]) == 0
    assert capfd.readouterr().err.startswith(f"{path}:3:8: warning: ")
    assert opt([str(path), step, "-verify-diagnostics"]) == 0
    assert capfd.readouterr().err == ""


def test_python_issues_it_at_the_caller():
    with pytest.warns(UserWarning, match="^<string>:3:8: a buffer .* is never freed") as caught:
        bufferize.rewrite(LEAK, bufferize.Options(create_deallocs=True))
    assert [warning.filename for warning in caught] == [__file__]
