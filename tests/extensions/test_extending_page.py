"""The examples of docs/extending.md do what the page says."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from extensions_support import result_of

from bufferize import extensions

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()


def output_of(number: int, folder: Path) -> str:
    for text, name in re.findall(r"```\w+\n((?:#|//) (\S+)\n.*?)```", PAGE, re.DOTALL):
        (folder / name).write_text(text)
    program, *arguments = shlex.split(re.findall(r"```sh\n(.*)", PAGE)[number])
    command = [Path(sys.executable).with_name(program), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_toml_example_calls_twice_in_place(tmp_path):
    text = output_of(0, tmp_path)
    assert (text.count("call @scale"), text.count("memref.alloc")) == (2, 0)


@pytest.mark.mlir
def test_the_python_example_runs(tmp_path):
    text = output_of(1, tmp_path)
    assert (text.count("memref.alloc"), text.count("memref.copy")) == (1, 0)
    assert result_of(text) == 42


def test_the_page_names_all_that_is_public():
    classes = (extensions.Effects, extensions.OpInfo, extensions.Rewrite)
    members = [name for kind in classes for name in vars(kind) if not name.startswith("_")]
    missing = [n for n in [*extensions.__all__, *members] if not re.search(rf"`@?{n}[`(]", PAGE)]
    assert missing == []
