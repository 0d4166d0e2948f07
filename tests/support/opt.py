"""Run `bufferize-opt` in this process, and the programs that its tests share."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from bufferize.cli.opt import main
from support.tools import mlir_tool

TOOL = Path(sys.executable).with_name("bufferize-opt")
TESTS = Path(__file__).parent.parent
BUFFERIZE = "-one-shot-bufferize=bufferize-function-boundaries"
NO_TOOL = "-opt-tool=none"

CONFLICT = """\
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}
"""

TEMPORARY = """\
func.func @g(%x: f32, %i: index) -> f32 {
  %e = tensor.empty() : tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %c = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %a = tensor.extract %f[%i] : tensor<4xf32>
  %b = tensor.extract %c[%i] : tensor<2xf32>
  %sum = arith.addf %a, %b : f32
  return %sum : f32
}
"""


class Result(NamedTuple):
    status: int
    data: bytes
    errors: str


def run(source: str | bytes, *flags: str) -> Result:
    """Run the tool with `source` on standard input."""
    stdin = io.TextIOWrapper(io.BytesIO(source.encode() if isinstance(source, str) else source))
    stdout, stderr = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with patch("sys.stdin", stdin), redirect_stdout(stdout), redirect_stderr(stderr):
        status = main(list(flags))
    return Result(status, stdout.buffer.getvalue(), stderr.getvalue())


def output(source: str | bytes, *flags: str) -> str:
    """Return what a run prints, which must succeed in silence."""
    result = run(source, *flags)
    assert (result.status, result.errors) == (0, ""), result.errors
    return result.data.decode()


def failure(source: str | bytes, *flags: str) -> str:
    """Return the diagnostics of a run that must fail, and not through a bug."""
    result = run(source, *flags)
    assert result.status == 1
    assert "internal error" not in result.errors
    return result.errors


def peer_flag() -> str:
    """Return the flag that hands passes to the mlir-opt that the tests use."""
    return f"-opt-tool={mlir_tool('mlir-opt')}"
