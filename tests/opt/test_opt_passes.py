"""Pipelines, our passes and the bindings' passes."""

import pytest
from opt_support import BUFFERIZE, CONFLICT, TEMPORARY, failure, output, run

from bufferize.cli.opt.pipeline import Step, option_pairs, parse_pipeline
from bufferize.ir.passes import PASSES, required_anchor


def script(body):
    return f"""{CONFLICT}
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op) {{
    {body}
    transform.yield
  }}
}}"""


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


def test_a_missing_pass_is_left_to_mlir_opt():
    assert "| mlir-opt -convert-to-llvm" in failure(CONFLICT, "-convert-to-llvm")
    assert "did you mean 'canonicalize'?" in failure(CONFLICT, "-canonicalise")
    assert "no such option depth" in failure(CONFLICT, "-cse=depth=1")


def test_a_pass_without_effect_says_so():
    status, data, errors = run(TEMPORARY, BUFFERIZE, "-promote-buffers-to-stack")
    assert (status, data.decode()) == (0, output(TEMPORARY, BUFFERIZE))
    assert "has no effect here; pipe into mlir-opt" in errors


def test_the_bindings_have_every_listed_pass():
    assert {None, "func.func"} <= {required_anchor(name, "") for name in PASSES}


@pytest.mark.parametrize(
    "flag",
    [
        "-inline=default-pipeline=one-shot-bufferize",
        "-inline=op-pipelines=func.func(eliminate-empty-tensors)",
        "-iree-codegen-iree-comprehensive-bufferize",
        "-transform-preload-library",
    ],
)
def test_no_pass_leads_to_upstreams_bufferizer(flag):
    assert run(CONFLICT, flag)[:2] == (1, b"")


@pytest.mark.parametrize(
    "body",
    [
        "%0 = transform.bufferization.one_shot_bufferize %root : {0} -> {0}",
        "transform.bufferization.eliminate_empty_tensors %root : !transform.any_op",
        '%0 = transform.apply_registered_pass "one-shot-bufferize" to %root : {0} -> {0}',
    ],
)
def test_no_script_leads_to_upstreams_bufferizer(body):
    source = script(body.format("(!transform.any_op)"))
    assert "a transform script cannot run" in failure(source, "-transform-interpreter")


def test_other_scripts_run_and_their_remarks_are_shown():
    source = script('transform.iree.emit_remark "here" at %root : !transform.any_op')
    status, _, errors = run(source, "-transform-interpreter")
    assert (status, errors) == (0, "<stdin>: remark: here\n")


def test_the_deallocation_pipeline_frees_temporaries():
    text = output(TEMPORARY, BUFFERIZE, "-buffer-deallocation-pipeline")
    assert text.count("memref.dealloc") == 1
    assert text == output(TEMPORARY, f"{BUFFERIZE} create-deallocs")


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
