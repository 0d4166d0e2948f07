"""With `workspace-argument` the caller provides all temporaries, or an error says why not."""

import json
import re

import pytest
from support.core import IDENTITY, Compiled, expand, function
from support.execution import execute
from tensor_programs import CALLEES, CHAIN, private, scaled, spread, threads

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir

CALLER = """
memref.global "private" @input : memref<3xi32> = dense<[1, 2, 3]>
func.func @main() -> i32 {
  %static = memref.get_global @input : memref<3xi32>
  %t = memref.cast %static : memref<3xi32> to memref<?xi32>
  %bytes = call @f_workspace_bytes(%t) : (memref<?xi32>) -> index
  %workspace = memref.alloc(%bytes) : memref<?xi8>
  %x = call @f(%t, %workspace) : (memref<?xi32>, memref<?xi8>) -> i32
  memref.dealloc %workspace : memref<?xi8>
  return %x : i32
}
}"""
CALLS = """%r = call @outer(%t) : ($D) -> $D
%x = tensor.extract %r[%c0] : $D
return %x : i32"""


def compiled(source: str, **options) -> Compiled:
    return Compiled(source, workspace_argument=True, **IDENTITY, **options)


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (function("%t: $D", CHAIN + "return %x : i32"), 24),
        (CALLEES + function("%t: $D", CALLS), 16),
        (function("%t: $D", "return %k7 : i32"), 7),
        (
            function("%t: $D", CHAIN + "return %x : i32", "g")
            + function("%t: $D", "%x = call @g(%t) : ($D) -> i32\nreturn %x : i32"),
            24,
        ),
    ],
    ids=["dynamic sizes", "private callees", "no temporaries", "a public callee"],
)
def test_a_function_runs_in_the_bytes_that_it_asks_for(source, expected):
    text = compiled(source, create_deallocs=True).text
    assert not re.search(r"memref\.(de)?alloc", text)
    assert execute(text.rstrip().removesuffix("}") + CALLER)["main"] == (expected, 0)


def test_the_slots_of_threads_lie_in_the_workspace():
    result = compiled(threads("(%i) in (4)", 2048))
    assert "arith.constant 65536 : index" in result.body("f_workspace_bytes")
    assert result.cost[1] == 1, "only the result is allocated"


def test_each_memory_space_has_a_workspace():
    body = f"""%far = bufferization.alloc_tensor() {{memory_space = 3 : i64}} : $L
    %a = tensor.insert %k1 into %far[%i] : $L
    {spread("%b", "%k2", 32)}
    %x = tensor.extract %a[%i] : $L
    %y = tensor.extract %b[%i] : tensor<32xi32>
    return %x, %y : i32, i32"""
    plan = compiled(function("%i: index", body)).job.rewrite().plan
    (signature,) = json.loads(plan.to_json())["signatures"]
    assert [(a["role"], a["type"], a["bytes"], a["sizes"]) for a in signature["arguments"]] == [
        ("input", "index", None, []),
        ("workspace", "memref<?xi8, 3 : i64>", 64, ["f_workspace_bytes_1"]),
        ("workspace", "memref<?xi8>", 128, ["f_workspace_bytes"]),
    ]
    assert signature["results"] == ["i32", "i32"]


@pytest.mark.mlir
def test_the_sizes_of_results_can_be_asked_for():
    body = "%r = tensor.concat dim(0) %t, %t, %t : ($D, $D, $D) -> $D\nreturn %r : $D"
    text = compiled(function("%t: $D", body)).text
    ask = CALLER[: CALLER.index("  %bytes")] + (
        """%n = call @f_result_0_dim_0(%t) : (memref<?xi32>) -> index
        %x = arith.index_cast %n : index to i32
        return %x : i32 }\n}"""
    )
    assert execute(text.rstrip().removesuffix("}") + ask)["main"].value == 9


FROM_DATA = "%e = tensor.extract %t[%c0] : $D\n%n = arith.index_cast %e : i32 to index\n"
READ = "%x = tensor.extract %a[%c0] : $D\n"
OBSTACLES = {
    "its size depends on data": function(
        "%t: $D", FROM_DATA + scaled("%a", "%t", "%n") + READ + "return %x : i32"
    ),
    "@f is recursive": function(
        "%t: $D, %n: index",
        scaled("%a", "%t", "%n") + "%x = call @f(%a, %n) : ($D, index) -> i32\nreturn %x : i32",
    ),
    "it is freed by hand": function(
        "%n: index",
        f"%a = bufferization.alloc_tensor(%n) : $D\n{READ}"
        "bufferization.dealloc_tensor %a : $D\nreturn %x : i32",
    ),
}


@pytest.mark.parametrize("why", OBSTACLES)
def test_a_buffer_that_has_no_place_is_an_error_at_its_op(why):
    source = OBSTACLES[why]
    line = next(k for k, each in enumerate(source.split("\n"), 1) if each.startswith("%a ="))
    message = rf"in.mlir:{line}:\d+: error: a buffer of type 'memref<\?xi32>' cannot .*: {why}"
    with pytest.raises(BufferizeError, match=message):
        compiled(source).job.rewrite()


def test_recursion_that_needs_no_memory_is_no_obstacle():
    source = function("%x: i32", "%y = call @f(%x) : (i32) -> i32\nreturn %y : i32")
    assert "call @f(%arg0, %arg1)" in compiled(source).text


def test_a_function_whose_address_is_taken_cannot_take_a_workspace():
    callee = private("%t: $D", CHAIN + "return %x : i32", "g")
    source = callee + expand("func.func @h() { %g = func.constant @g : ($D) -> i32\nreturn }")
    with pytest.raises(BufferizeError, match=r"@g cannot take a workspace, since 'func\.constant'"):
        compiled(source, bufferize_function_boundaries=False).job.rewrite()


def test_the_name_of_a_size_function_must_be_free():
    source = function("", "return %k1 : i32") + "func.func private @f_workspace_bytes()"
    with pytest.raises(BufferizeError, match="needs the name @f_workspace_bytes"):
        compiled(source).job.rewrite()


@pytest.mark.mlir
def test_the_arena_comes_from_the_allocation_callback():
    asked = []

    def allocate(type, sizes, alignment):
        asked.append((str(type), len(sizes), alignment))
        segments = ir.Attribute.parse(f"array<i32: {len(sizes)}, 0>")
        attributes = {"operandSegmentSizes": segments, "mine": ir.UnitAttr.get()}
        return ir.Operation.create("memref.alloc", [type], sizes, attributes)

    source = function("%t: $D", CHAIN + "return %x : i32")
    result = Compiled(source, plan_memory=True, create_deallocs=True, allocation_fn=allocate)
    assert result.text.count("{mine}") == result.cost[1] == 1
    assert asked == [("memref<?xi8>", 1, 64)]
    result.gives(([[1, 2, 3]], [24]), modes=[{}])


def test_a_size_that_is_read_off_a_result_is_one_of_the_inputs():
    body = f"""%n = tensor.dim %t, %c0 : $D
    {scaled("%r", "%t", "%n")}
    %m = tensor.dim %r, %c0 : $D
    {scaled("%a", "%r", "%m")}
    {READ}
    return %r, %x : $D, i32"""
    result = compiled(function("%t: $D", body), out_params=True)
    assert result.cost == (0, 0)
    assert "memref.dim %arg0" in result.body("f_workspace_bytes")
