"""`bufferize explain` as a user runs it: its forms, its inputs and `--max-copies`."""

import json

import pytest
from explain_support import CONFLICT, expand, explain, job_of

from bufferize.cli.main import main
from bufferize.errors import BufferizeError
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from bufferize.reports import check_max_copies

BOUNDARIES = "--bufferize-function-boundaries"
EXPECTED = """\
copy[conflict]: tensor.insert would overwrite %t before tensor.extract reads it
  --> f.mlir:2:10, in @f
   |
 1 | func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
   |              -- %t is defined here
 2 |   %new = tensor.insert %x into %t[%i] : tensor<4xf32>
   |                                ^^ this would overwrite it
 3 |   %old = tensor.extract %t[%i] : tensor<4xf32>
   |                         -- its old contents are needed here
   |
   = cost: 1 copy (16 B), 1 allocation (16 B)
   = here: memref<4xf32>, 16 B, not in a loop
   = help: move tensor.extract on line 3 above tensor.insert on line 2, or let it read %new in place of %t

f.mlir: 1 copy (16 B); 1 allocation (16 B); at most 16 B live
"""  # noqa: E501


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.mlir").write_text(expand(CONFLICT))
    return lambda *words: (main(words), *capsys.readouterr())


def test_the_text_is_a_compiler_diagnostic(run):
    assert run("explain", "f.mlir", BOUNDARIES) == (0, EXPECTED, "")


def test_the_json_lists_each_copy_and_allocation(run):
    data = json.loads(run("explain", "f.mlir", BOUNDARIES, "--format", "json")[1])
    (group,) = data["groups"]
    assert sorted(item["kind"] for item in group["items"]) == ["allocation", "copy"]
    notes = group["items"][0]["reasons"][0]["notes"]
    assert [(n["role"], n["spot"]["line"]) for n in notes] == [
        ("definition", 1),
        ("write", 2),
        ("read", 3),
    ]
    assert data["summary"]["copied_bytes"] == 16


def test_a_dump_is_explained_like_its_source(run):
    assert run("facts", "f.mlir", BOUNDARIES, "-o", "dump")[0] == 0
    status, out, _ = run("explain", "dump")
    assert (status, out.splitlines()[2:-1]) == (0, EXPECTED.splitlines()[2:-1])


def test_bytecode_is_explained_with_an_outline(run, tmp_path):
    (tmp_path / "f.mlirbc").write_bytes(Source(expand(CONFLICT)).parse().bytecode())
    status, out, _ = run("explain", "f.mlirbc", BOUNDARIES, "--html", "f.html")
    assert status == 0 and (tmp_path / "f.html").exists()
    assert "%inserted = tensor.insert %arg0\n" in out and "^^^^^ this would overwrite it" in out


def test_explicit_locations_are_shown_beside_the_source_lines():
    text = explain(
        CONFLICT.replace("[%i] : T\n", '[%i] : T loc("fc1"("model.py":12:8))\n', 1)
    ).text()
    assert "= from: tensor.insert on line 2 is fc1 at model.py:12:8" in text
    assert " 2 |   %new = tensor.insert" in text


def test_marks_stay_under_their_operand_in_long_lines_with_accents():
    padding = '{note = "' + "é" * 150 + ' %t"}'
    source = CONFLICT.replace(
        "tensor.extract %t[%i] : T",
        f'arith.addf %x, %x {padding} : f32 %o = "tensor.extract"(%t, %i) : (T, index) -> f32',
    )
    lines = explain(source).text().splitlines()
    at = next(k for k, line in enumerate(lines) if "old contents" in line)
    column = lines[at].index("--")
    assert lines[at - 1][column - 1 : column + 3] == "(%t," and len(lines[at - 1]) < 120


def test_control_characters_in_the_input_do_not_reach_the_terminal():
    text = explain(CONFLICT.replace("[%i] : T\n", '[%i] : T loc("a\\1B[2J\\0Ab")\n', 1)).text()
    assert "is a\ufffd[2J\ufffdb" in text


def test_max_copies_fails_only_above_the_limit(run):
    assert run("explain", "f.mlir", BOUNDARIES, "--max-copies", "1") == (0, EXPECTED, "")
    error = "f.mlir: error: 1 copy, and --max-copies allows 0\n"
    assert run("explain", "f.mlir", BOUNDARIES, "--max-copies", "0") == (1, EXPECTED, error)
    status, _, err = run("explain", "f.mlir", "--max-copies", "-1")
    assert status == 2 and "whole number" in err


def test_the_limit_gives_reasons_for_a_job_without_names():
    job = Job(job_of(CONFLICT).source, Options(bufferize_function_boundaries=True), named=False)
    rewritten = job.rewrite()
    check_max_copies(job, rewritten, 1)
    with pytest.raises(BufferizeError) as raised:
        check_max_copies(job, rewritten, 0)
    assert EXPECTED.partition("\n\n")[0] in str(raised.value)


def test_a_program_without_tensors_has_nothing_to_explain():
    assert explain("func.func @f() { return }").text() == "f.mlir: 0 copies; 0 allocations\n"
