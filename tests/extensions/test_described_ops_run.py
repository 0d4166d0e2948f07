"""Described ops are analyzed like built-in ones, and compute the right values."""

import pytest
from extensions_support import STRIDED, T, bufferized, program, result_of
from support.execution import execute

from bufferize.extensions import model

pytestmark = pytest.mark.mlir

ORDERS = [{}, {"analysis_heuristic": "bottom-up"}, {"copy_before_write": True}]


def kernel(name: str, index: str, type: str = STRIDED) -> str:
    """Return a function that stores `in[index] + 1` in `out[i]`, for each i in turn."""
    return f"""func.func private @{name}(%in: {type}, %out: {type}) {{
      %one = arith.constant 1 : i32
      affine.for %i = 0 to 4 {{
        %x = affine.load %in[{index}] : {type}
        %y = arith.addi %x, %one : i32
        affine.store %y, %out[%i] : {type}
      }}
      return
    }}"""


KERNELS = kernel("bump", "%i") + kernel("flip", "3 - %i")
BINARY = f"({T}, {T}) -> {T}"


@pytest.fixture(autouse=True)
def ops() -> None:
    @model("my.bump", call="bump")
    class Bump:
        def describe(self, op, effects):
            effects.elementwise(0)
            effects.overwrites(1, result=0)

    @model("my.flip", call="flip")
    class Flip:
        def describe(self, op, effects):
            effects.reads(0)
            effects.overwrites(1, result=0)

    @model("my.set")
    class Set:
        def describe(self, op, effects):
            effects.updates(1, result=1)

        def rewrite(self, op, out):
            names = {"m": out.buffer(1), "x": out.scalar(0), "at": op.attributes["at"]}
            (index,) = out.emit("arith.constant #at", **names)
            (old,) = out.emit("memref.load %m[%i] : !m", i=index, **names)
            out.emit("memref.store %x, %m[%i] : !m", i=index, **names)
            out.replace(old, out.buffer(1))

    @model("my.backwards")
    class Backwards:
        def describe(self, op, effects):
            effects.contiguous()
            effects.view(0, result=0, writable="writable" in op.attributes)

        def rewrite(self, op, out):
            text = """memref.reinterpret_cast %m to offset: [3], sizes: [4], strides: [-1]
                      : !m to memref<4xi32, strided<[-1], offset: 3>>"""
            out.replace(*out.emit(text, m=out.buffer(0)))


def run(
    body: str, *shown: str, functions: str = KERNELS, **options: object
) -> tuple[int, int, int]:
    """Return the result, and the numbers of copies and allocations."""
    text = bufferized(program(body, *shown, functions=functions), **options)
    return result_of(text), text.count("memref.copy"), text.count("memref.alloc(")


def test_an_elementwise_op_works_in_place():
    assert run(f'%r = "my.bump"(%t, %t) : {BINARY}', "%r") == (2345, 0, 1)


def test_any_other_op_gets_a_destination_apart_from_its_input():
    assert run(f'%r = "my.flip"(%t, %t) : {BINARY}', "%r") == (5432, 0, 2)


@pytest.mark.parametrize("options", ORDERS)
def test_an_update_is_copied_if_the_old_value_is_read(options):
    body = f'%old, %r = "my.set"(%n9, %t) <{{at = 1 : index}}> : (i32, {T}) -> (i32, {T})'
    assert run(body, "%r", "%t", **options)[:2] == (1934_1234, 1)


def test_an_update_is_in_place_otherwise_and_keeps_its_scalar_result():
    body = f"""%old, %r = "my.set"(%n9, %t) {{at = 1 : index}} : (i32, {T}) -> (i32, {T})
               %s = tensor.insert %old into %r[%c0] : {T}"""
    assert run(body, "%s") == (2934, 0, 1)


def test_dead_buffers_are_overwritten_and_reused():
    body = f"""%e = tensor.empty() : {T}
               %a = "my.bump"(%t, %e) : {BINARY}
               %b = "my.flip"(%a, %e) : {BINARY}
               %c = "my.bump"(%b, %e) : {BINARY}
               %d = "my.flip"(%c, %e) : {BINARY}"""
    value, copies, allocations = run(body, "%d")
    assert (value, copies) == (5678, 0)
    assert allocations <= 3


PLACED = f"""%big = tensor.splat %n0 : tensor<8xi32>
    %e = tensor.empty() : {T}
    %a = "my.NAME"(%t, %e) : {BINARY}
    %all = tensor.insert_slice %a into %big[0] [4] [2] : {T} into tensor<8xi32>
    %r = tensor.extract_slice %all[0] [4] [1] : tensor<8xi32> to {T}"""


def test_a_result_is_built_in_its_final_place():
    assert run(PLACED.replace("NAME", "flip"), "%r") == (5040, 0, 2)


@pytest.mark.parametrize("options", ORDERS)
def test_a_contiguous_op_works_on_copies_of_strided_buffers(options):
    @model("my.dense", call="dense")
    class Dense:
        def describe(self, op, effects):
            effects.contiguous()
            effects.reads(0)
            effects.overwrites(1, result=0)

    body = f"""%big = tensor.concat dim(0) %t, %t : ({T}, {T}) -> tensor<8xi32>
        %odd = tensor.extract_slice %big[1] [4] [2] : tensor<8xi32> to {T}
        %even = tensor.extract_slice %big[0] [4] [2] : tensor<8xi32> to {T}
        %a = "my.dense"(%odd, %even) : {BINARY}
        %all = tensor.insert_slice %a into %big[0] [4] [2] : {T} into tensor<8xi32>
        %r = tensor.extract_slice %all[0] [4] [1] : tensor<8xi32> to {T}"""
    dense = kernel("dense", "3 - %i", "memref<?xi32>")
    assert run(body, "%r", functions=dense, **options)[0] == 5234


@pytest.mark.parametrize("options", ORDERS)
def test_a_write_to_the_source_of_a_live_view_is_copied(options):
    body = f"""%v = "my.backwards"(%t) : ({T}) -> {T}
               %u = tensor.insert %n9 into %t[%c0] : {T}"""
    assert run(body, "%v", "%u", **options)[:2] == (4321_9234, 1)


@pytest.mark.parametrize("options", ORDERS)
@pytest.mark.parametrize("writable", [False, True])
def test_two_views_of_one_operand_may_overlap(writable, options):
    @model("my.both")
    class Both:
        def describe(self, op, effects):
            effects.view(0, result=0, writable=True)
            effects.view(0, result=1, writable=writable)

        def rewrite(self, op, out):
            out.replace(out.buffer(0), out.buffer(0))

    body = f"""%v, %w = "my.both"(%t) : ({T}) -> ({T}, {T})
               %u = tensor.insert %n9 into %v[%c0] : {T}"""
    assert run(body, "%u", "%w", **options)[:2] == (9234_1234, 1)


@pytest.mark.parametrize(("attribute", "copies"), [("", 1), ("writable", 0)])
def test_only_a_writable_view_is_written_in_place(attribute, copies):
    body = f"""%v = "my.backwards"(%t) {{{attribute}}} : ({T}) -> {T}
               %u = tensor.insert %n9 into %v[%c0] : {T}"""
    assert run(body, "%u")[:2] == (9321, copies)


@pytest.mark.parametrize("options", ORDERS)
def test_a_write_through_a_view_spares_a_source_that_is_read_later(options):
    body = f"""%v = "my.backwards"(%t) {{writable}} : ({T}) -> {T}
               %u = tensor.insert %n9 into %v[%c0] : {T}"""
    assert run(body, "%u", "%t", **options)[0] == 9321_1234


@pytest.mark.parametrize("options", ORDERS)
@pytest.mark.parametrize(
    ("operands", "expected"), [("%v, %t", 5432), ("%t, %v", 2345), ("%v, %e", 5432)]
)
def test_a_view_is_not_taken_to_keep_the_order_of_its_elements(operands, expected, options):
    body = f"""%v = "my.backwards"(%t) {{writable}} : ({T}) -> {T}
               %e = tensor.empty() : {T}
               %r = "my.bump"({operands}) : {BINARY}"""
    assert run(body, "%r", **options)[0] == expected


def test_a_reshape_of_a_view_does_not_assume_its_layout():
    body = f"""%v = "my.backwards"(%t) : ({T}) -> {T}
        %x = tensor.expand_shape %v [[0, 1]] output_shape [2, 2] : {T} into tensor<2x2xi32>
        %r = tensor.collapse_shape %x [[0, 1]] : tensor<2x2xi32> into {T}"""
    assert run(body, "%r")[0] == 4321


@pytest.mark.parametrize("options", [{"create_deallocs": True, "plan_memory": True}, *ORDERS[:2]])
def test_new_results_in_a_loop(options):
    @model("my.flipped", call="flip")
    class Flipped:
        def describe(self, op, effects):
            effects.reads(0)
            effects.new(0, like=0)

    body = f"""%c1 = arith.constant 1 : index
        %c3 = arith.constant 3 : index
        %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%h = %t) -> {T} {{
          %any = tensor.cast %h : {T} to tensor<?xi32>
          %new = "my.flipped"(%any) : (tensor<?xi32>) -> tensor<?xi32>
          %next = "my.flipped"(%new) : (tensor<?xi32>) -> {T}
          scf.yield %next : {T}
        }}"""
    outcome = execute(bufferized(program(body, "%r", functions=KERNELS), **options))["main"]
    assert outcome.value == 7900
    assert outcome.leaked == 0 or "create_deallocs" not in options


def test_the_ops_in_a_dropped_region_are_skipped():
    body = f"""%old, %r = "my.set"(%n9, %t) ({{
          %k = arith.constant dense<7> : {T}
          %u = tensor.insert %n1 into %k[%c0] : {T}
          %s = scf.execute_region -> {T} {{ scf.yield %u : {T} }}
          %x = tensor.extract %s[%c0] : {T}
          "my.yield"(%x) : (i32) -> ()
        }}) {{at = 0 : index}} : (i32, {T}) -> (i32, {T})"""
    text = bufferized(program(body, "%r"))
    assert "memref.global" not in text
    assert result_of(text) == 9234
