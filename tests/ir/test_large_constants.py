"""A large constant is held in memory no more often than MLIR's own parser and printer need."""

import subprocess
import sys

import pytest
from support.opt import BUFFERIZE, TOOL

# A process of its own measures, since a child's peak starts at the size of its parent.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"""


def peak(command, folder, size):
    """Return the most bytes that `command` holds for a constant of `size` bytes."""
    data, type = bytes(range(256)).hex().upper() * (size // 256), f"tensor<{size}xi8>"
    source, target = folder / "in.mlir", folder / "out.mlir"
    source.write_text(f"""func.func @f(%i: index) -> i8 {{
      %k = arith.constant dense<"0x{data}"> : {type}
      %x = tensor.extract %k[%i] : {type}
      return %x : i8
    }}""")
    printed = subprocess.check_output([sys.executable, "-c", PEAK, *command, source, "-o", target])
    assert f'memref<{size}xi8> = dense<"0x{data}">' in target.read_text()
    return int(printed)


@pytest.mark.skipif(sys.platform != "linux", reason="the unit of ru_maxrss is Linux's")
@pytest.mark.parametrize(
    "command", [[TOOL, BUFFERIZE], [TOOL.with_name("bufferize"), "rewrite"]], ids=["opt", "rewrite"]
)
def test_memory_grows_by_less_than_seven_times_the_constant(command, tmp_path):
    """mlir-opt needs seven times: two for the text, one for the data and four to print it."""
    size = 2**25
    assert peak(command, tmp_path, size) - peak(command, tmp_path, 256) < 6.5 * size
