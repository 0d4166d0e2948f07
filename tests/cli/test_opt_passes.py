"""Pipelines, our passes and the bindings' passes."""

import pytest
from support.opt import BUFFERIZE, CONFLICT, TEMPORARY, failure, output

from bufferize.cli.opt.pipeline import Step, option_pairs, parse_pipeline
from bufferize.ir.passes import PASSES, required_anchor


def test_a_pipeline_is_flattened():
    text = "builtin.module( a, func.func(b{x={1,2} y='}'}, any(c)), builtin.module(), d{} )"
    assert parse_pipeline(text) == [
        Step((), "a", ""),
        Step(("func.func",), "b", "x={1,2} y='}'"),
        Step(("func.func", "any"), "c", ""),
        Step((), "d", ""),
    ]


@pytest.mark.parametrize(
    "text",
    ["cse", "func.func(cse)", "builtin.module(cse", "builtin.module(a{)", "any(a b)", "any()x"],
)
def test_a_malformed_pipeline_is_refused(text):
    assert failure(CONFLICT, f"-pass-pipeline={text}").startswith("error: ")


def test_option_values_may_be_wrapped():
    pairs = [("a", None), ("b", "1"), ("c", "x, y"), ("d", "z w")]
    assert option_pairs(' a  b=1 c={x, y} d="z w"') == pairs


def test_passes_run_in_order():
    dead = CONFLICT.replace("return %new, %old", "return %new, %x")
    flag = f"{BUFFERIZE} analysis-heuristic=bottom-up"
    assert "memref.copy" in output(dead, flag, "-canonicalize")
    assert "memref.copy" not in output(dead, "-canonicalize", flag)


def test_a_pipeline_does_what_flags_do():
    pipeline = (
        "builtin.module(one-shot-bufferize{bufferize-function-boundaries},"
        "func.func(convert-linalg-to-affine-loops, affine-loop-normalize), cse)"
    )
    flags = ["-convert-linalg-to-affine-loops", "-affine-loop-normalize", "-cse"]
    text = output(TEMPORARY, "-pass-pipeline", pipeline)
    assert text == output(TEMPORARY, BUFFERIZE, *flags)
    assert "affine.for" in text
    assert "cannot be used with" in failure(TEMPORARY, "-pass-pipeline", pipeline, "-cse")


@pytest.mark.parametrize("anchors", ["builtin.module({})", "builtin.module(func.func({}))"])
def test_a_nested_pass_leaves_the_rest_alone(anchors):
    pipeline = f"builtin.module({anchors.format('one-shot-bufferize')})"
    text = output(f"{CONFLICT} module @inner {{ {CONFLICT} }}", f"-pass-pipeline={pipeline}")
    outer, inner = text.split("module @inner")
    assert ("tensor.insert" in outer, "tensor.insert" in inner) == (True, False)


def test_the_bindings_have_every_listed_pass():
    assert {None, "func.func"} <= {required_anchor(name, "") for name in PASSES}


@pytest.mark.parametrize(
    ("flag", "left"),
    [
        ("-arith-bufferize", {"empty", "fill", "extract"}),
        ("-arith-bufferize=constant-ops-only alignment=16", {"empty", "fill", "extract"}),
        ("-tensor-bufferize", {"fill", "constant"}),
        ("-linalg-bufferize", {"empty", "constant", "extract"}),
        ("-vector-bufferize", {"empty", "fill", "constant", "extract"}),
        ("-shape-bufferize", {"empty", "fill", "constant", "extract"}),
        ("-bufferization-bufferize", {"empty", "fill", "constant", "extract"}),
        ("-one-shot-bufferize=preset=arith-constants,tensor", {"fill"}),
        ("-one-shot-bufferize=deny-dialect=linalg,arith", {"fill", "constant"}),
        ("-one-shot-bufferize=allow-dialect=tensor deny-op=tensor.extract allow-op=linalg.fill",
         {"constant", "extract"}),
    ],
)  # fmt: skip
def test_a_filter_leaves_other_ops_on_tensors(flag, left):
    marks = {
        "empty": "tensor.empty",
        "fill": ") -> tensor<4xf32>",
        "constant": "arith.constant dense",
        "extract": "tensor.extract",
    }
    text = output(TEMPORARY, flag)
    assert {name for name, mark in marks.items() if mark in text} == left


def test_only_constants_are_bufferized_on_request():
    source = """func.func @f(%c: i1, %t: tensor<f32>) -> tensor<f32> {
      %k = arith.constant dense<1.0> : tensor<f32>
      %r = arith.select %c, %t, %k : tensor<f32>
      return %r : tensor<f32>
    }"""

    def select(flag):
        return next(line for line in output(source, flag).splitlines() if "select" in line)

    assert "memref" in select("-arith-bufferize")
    assert "tensor" in select("-arith-bufferize=constant-ops-only")
