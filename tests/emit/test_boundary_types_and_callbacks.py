"""The types in signatures and at unknown ops, and the callbacks that allocate, copy and free."""

import re

import pytest
from iree.compiler import ir
from support.core import IDENTITY, READ_ONLY, Compiled, function

from bufferize import BufferizeError

DENSE, ANY = "memref<4xi32>", "memref<4xi32, strided<[?], offset: ?>>"
WINDOW = function("%t: $T", "%s = tensor.extract_slice %t[1] [2] [1] : $T to $H\n return %s : $H")
FRESH = function("%t: $T", "%s = tensor.splat %k1 : $T\n return %s : $T")
COPIED = function(
    f"%t: $D {READ_ONLY}",
    """%u = tensor.insert %k9 into %t[%c0] : $D
      %x = tensor.extract %u[%c1] : $D
      return %x : i32""",
)
UNKNOWN = function(
    "", '%t = "my.op"() : () -> $T\n %x = tensor.extract %t[%c0] : $T\n return %x : i32'
)


def _signature(result: Compiled, name: str = "f") -> tuple[str, str]:
    return re.search(rf"func\.func .*@{name}\(%arg0: (.*)\) -> (.*) \{{", result.text).groups()


@pytest.mark.parametrize(
    ("preset", "infer", "signature"),
    [
        ("infer-layout-map", None, (ANY, DENSE)),
        ("infer-layout-map", False, (ANY, ANY)),
        ("fully-dynamic-layout-map", None, (ANY, ANY)),
        ("fully-dynamic-layout-map", True, (ANY, DENSE)),
        ("identity-layout-map", None, (DENSE, DENSE)),
    ],
)
def test_a_preset_chooses_the_layouts_of_a_signature(preset, infer, signature):
    options = {"function_boundary_type_conversion": preset, "infer_function_result_layout": infer}
    assert _signature(Compiled(FRESH, **options)) == signature


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("infer", "returned", "cost"),
    [(None, "memref<2xi32>", (1, 1)), (True, "memref<2xi32, strided<[1], offset: 1>>", (0, 0))],
)
def test_a_window_is_copied_to_be_returned_with_the_identity_layout(infer, returned, cost):
    result = Compiled(WINDOW, **IDENTITY, infer_function_result_layout=infer)
    assert (_signature(result), result.cost) == ((DENSE, returned), cost)
    result.gives(([[1, 2, 3, 4]], [[2, 3]]))


def test_the_converter_is_asked_once_for_each_function_and_type():
    asked = []

    def convert(tensor_type, memory_space, func, options):
        name = func.attributes["sym_name"].value
        asked.append((name, str(tensor_type), memory_space, options.buffer_alignment))
        text = str(tensor_type).replace("tensor", "memref")
        return ir.Type.parse(text) if name == "g" else text[:-1] + ", strided<[1], offset: ?>>"

    source = WINDOW + FRESH.replace("@f", "@g")
    result = Compiled(
        source, function_arg_type_converter=convert, infer_function_result_layout=False
    )
    shifted = "memref<{}xi32, strided<[1], offset: ?>>"
    assert _signature(result) == (shifted.format(4), shifted.format(2))
    assert _signature(result, "g") == (DENSE, DENSE)
    expected = [("f", "tensor<2xi32>"), ("f", "tensor<4xi32>"), ("g", "tensor<4xi32>")]
    assert sorted(asked) == [(*pair, None, 64) for pair in expected]


@pytest.mark.mlir
@pytest.mark.parametrize("suffix", [", strided<[2], offset: 1>>", ", 1>"])
def test_a_caller_copies_into_the_type_that_the_converter_chose(suffix):
    body = "%x = tensor.extract %t[%c2] : $T\n return %x : i32"
    caller = function("%t: $T", "%x = func.call @g(%t) : ($T) -> i32\n return %x : i32")

    def only_g(tensor_type, space, func, options):
        return DENSE[:-1] + suffix if func.attributes["sym_name"].value == "g" else DENSE

    result = Compiled(function("%t: $T", body, "g") + caller, function_arg_type_converter=only_g)
    assert _signature(result, "g")[0] == DENSE[:-1] + suffix
    assert result.cost == (1, 1)
    if "strided" in suffix:
        result.gives(([[1, 2, 3, 4]], [3]))


def test_the_buffer_layout_attribute_overrides_the_preset():
    layout = "{bufferization.buffer_layout = affine_map<(d0) -> (d0 * 2)>}"
    result = Compiled(FRESH.replace("xi32>) ->", f"xi32> {layout}) ->"), **IDENTITY)
    assert _signature(result) == ("memref<4xi32, #map>", DENSE)
    assert "#map = affine_map<(d0) -> (d0 * 2)>" in result.text
    assert "buffer_layout" not in result.text


@pytest.mark.parametrize(
    ("options", "type"),
    [
        ({}, ANY),
        ({"unknown_type_conversion": "identity-layout-map"}, DENSE),
        ({"unknown_type_converter": lambda *_: "memref<4xi32, 3>"}, "memref<4xi32, 3>"),
    ],
)
def test_the_buffer_of_an_unknown_result_has_the_chosen_type(options, type):
    text = Compiled(UNKNOWN, allow_unknown_ops=True, **options).text
    assert re.findall(r"to_buffer .* to (.*)", text) == [type]


def test_the_unknown_type_converter_is_given_the_value():
    asked = []

    def convert(value, memory_space, options):
        asked.append((value.owner.name, str(value.type), memory_space))
        return DENSE

    Compiled(UNKNOWN, allow_unknown_ops=True, unknown_type_converter=convert).job.rewrite()
    assert asked == [("my.op", "tensor<4xi32>", None)]


def _allocate(type, sizes, alignment):
    attributes = {"align": ir.Attribute.parse(str(alignment))}
    return ir.Operation.create("my.alloc", [type], sizes, attributes).result


def _copy(source, target):
    ir.Operation.create("memref.copy", [], [source, target], {"dma": ir.UnitAttr.get()})


def test_callbacks_allocate_copy_and_free():
    result = Compiled(
        COPIED,
        create_deallocs=True,
        buffer_alignment=16,
        allocation_fn=_allocate,
        memcpy_fn=_copy,
        deallocation_fn=lambda buffer: ir.Operation.create("my.free", [], [buffer]),
    )
    assert re.findall(r'"(my\.\w+)"\((.*?)\)', result.text) == [
        ("my.alloc", "%dim"),
        ("my.free", "%0"),
    ]
    assert "align = 16" in result.text
    assert re.findall(r"memref\.(?:alloc|copy|dealloc)[^:]*", result.text) == [
        "memref.copy %arg0, %0 {dma} "
    ]


def _raises(*_):
    raise ValueError("no room")


@pytest.mark.parametrize(
    "callback",
    [
        "function_arg_type_converter",
        "unknown_type_converter",
        "allocation_fn",
        "memcpy_fn",
        "deallocation_fn",
    ],
)
def test_a_callback_that_raises_is_named(callback):
    source = COPIED + UNKNOWN.replace("@f", "@g")
    result = Compiled(source, allow_unknown_ops=True, create_deallocs=True, **{callback: _raises})
    with pytest.raises(BufferizeError, match=f"{callback} raised ValueError: no room"):
        result.job.rewrite()


@pytest.mark.parametrize("answer", ["memref<5xi32>", "memref<4xf32>", "tensor<4xi32>", "<", None])
@pytest.mark.parametrize("callback", ["function_arg_type_converter", "unknown_type_converter"])
def test_a_converter_must_keep_the_shape_and_the_element(callback, answer):
    source = FRESH + UNKNOWN.replace("@f", "@g")
    result = Compiled(source, allow_unknown_ops=True, **{callback: lambda *_: answer})
    with pytest.raises(
        BufferizeError, match=rf"in.mlir:\d+:\d+: error: {callback} gives '{answer}'"
    ):
        result.job.rewrite()


@pytest.mark.parametrize(
    "allocate",
    [
        lambda *_: None,
        lambda *_: "memref<?xi32>",
        lambda *_: ir.Operation.create("my.alloc"),
        lambda type, sizes, alignment: _allocate(ir.Type.parse(DENSE), [], alignment),
    ],
)
def test_an_allocation_must_have_the_type_that_was_asked_for(allocate):
    with pytest.raises(
        BufferizeError, match=r"allocation_fn gives .*not a value of type 'memref<\?"
    ):
        Compiled(COPIED, allocation_fn=allocate).job.rewrite()
