"""Programs and helpers for the tests of the command and the Python API."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BOUNDARIES = "--bufferize-function-boundaries"
COMMAND = "import sys; from bufferize.cli.main import main; sys.exit(main())"

CONFLICT = """\
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %b = tensor.insert %x into %a[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %b, %old : tensor<4xf32>, f32
}
"""
NO_CONFLICT = CONFLICT.replace("extract %t", "extract %b")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def ok(self) -> str:
        """Return the output of a run that must have succeeded."""
        assert (self.status, self.err) == (0, "")
        return self.out

    def error(self, status: int = 1) -> str:
        """Return the message of a run that must have failed in an orderly way."""
        assert (self.status, self.out) == (status, "")
        assert "error: " in self.err
        assert "internal error" not in self.err
        return self.err


Cli = Callable[..., Outcome]


def python(code: str, *words: object, **environment: str) -> Outcome:
    """Run code in a new interpreter."""
    command = [sys.executable, "-c", code, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    return Outcome(done.returncode, done.stdout, done.stderr)


def contents(directory: Path | str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def append(path: Path, text: str) -> None:
    path.write_text(path.read_text() + text)


def replace(path: Path, old: str, new: str) -> None:
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
