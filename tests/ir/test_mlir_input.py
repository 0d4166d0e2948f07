"""MLIR files as people save them, from other versions, and with explicit locations."""

import pytest
from support.opt import BUFFERIZE, CONFLICT, failure, output, run

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options


def weights(name, blob=""):
    resources = f'{{-# dialect_resources: {{ builtin: {{ {name}: "0x40000000{blob}" }} }} #-}}'
    type = f"tensor<{len(blob) // 8 or 4}xf32>"
    return f"""func.func @f(%x: f32, %i: index) -> {type} {{
      %w = arith.constant dense_resource<{name}> : {type} loc("model.py":1:2)
      %r = tensor.insert %x into %w[%i] : {type}
      return %r : {type}
    }}
    {resources if blob else ""}"""


@pytest.mark.parametrize(
    "data",
    [
        CONFLICT.replace("\n", "\r\n").encode(),
        f"// a comment\r{CONFLICT}".replace("\n", "\r").encode(),
        CONFLICT.encode("utf-8-sig"),
        CONFLICT.replace("\n", "\r\n").encode("utf-16"),
        f"// modèle\n{CONFLICT}".encode("cp1252"),
        f"module {{ {CONFLICT} }}".encode(),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "cp1252", "module"],
)
def test_the_way_of_saving_makes_no_difference(data):
    assert output(data, BUFFERIZE) == output(CONFLICT, BUFFERIZE)


def test_a_string_may_have_a_mark_and_stray_characters():
    assert str(Source(f"\ufeff// \udce9\n{CONFLICT}").parse()) == str(Source(CONFLICT).parse())


def test_an_empty_file_is_an_empty_module():
    assert output("", BUFFERIZE) == "module {\n}\n\n"


def test_nested_modules_are_bufferized():
    text = output(f"module {{ module @a {{ {CONFLICT} }} module @b {{ {CONFLICT} }} }}", BUFFERIZE)
    assert (text.count("memref.copy"), text.count("tensor<")) == (2, 0)


def test_elided_weights_become_a_global():
    assert "memref<4xf32> = dense_resource<__elided__>" in output(weights("__elided__"), BUFFERIZE)


def test_weights_reach_the_output_and_not_the_facts():
    blob = "0000803F" * 250_000
    assert output(weights("w", blob), BUFFERIZE).count(blob) == 1
    facts = Job(Source(weights("w", blob)), Options()).relations.facts
    assert len(repr(facts)) < 10_000
    assert "%w" in dict(facts["value_name"]).values()


@pytest.mark.parametrize("elements", [1, 2, 3, 1000, 10_000])
def test_bytecode_with_aligned_weights_is_read(elements):
    source = weights("w", "0000803F" * elements)
    assert output(run(source, "-emit-bytecode").data) == output(source)


@pytest.mark.parametrize(
    ("source", "today"),
    [
        ("%m = bufferization.to_memref %t : memref<f32>", "write 'bufferization.to_buffer'"),
        ('%m = "linalg.init_tensor"() : () -> tensor<f32>', "write 'tensor.empty'"),
        ("%t = linalg.init_tensor [] : tensor<f32>", "write 'tensor.empty'"),
        ("%r = std.select %c, %a, %b : f32", "write 'arith.select'"),
        ("%r = addf %a, %b : f32", "write 'arith.addf'"),
        ("func @f()", "write 'func.func'"),
        (
            "func.func private @f(tensor<f32> {linalg.inplaceable = false})",
            "bufferization.writable",
        ),
        ("%t = bufferization.to_tensor %m : memref<f32>\nmodule {}", "memref<...> to tensor<...>"),
        ("%r = arith.op_of_the_future", "reads the syntax of MLIR 22"),
    ],
)
def test_the_syntax_of_other_versions_is_explained(source, today):
    errors = failure(source)
    assert errors.startswith(("<stdin>:1:", "<stdin>:2:"))
    assert today in errors


def test_old_names_may_stand_in_comments():
    assert output(f"// linalg.inplaceable\n{CONFLICT}") == output(CONFLICT)


def test_unreadable_bytecode_is_explained():
    assert "MLIR 22, and this file was written by MLIR99" in failure(b"ML\xefR\x7fMLIR99.0.0\0")
    assert "may be damaged" in failure(run(CONFLICT, "-emit-bytecode").data[:60])


@pytest.mark.parametrize("data", [CONFLICT.encode("utf-16-le"), b"PK\3\4\0\0\x08\x08\xff"])
def test_a_binary_file_is_called_that(data):
    assert "binary file, or like UTF-16" in failure(data)


@pytest.mark.parametrize(
    "source",
    [
        "func.func @f(%t: tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>)"
        " { return }",
        "func.func @f(%p: !llvm.ptr) { %0 = sparse_tensor.new %p : !llvm.ptr to tensor<4xf32,"
        " #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>> return }",
    ],
)
def test_sparse_tensors_are_refused(source, runner):
    assert "sparse tensors are not supported" in failure(source, runner, BUFFERIZE)


@pytest.mark.parametrize(
    "op", ['"test.op"(%t) : (tensor<f32>) -> ()', '"func.call"() {callee = @g} : () -> ()']
)
def test_an_op_with_a_location_is_found_in_the_file(op):
    source = f"""#here = loc("modèle.py":12:8)
func.func @f(%t: tensor<f32> loc("é")) {{ {op} loc("fc1"(#here))
  return
}}"""
    first, *_, last = failure(source, BUFFERIZE).splitlines()
    assert first.startswith("<stdin>:2:43: error: ")
    assert last == "note: modèle.py:12:8: the op comes from here"
