"""A tensor type that has no memref type gets a located error, if it needs a buffer."""

import pytest
from support.core import Compiled

from bufferize import BufferizeError

ELEMENTS = ["!quant.uniform<i8:f32, 0.25:3>", "!ptr.ptr<#ptr.generic_space>", "!llvm.ptr", "!my.t"]
ROUTES = {
    "argument": "func.func @f(%t: !t) { return }",
    "result": "func.func private @f() -> !t",
    "constant": "func.func @f() { %t = arith.constant dense_resource<a> : !t return }",
    "global": "ml_program.global private mutable @g : !t",
    "fill": """func.func @f(%x: !e, %i: index) -> !e { %t = tensor.splat %x : !t
               %v = tensor.extract %t[%i] : !t return %v : !e }""",
    "unknown op": """func.func @f(%i: index) -> !e { %t = "my.make"() : () -> !t
                     %v = tensor.extract %t[%i] : !t return %v : !e }""",
}


def compiled(element, body, encoding="", **options):
    source = f"!e = {element}\n!t = tensor<4x!e{encoding}>\n{body}"
    return Compiled(source, allow_unknown_ops=True, **options).text


@pytest.mark.parametrize(
    ("element", "route"),
    [*((ELEMENTS[0], route) for route in ROUTES), *((e, "argument") for e in ELEMENTS[1:])],
)
def test_elements_that_no_memref_holds_are_refused(element, route):
    with pytest.raises(BufferizeError, match=r"^in.mlir:3:\d+: .* cannot hold elements of type '!"):
        compiled(element, ROUTES[route])


def test_such_a_tensor_passes_between_unknown_ops():
    body = """func.func @f(%u: tensor<4xf32>) {
      %t = "my.quantize"(%u) : (tensor<4xf32>) -> !t
      "my.use"(%t) : (!t) -> ()
      return
    }"""
    text = compiled(ELEMENTS[0], body)
    assert "%arg0: memref<4xf32" in text
    assert "-> tensor<4x!quant.uniform" in text


def test_a_vector_of_pointers_is_an_element():
    text = compiled("vector<2x!llvm.ptr>", ROUTES["fill"], create_deallocs=True, plan_memory=True)
    assert "memref<4xvector<2x!llvm.ptr>>" in text


@pytest.mark.parametrize(
    "encoding",
    ["#my.space<1>", "[1]", "affine_map<(i) -> (2 * i)>", "dense<(1., 2.)> : tensor<complex<f32>>"],
)
def test_an_encoding_is_dropped_unless_it_has_to_be_a_memory_space(encoding):
    assert "tensor<" not in compiled("i32", ROUTES["argument"], f", {encoding}")
    with pytest.raises(BufferizeError, match=r"^in.mlir:3:1: .* cannot be the memory space"):
        compiled("i32", ROUTES["argument"], f", {encoding}", use_encoding_for_memory_space=True)


def test_an_allocation_in_no_memory_space_is_refused():
    body = "func.func @f() { %t = bufferization.alloc_tensor() {memory_space = [1]} : !t return }"
    with pytest.raises(BufferizeError, match=r"^in.mlir:3:\d+: .* '\[1\]' cannot be the memory"):
        compiled("i32", body)
