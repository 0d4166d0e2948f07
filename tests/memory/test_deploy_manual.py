"""The manual's path from a model to a C program."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import tools

PAGE = Path(__file__).parents[2] / "docs" / "deploy.md"


def block(language: str) -> str:
    (text,) = re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE.read_text())
    return text


@pytest.mark.mlir
@pytest.mark.gcc
@pytest.mark.llc
def test_a_c_program_calls_the_model_on_static_buffers(tmp_path):
    (tmp_path / "model.mlir").write_text(block("mlir"))
    (tmp_path / "main.c").write_text(block("c"))
    (tmp_path / "llc").symlink_to(tools.llc())
    folders = tmp_path, Path(sys.executable).parent, tools.mlir_bin(), os.environ["PATH"]
    env = os.environ | {"PATH": os.pathsep.join(map(str, folders))}
    command = ["bash", "-euo", "pipefail", "-c", block("sh")]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (block("text"), "")
    assert b"malloc" not in (tmp_path / "model.o").read_bytes()
    (signature,) = json.loads((tmp_path / "plan.json").read_text())["signatures"]
    assert [(a["role"], a["bytes"], a["result"], a["sizes"]) for a in signature["arguments"]] == [
        ("input", None, None, []),
        ("input", 16, None, []),
        ("result", None, 0, ["forward_result_0_dim_0"]),
        ("workspace", None, None, ["forward_workspace_bytes"]),
    ]
