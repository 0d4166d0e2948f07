"""What a described op becomes, and what a rewrite may create."""

import pytest
from extensions_support import STRIDED, T, bufferized, failure, job, program, result_of, unary

from bufferize.extensions import model
from bufferize.options.op_filter import OpFilter

IDENTITY = {"function_boundary_type_conversion": "identity-layout-map"}
M = "memref<4xi32>"


class Writes:
    def describe(self, op, effects):
        effects.reads(0)
        effects.updates(1, result=0)


@pytest.mark.parametrize("name", ["my.op", "my.op_on_buffers"])
def test_an_op_keeps_all_but_its_tensor_results(name):
    model("my.op", rename=name)(Writes)
    text = f"""func.func @f(%a: {T}, %b: {T}, %i: index) -> ({T}, f32) {{
      %r, %s = "my.op"(%a, %b) <{{k = 1 : i8, s = "}}>", w = dense_resource<w> : tensor<1xi8>}}> ({{
      ^bb0(%x: f32):
        %e = tensor.extract %a[%i] : {T}
        "my.yield"(%e) : (i32) -> ()
      }}, {{}}) {{k = 2 : i8, note}} : ({T}, {T}) -> ({T}, f32) loc("net.py":7:3)
      return %r, %s : {T}, f32
    }}
    {{-# dialect_resources: {{ builtin: {{ w: "0x0100000005" }} }} #-}}"""
    module = job(text, **IDENTITY).rewrite().module
    printed = module.text(locations=True, local=True)
    properties = '<{k = 1 : i8, s = "}>", w = dense_resource<w> : tensor<1xi8>}>'
    assert f'%0 = "{name}"(%arg0, %arg1) {properties} ({{' in printed
    assert f'}}) {{k = 2 : i8, note}} : ({M}, {M}) -> f32 loc("net.py":7:3)' in printed
    assert "memref.load %arg0[%arg2]" in printed
    assert "return %arg1, %0" in printed
    assert '"0x0100000005"' in str(module)


@pytest.mark.parametrize(("read", "copies"), [("%a", 0), ("%b", 1)])
def test_a_region_may_read_the_destination_while_it_is_written(read, copies):
    model("my.op")(Writes)
    region = f"""({{ ^bb0(%i: index): %e = tensor.extract {read}[%i] : {T}
                     "my.yield"(%e) : (i32) -> () }})"""
    assert bufferized(unary().replace("%x) :", f"%x) {region} :")).count("memref.copy") == copies


def test_properties_need_not_be_a_dictionary():
    model("my.op")(Writes)
    text = bufferized(unary().replace("%x) :", '%x) <"fast"> :'), **IDENTITY)
    assert f'"my.op"(%arg0, %arg1, %arg2) <"fast"> : ({M}, {M}, i32) -> ()' in text


def test_views_stay_results_and_new_buffers_become_operands():
    @model("my.op")
    class Both:
        def describe(self, op, effects):
            effects.new(0)
            effects.view(0, result=-1)

    text = f"""func.func @f(%a: {T}) -> ({T}, {T}) {{
      %new, %view = "my.op"(%a) : ({T}) -> ({T}, {T})
      return %new, %view : {T}, {T}
    }}"""
    view = "memref<4xi32, strided<[?], offset: ?>>"
    assert f'"my.op"(%arg0, %alloc) : ({M}, {M}) -> {view}' in bufferized(text, **IDENTITY)


def test_one_declaration_serves_all_sizes():
    model("my.op", call="kernel")(Writes)
    text = bufferized(unary() + unary().replace("@f", "@g").replace("4x", "9x"))
    declaration = f"@kernel({STRIDED}, {STRIDED}, i32) attributes {{llvm.emit_c_interface}}"
    assert (text.count(declaration), text.count("call @kernel")) == (1, 2)


def test_a_described_op_obeys_the_filter():
    model("my.op")(Writes)
    text = bufferized(unary(), op_filter=OpFilter().deny_dialect("my"), allow_unknown_ops=True)
    assert f": ({T}, {T}, i32) -> {T}" in text


def test_emitted_ops_have_the_location_of_the_op():
    @model("my.op")
    class Copy(Writes):
        def rewrite(self, op, out):
            a, b = out.buffer(0), out.buffer(1)
            out.emit("linalg.copy ins(%a : !a) outs(%b : !b)", a=a, b=b)
            out.replace(b)

    printed = job(unary()).rewrite().module.text(generic=True, locations=True, local=True)
    inside = printed[printed.index("linalg.copy") : printed.index("func.return")]
    assert inside.count("loc(") == inside.count(":2:8)") == 4


class ThroughTensors(Writes):
    def rewrite(self, op, out):
        text = f"""%t = bufferization.to_tensor %a : !a to {T}
                   scf.execute_region {{ %c = tensor.rank %t : {T}  scf.yield }}"""
        out.emit(text, a=out.buffer(0))
        out.replace(out.buffer(1))


@pytest.mark.parametrize("op_filter", [None, OpFilter().deny_operation("tensor.dim")])
def test_a_rewrite_cannot_create_a_tensor_op_that_the_filter_allows(op_filter):
    model("my.op")(ThroughTensors)
    assert failure(unary(), op_filter=op_filter).startswith(
        "in.mlir:2:8: error: the model ThroughTensors of 'my.op' creates 'tensor.rank' on tensors"
    )


@pytest.mark.parametrize(
    "options",
    [
        {"op_filter": OpFilter().deny_dialect("tensor")},
        {"op_filter": OpFilter().deny_operation(lambda op: op.name == "tensor.rank")},
        {"dialect_filter": ["my", "func"]},
    ],
)
def test_a_rewrite_can_create_a_tensor_op_that_the_filter_denies(options):
    model("my.op")(ThroughTensors)
    assert "tensor.rank" in bufferized(unary(), **options)


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("layout", "casts", "copies"),
    [("strided<[2]>", 0, 0), ("strided<[?], offset: ?>", 1, 0), ("strided<[1]>", 0, 2)],
)
def test_conversions_to_a_tensor_and_back_fold(layout, casts, copies):
    @model("my.op")
    class Store:
        def describe(self, op, effects):
            effects.updates(0, result=0)

        def rewrite(self, op, out):
            (tensor,) = out.emit(f"bufferization.to_tensor %m : !m to {T}", m=out.buffer(0))
            text = f"bufferization.to_buffer %t : !t to memref<4xi32, {layout}>"
            (memref,) = out.emit(text, t=tensor)
            out.emit("affine.store %x, %m[1] : !m", x=out.scalar(1), m=memref)
            out.replace(memref)

    body = f"""%big = tensor.splat %n1 : tensor<8xi32>
        %even = tensor.extract_slice %big[0] [4] [2] : tensor<8xi32> to {T}
        %a = "my.op"(%even, %n9) : ({T}, i32) -> {T}
        %all = tensor.insert_slice %a into %big[0] [4] [2] : {T} into tensor<8xi32>
        %r = tensor.extract_slice %all[0] [4] [1] : tensor<8xi32> to {T}"""
    done = job(program(body, "%r")).rewrite()
    text = str(done.module)
    assert "bufferization." not in text
    assert text.count("memref.copy") == sum(cost.kind == "copy" for cost in done.costs) == copies
    assert text.count("memref.cast %subview : memref<4xi32, strided<[2]>>") == casts
    assert result_of(text) == 1191
