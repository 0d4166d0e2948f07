"""MLIR's strings are bytes. They pass through every command, or get a located error."""

import io
import json
from pathlib import Path

import pytest
from support.commands import BOUNDARIES
from support.execution import execute

import bufferize
from bufferize.ir.bindings import ir, new_context

# The three functions differ only in how their names are spelt.
SOURCE = r"""
!t = tensor<4xi32, "\E9">
ml_program.global private mutable @"g\FF"(dense<5> : tensor<4xi32>) : tensor<4xi32>
func.func private @"\FF"(%t: !t {"my.\FF"}, %i: index) -> !t attributes {"\FD" = "\FC"} {
  %k = arith.constant 100 : i32
  %r = tensor.insert %k into %t[%i] : !t loc("n\FF"(fused<"m">["f\E9.py":1:2, "inner"]))
  return %r : !t
}
func.func private @"\FE"(%t: !t, %i: index) -> !t {
  %k = arith.constant 20 : i32
  %r = tensor.insert %k into %t[%i] : !t
  return %r : !t
}
func.func private @"\\FF"(%t: !t, %i: index) -> !t { return %t : !t }
func.func @"run\FF"() -> i32 {
  %i = arith.constant 1 : index
  %g = ml_program.global_load @"g\FF" : tensor<4xi32>
  %x = tensor.extract %g[%i] : tensor<4xi32>
  %t = tensor.from_elements %x, %x, %x, %x : !t loc("f\E9.py":7:8)
  %a = call @"\FF"(%t, %i) : (!t, index) -> !t
  %b = call @"\FE"(%t, %i) : (!t, index) -> !t
  %c = call @"\\FF"(%t, %i) : (!t, index) -> !t
  %p = tensor.extract %a[%i] : !t
  %q = tensor.extract %b[%i] : !t
  %r = tensor.extract %c[%i] : !t
  %pq = arith.addi %p, %q : i32
  %sum = arith.addi %pq, %r : i32
  return %sum : i32
}
func.func @main() -> i32 {
  %r = call @"run\FF"() : () -> i32
  return %r : i32
}
"""


def bytecode(text):
    stream = io.BytesIO()
    ir.Module.parse(text, new_context()).operation.write_bytecode(stream)
    return stream.getvalue()


@pytest.mark.mlir
def test_symbols_keep_their_meaning(cli):
    Path("in.mlir").write_text(SOURCE)
    text = cli("rewrite", "in.mlir", BOUNDARIES, "--create-deallocs", "--plan", "plan.json").ok()
    assert execute(text) == {"main": (125, 0)}
    assert r'{"my.\FF"}' in text
    (arena,) = json.loads(Path("plan.json").read_text())["arenas"]
    assert arena["function"] == r"run\FF"
    assert r"f\E9.py:7:8" in [buffer["place"] for buffer in arena["buffers"]]


@pytest.mark.parametrize("write", [str.encode, bytecode])
def test_each_command_spells_them_as_mlir_does(cli, write):
    Path("in.mlir").write_bytes(write(SOURCE))
    assert r"run\FF" in cli("explain", "in.mlir", BOUNDARIES, "--html", "page.html").ok()
    cli("facts", "in.mlir", BOUNDARIES, "-o", "dump").ok()
    cli("analyze", "dump", "-o", "results").ok()
    assert r'@"\FE"' in cli("rewrite", "dump", "--plan", "plan.csv").ok()
    assert r"run\FF" in Path("plan.csv").read_text()
    origins = bufferize.analyze(Path("dump")).relation("op_origin").iloc[:, 1].tolist()
    assert r"n\FF at f\E9.py:1:2; inner" in origins


@pytest.mark.parametrize("write", [str.encode, bytecode])
@pytest.mark.parametrize(
    ("argument", "op", "message"),
    [
        ("", r'"my.\FF"() : () -> ()', r"an op's name must be UTF-8, and 'my.\FF' is not"),
        ("", r'%r = linalg.copy {"\FF"} ins(%t : !t) outs(%t : !t) -> !t', "must be UTF-8"),
        (r'{"my.\FF", bufferization.writable = true}', "", r"and 'my.\FF' is not"),
    ],
)
def test_a_name_that_the_bindings_need_is_refused(cli, write, argument, op, message):
    source = f"!t = tensor<4xi32>\nfunc.func @f(%t: !t {argument}) {{\n{op}\nreturn }}"
    Path("in.mlir").write_bytes(write(source))
    error = cli("rewrite", "in.mlir", BOUNDARIES).error()
    assert error.startswith("in.mlir:")
    assert message in error


def test_an_error_of_the_verifier_may_quote_one(cli):
    Path("in.mlir").write_text(r'func.func @f() { call @"\FF"() : () -> () loc("\FE":1:1) return }')
    assert "does not reference a valid function" in cli("rewrite", "in.mlir").error()
