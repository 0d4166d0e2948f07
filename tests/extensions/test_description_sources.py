"""Descriptions come from decorators, files and installed packages."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from extensions_support import T, bufferized, failure, unary

from bufferize.errors import BufferizeError
from bufferize.extensions import load_descriptions, model, unregister
from bufferize.models import DESCRIBED

TOML = '# Kernels\n["my.op"]\nreads = [0]\nupdates = [1]\ncall = "kernel"\n'
PYTHON = """from bufferize.extensions import model

@model("my.op", call="kernel")
class Mine:
    def describe(self, op, effects):
        effects.reads(0)
        effects.updates(1, result=0)
"""


class Reads:
    def describe(self, op, effects):
        effects.reads(*op.tensor_operands)


def error_of(path, text):
    path.write_text(text)
    with pytest.raises(BufferizeError) as caught:
        load_descriptions(path)
    assert not DESCRIBED
    return str(caught.value).removeprefix(str(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.toml", TOML), ("a.TOML", TOML.replace('"my.op"', "my.op")), ("é é.py", PYTHON)],
)
def test_a_file_describes_an_op_and_can_be_loaded_again(tmp_path, name, text, encoding):
    (tmp_path / name).write_text(text, encoding, newline="\r\n")
    assert load_descriptions(tmp_path / name) == load_descriptions(tmp_path / name) == ["my.op"]
    assert "call @kernel" in bufferized(unary())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[my.b]\nread = [0]", ":7: error: unknown key 'read'; did you mean 'reads'?"),
        ("[my.b]\nreads = [\n0]\nzzz = 1", ":9: error: unknown key 'zzz'; the keys are reads,"),
        ("[my.b]\nreads = 0", ":7: error: 'reads' must be a list of operand numbers"),
        ("[my.b]\nreads = [true]", ":7: error: 'reads' must be a list of operand numbers"),
        ("[my.b]\nupdates = [0, 0]", ":7: error: 'updates' lists an operand twice"),
        ("[my.b]\nreads = [1]\noverwrites = [1]", ":8: error: operand 1 of 'my.b' cannot be in"),
        ("[my.b]\nelementwise = [0]", ":7: error: 'my.b' is elementwise, but neither"),
        ("[my.b]", ":6: error: 'my.b' lists no operand"),
        ("[my]\nb = {raeds = [0]}", ":7: error: unknown key 'raeds'"),
        ("[b]\nreads = [0]", ":6: error: 'b' is not the name of an op"),
        ("[my.op]\nreads = [0]", ":6: error: 'my.op' is described twice"),
        ("[linalg.mine]\nreads = [0]", ":6: error: 'linalg.mine' has a built-in model"),
        ('rename = "my.b"', ":2: error: 'my.op' has both `rename` and `call`"),
        ('[my.b]\nreads = [0]\ncall = "@f"', ":6: error: '@f' is not the name of a function"),
        ("contiguous = 1", ":6: error: 'contiguous' must be true or false"),
        ("rename = my.b\n", ":6:10: error: this is not valid TOML"),
    ],
)
def test_a_fault_in_toml_has_its_line(tmp_path, text, message):
    assert error_of(tmp_path / "ops.toml", TOML + text).startswith(message)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", "reads = [0]", ":1: error: 'reads' belongs in the table of an op"),
        ("a.toml", "# Nothing", ": error: this file describes no op"),
        ("a.json", "{}", ": error: op descriptions belong in a .toml or .py file"),
        ("a.py", PYTHON + "def (", ":8:5: error: invalid syntax"),
        ("a.py", PYTHON + "oops", ":8: error: running this file raised NameError"),
        ("a.py", PYTHON.replace("describe", "descr"), ":3: error: the model Mine has no method"),
        ("a.py", PYTHON.replace('("my.op", call="kernel")', ""), ":3: error: `model` takes"),
    ],
)
def test_a_faulty_file_registers_nothing(tmp_path, name, text, message):
    assert error_of(tmp_path / name, text).startswith(message)


def test_toml_that_does_not_fit_an_op_points_to_both(tmp_path):
    (tmp_path / "ops.toml").write_text(TOML.replace("[1]", "[0, 1]"))
    load_descriptions(tmp_path / "ops.toml")
    assert failure(unary()).splitlines() == [
        "in.mlir:2:8: error: the model of 'my.op' needs one destination for each tensor result, "
        "and has 2 for 1",
        f"note: see {tmp_path / 'ops.toml'}:2",
    ]


def test_a_description_can_be_undone():
    model("my.op")(Reads)
    text = f'func.func @f(%a: {T}) {{ "my.op"(%a) : ({T}) -> ()  return }}'
    assert "tensor" not in bufferized(text)
    unregister("my.op")
    assert "there is no model for it" in failure(text)
    with pytest.raises(BufferizeError, match="has no description"):
        unregister("my.op")


def test_one_of_several_threads_gets_a_name():
    def attempt(number):
        try:
            model("my.op", f"my.own{number}")(type(f"Model{number}", (Reads,), {}))
        except BufferizeError:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(attempt, range(32)))
    assert set(DESCRIBED) == {"my.op", f"my.own{won.index(True)}"}


def with_package(folder, code, source):
    """Run `bufferize-opt` where a package with an entry point is installed."""
    info = folder / "my_ops-1.dist-info"
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-ops\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[bufferize.models]\nmine = my_ops\n")
    (folder / "my_ops.py").write_text(code)
    main = "import sys; from bufferize.cli.opt import main; sys.exit(main())"
    flags = ["-allow-unregistered-dialect", "-one-shot-bufferize=bufferize-function-boundaries"]
    return subprocess.run(
        [sys.executable, "-B", "-c", main, *flags],
        input=source,
        env={**os.environ, "PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )


def test_an_installed_package_describes_an_op(tmp_path):
    assert "call @kernel" in with_package(tmp_path, PYTHON, unary()).stdout


def test_packages_are_loaded_only_for_a_tensor_op_without_a_model(tmp_path):
    known = f'func.func @f(%a: {T}) -> {T} {{ "my.scalar"() : () -> ()  return %a : {T} }}'
    assert with_package(tmp_path, "1 / 0", known).returncode == 0
    message = "the entry point 'mine = my_ops' of 'bufferize.models' raised ZeroDivisionError"
    assert message in with_package(tmp_path, "1 / 0", unary()).stderr
