"""A description that is wrong is named, with the op's place."""

import pytest
from extensions_support import T, failure, job, unary

from bufferize.errors import BufferizeError
from bufferize.extensions import model, unregister

PREFIX = "in.mlir:2:8: error: the model Mine of 'my.op' "


def plain(effects):
    effects.reads(0)
    effects.updates(1, 0)


def new(effects):
    effects.reads(0, 1)
    effects.new(0)


def view(effects):
    effects.reads(1)
    effects.view(0, 0)


def register(describe, rewrite=None, **options):
    methods = {"describe": lambda self, op, effects: describe(effects)}
    if rewrite:
        methods["rewrite"] = lambda self, op, out: rewrite(out)
    model("my.op", **options)(type("Mine", (), methods))


@pytest.mark.parametrize(
    ("describe", "message"),
    [
        (lambda e: e.updates(1, 0), "does not say whether operand 0, a tensor, is read or written"),
        (lambda e: e.reads(0, 1), "does not say which buffer holds result 0"),
        (lambda e: e.reads(3), "names operand 3, but the op has 3"),
        (lambda e: e.reads(-1), "takes operand 2 for a tensor"),
        (lambda e: e.reads("0"), "gives '0' where the number"),
        (lambda e: (plain(e), e.new(0)), "describes result 0 twice"),
        (lambda e: (e.reads(0, 1), e.overwrites(1, 0)), "both reads and overwrites operand 1"),
        (lambda e: (plain(e), e.elementwise(1)), "lists operand 1 as an elementwise input and"),
        (lambda e: (view(e), e.elementwise(0)), "takes a view of operand 0, so"),
        (lambda e: 1 / 0, "raised ZeroDivisionError: division by zero"),
    ],
)
def test_a_faulty_describe(describe, message):
    register(describe)
    assert failure(unary()).startswith(PREFIX + message)


def test_a_result_must_have_the_type_of_its_destination():
    register(plain)
    text = unary().replace(f"-> {T}", "-> tensor<?xi32>").replace(f": {T}\n", ": tensor<?xi32>\n")
    assert f"writes result 0, a 'tensor<?xi32>', into operand 1, a '{T}'" in failure(text)


def test_a_dynamic_result_needs_sizes():
    register(new)
    assert "must give an index for each dynamic size" in failure(unary().replace("4x", "?x"))


def test_tensor_arguments_of_regions_are_refused():
    register(plain)
    text = unary().replace("%x) :", f'%x) ({{ ^bb0(%t: {T}): "my.end"() : () -> () }}) :')
    assert failure(text).startswith(PREFIX + "cannot describe the tensor arguments")


def allocated(out, type):
    return out.emit(f"memref.alloc() : {type}")[0]


def relaid(out):
    layout = "affine_map<(i) -> (i floordiv 2, i mod 2)>"
    return out.emit(f'"my.tile"(%m) : (!m) -> memref<4xi32, {layout}>', m=out.buffer(0))[0]


@pytest.mark.parametrize(
    ("describe", "rewrite", "message"),
    [
        (plain, lambda o: None, "leaves the op's results unreplaced"),
        (plain, lambda o: o.replace(), "needs one value for each result, and gives 0 for 1"),
        (plain, lambda o: o.replace(None), "passes None where a value"),
        (plain, lambda o: o.replace(o.scalar(2)), f"gives 'i32' for result 0, a '{T}'"),
        (plain, lambda o: o.replace(o.buffer(0)), "must give the buffer of operand 1"),
        (plain, lambda o: o.scalar(0), "takes operand 0 for a scalar"),
        (plain, lambda o: o.allocate(0), "allocates result 0, which it does not describe as new"),
        (plain, lambda o: o.emit("memref.lode"), "emits invalid IR: custom op 'memref.lode'"),
        (plain, lambda o: {}["key"], "raised KeyError: 'key'"),
        (new, lambda o: o.replace(allocated(o, "memref<4xi32>")), "must give the buffer of `all"),
        (new, lambda o: o.replace(allocated(o, "memref<5xi32>")), "gives 'memref<5xi32>' for"),
        (view, lambda o: o.replace(o.buffer(1)), "must give a view of operand 0"),
        (view, lambda o: o.replace(relaid(o)), "gives 'memref<4xi32, affine_map"),
    ],
)
def test_a_faulty_rewrite(describe, rewrite, message):
    register(describe, rewrite)
    text = failure(unary())
    assert text.startswith(PREFIX + message)
    assert f"note: see {__file__}:" in text


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ("memref<4xi32>, memref<4xi32>, i32", "describe the op as contiguous"),
        ("memref<*xi32>, memref<*xi32>, f32", "passes 'i32' as argument 2 of 'kernel'"),
        ("memref<*xi32>", "but it is a '(memref<*xi32>) -> ()'"),
        (f"{T}, {T}, i32", "calls 'kernel', which works on tensors"),
    ],
)
def test_a_function_of_another_type_is_not_called(inputs, message):
    register(plain, call="kernel")
    assert message in failure(f"{unary()} func.func private @kernel({inputs})")


def test_a_call_does_not_silently_lose_a_region():
    register(plain, call="kernel")
    text = unary().replace("%x) :", '%x) ({ "my.end"() : () -> () }) :')
    assert "cannot be given the op's regions" in failure(text)


def test_renaming_to_an_op_of_another_form():
    register(plain, rename="memref.copy")
    assert failure(unary()).startswith(PREFIX + "emits invalid IR: 'memref.copy' op")


def test_decisions_are_not_applied_to_another_description():
    register(plain)
    work = job(unary())
    unregister("my.op")
    with pytest.raises(BufferizeError, match="a description that it no longer has"):
        work.rewrite()
    register(lambda e: (e.reads(1), e.updates(0, 0)))
    with pytest.raises(BufferizeError, match="says something else now"):
        work.rewrite()
