"""A wheel that is installed outside the checkout does the main job on its own."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from support.execution import execute

ROOT = Path(__file__).parent.parent
PROGRAM = """
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %t = tensor.from_elements %two, %two : tensor<2xi32>
  %u = tensor.insert %five into %t[%c0] : tensor<2xi32>
  %old = tensor.extract %t[%c0] : tensor<2xi32>
  %new = tensor.extract %u[%c0] : tensor<2xi32>
  %x = arith.muli %old, %new : i32
  return %x : i32
}
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Give a function that runs a command of a new environment, which holds the wheel.

    The dependencies are borrowed from this environment, so that no network is needed. Its editable
    install does not come along, since the `.pth` files of a borrowed folder are not read.
    """
    pytest.importorskip("hatchling")
    home = tmp_path_factory.mktemp("wheel")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["XDG_CACHE_HOME"] = str(home / "cache")

    def call(*command, cwd=home):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home, cwd=ROOT)
    venv.create(home / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "env/bin/python"]
    call(*pip, "install", "--no-index", "--no-deps", *home.glob("*.whl"))
    (packages,) = home.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    (home / "in.mlir").write_text(PROGRAM)
    shutil.copytree(ROOT / "facts", home / "facts")
    return lambda program, *words: call(home / "env/bin" / program, *words)


def test_the_package_and_its_rules_come_from_the_wheel(installed):
    code = "import sys, bufferize.support.rules_path as r; print(r.RULES.relative_to(sys.prefix))"
    assert installed("python", "-c", code).endswith("site-packages/bufferize/rules\n")


@pytest.mark.mlir
@pytest.mark.parametrize(
    "flags",
    [
        ["-one-shot-bufferize=plan-memory create-deallocs"],
        ["-one-shot-bufferize", "-buffer-deallocation-pipeline"],
    ],
)
def test_its_output_runs(installed, flags):
    assert execute(installed("bufferize-opt", "in.mlir", *flags)) == {"main": (10, 0)}


def test_it_analyzes_a_dump_and_explains_a_copy(installed):
    assert "operands in place, 1 copy" in installed("bufferize", "analyze", "facts", "-o", "out")
    assert "copy[conflict]" in installed("bufferize", "explain", "in.mlir", "--html", "page.html")
