"""Transform scripts get our passes where they ask for upstream's."""

import pytest
from support.execution import execute
from support.opt import BUFFERIZE, CONFLICT, NO_TOOL, failure, output, peer_flag, run

INTERPRET = "-transform-interpreter"
ONE_SHOT = "transform.bufferization.one_shot_bufferize"
WHOLE = f"{ONE_SHOT} %root {{bufferize_function_boundaries = true}} : $F"
FUNCTIONS = '%fs = transform.structured.match ops{["func.func"]} in %root : $F'
# Upstream's bufferizer has no model of `affine.for`, so only ours can compile this.
LOOP = """
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %k = arith.constant 3 : i32
  %t = tensor.splat %k : tensor<8xi32>
  %r = affine.for %i = 0 to 2 iter_args(%a = %t) -> tensor<8xi32> {
    %s = linalg.mul ins(%a, %t : tensor<8xi32>, tensor<8xi32>) outs(%a : tensor<8xi32>)
        -> tensor<8xi32>
    affine.yield %s : tensor<8xi32>
  }
  %x = tensor.extract %r[%c0] : tensor<8xi32>
  return %x : i32
}
"""
TWO = CONFLICT + CONFLICT.replace("@f", "@g")


def library(body, others="", name="__transform_main"):
    """`$H` is the type of a handle, and `$F` that of an op from one handle to another."""
    text = f"""module attributes {{transform.with_named_sequence}} {{ {others}
      transform.named_sequence @{name}(%root: $H) {{
        {body}
        transform.yield
      }}
    }}"""
    return text.replace("$F", "($H) -> $H").replace("$H", "!transform.any_op")


def payload(text):
    return text.partition("module attributes")[0]


def test_a_script_gives_what_the_pass_does(runner):
    text = output(CONFLICT + library(f"%m = {WHOLE}"), runner, INTERPRET)
    assert text == output(CONFLICT + library(f"%m = {WHOLE}"), BUFFERIZE)


@pytest.mark.mlir
def test_a_schedule_goes_on_after_bufferizing(runner, tmp_path):
    body = f"""
      %mul = transform.structured.match ops{{["linalg.mul"]}} in %root : $F
      %t, %loop = transform.structured.tile_using_for %mul tile_sizes [4] : ($H) -> ($H, $H)
      transform.bufferization.eliminate_empty_tensors %root : $H
      %m = {WHOLE}
      %fs = transform.structured.match ops{{["func.func"]}} in %m : $F
      %freed = transform.apply_registered_pass "buffer-deallocation-pipeline" to %fs : $F
      %done = transform.apply_registered_pass "convert-linalg-to-loops" to %freed : $F"""
    (file := tmp_path / "my schedule.mlir").write_text(library(body, name="go"))
    preload = f'-transform-preload-library=transform-library-paths="{file}"'
    text = output(LOOP, runner, preload, f"{INTERPRET}=entry-point=go")
    assert "step %c4" in text
    assert "linalg." not in text
    assert "bufferize.handle" not in text
    assert execute(text) == {"main": (27, 0)}


def test_only_the_target_is_bufferized_and_other_handles_stay_in_order(runner):
    body = f"""{FUNCTIONS}
      %f, %g = transform.split_handle %fs : ($H) -> ($H, $H)
      %seven = transform.param.constant 7 -> !transform.any_param
      %done = {ONE_SHOT} %f : $F
      %both = transform.merge_handles %g, %done : $H
      transform.bufferization.eliminate_empty_tensors %root : $H
      %first, %second = transform.split_handle %both : ($H) -> ($H, $H)
      transform.annotate %first "seen" = %seven : $H, !transform.any_param"""
    f, g = payload(output(TWO + library(body), runner, INTERPRET)).split("@g")
    assert ("memref.store" in f, "seen" in f) == (True, False)
    assert ("memref.store" in g, "seen = 7" in g) == (False, True)


def test_the_attributes_become_options(runner):
    attributes = '{bufferize_function_boundaries = true, memcpy_op = "linalg.copy"}'
    body = f"%m = {ONE_SHOT} layout{{IdentityLayoutMap}} %root {attributes} : $F"
    text = payload(output(CONFLICT + library(body), runner, INTERPRET))
    assert "linalg.copy ins(%arg0 : memref<4xf32>)" in text


def test_a_registered_pass_takes_its_options(runner):
    body = """%n = transform.param.constant 16 -> !transform.any_param
      %m = transform.apply_registered_pass "one-shot-bufferize" with options = {
        "bufferize-function-boundaries" = true, "buffer-alignment" = %n
      } to %root : ($H, !transform.any_param) -> $H"""
    text = payload(output(CONFLICT + library(body), runner, INTERPRET))
    assert "alignment = 16" in text
    assert "tensor" not in text


def test_includes_and_sequences_may_bufferize(runner):
    helper = f"""transform.named_sequence @lower(%root: $H {{transform.consumed}}) -> $H {{
      %m = {WHOLE}
      transform.yield %m : $H
    }}"""
    body = """transform.sequence %root : $H failures(propagate) {
    ^bb0(%inner: $H):
      %m = transform.include @lower failures(propagate) (%inner) : $F
      transform.annotate %m "my.lowered" : $H
    }"""
    text = output(LOOP + library(body, helper), runner, INTERPRET)
    assert text.startswith("module attributes {my.lowered}")
    assert "tensor<" not in text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            f"{FUNCTIONS} transform.foreach %fs : $H {{ ^bb0(%f: $H): %m = {ONE_SHOT} %f : $F }}",
            "cannot bufferize inside this 'transform.foreach'",
        ),
        (
            "transform.sequence %root : $H failures(suppress)"
            f" {{ ^bb0(%f: $H): %m = {ONE_SHOT} %f : $F }}",
            "cannot bufferize inside this 'transform.sequence'",
        ),
        (
            f"{FUNCTIONS} %m = {ONE_SHOT} %fs {{bufferize_function_boundaries = true}} : $F",
            "expected module target",
        ),
        (
            f'%m = {ONE_SHOT} %root {{memcpy_op = "linalg.copy", print_conflicts = true}} : $F',
            "print",
        ),
        (
            "%n = transform.num_associations %root : ($H) -> !transform.param<i64>"
            f' %m = {WHOLE} transform.annotate %m "n" = %n : $H, !transform.param<i64>',
            "only a handle to ops can be kept",
        ),
        (
            '%m = transform.apply_registered_pass "sparsifier" to %root : $F',
            "upstream's bufferizer",
        ),
        ('%m = transform.apply_registered_pass "transform-interpreter" to %root : $F', "another"),
        (
            '%i = transform.structured.match ops{["tensor.insert"]} in %root : $F'
            " %b, %n = transform.structured.bufferize_to_allocation %i : $H",
            "would run upstream's bufferizer on 'tensor.insert'",
        ),
    ],
)
def test_what_cannot_be_served_is_a_located_error(runner, body, message):
    errors = failure(CONFLICT + library(body), runner, INTERPRET)
    assert errors.startswith("<stdin>:8:")
    assert message in errors


def test_an_op_can_be_given_a_buffer_before_bufferizing(runner):
    body = f"""%i = transform.structured.match ops{{["tensor.insert"]}} in %root : $F
      %b, %n = transform.structured.bufferize_to_allocation %i
          {{bufferize_destination_only, memory_space = 3}} : $H
      %m = {WHOLE}"""
    assert "memref<4xf32, 3>" in payload(output(CONFLICT + library(body), runner, INTERPRET))


def test_an_op_without_effect_says_so():
    for op, warning in (
        ("structured.eliminate_empty_tensors", "is left out"),
        ("bufferization.buffer_loop_hoisting", "has no effect without mlir-opt"),
    ):
        status, _, errors = run(
            CONFLICT + library(f"transform.{op} %root : $H"), NO_TOOL, INTERPRET
        )
        assert status == 0
        assert errors.startswith("<stdin>:8:9: warning: ")
        assert warning in errors


@pytest.mark.mlir
def test_remarks_of_every_part_point_into_the_payload():
    body = f"""{FUNCTIONS}
      transform.debug.emit_remark_at %fs, "before" : $H
      %done = {ONE_SHOT} %fs : $F
      transform.debug.emit_remark_at %done, "after" : $H"""
    status, _, errors = run(CONFLICT + library(body), peer_flag(), INTERPRET)
    assert (status, errors) == (0, "<stdin>:1:1: remark: before\n<stdin>:1:1: remark: after\n")


@pytest.mark.mlir
@pytest.mark.parametrize("type", ["$H", "!transform.test_dialect_op"])
def test_a_script_may_have_ops_and_types_that_only_the_tool_knows(type):
    body = f"""{FUNCTIONS}
      %none = transform.structured.match ops{{["test.op"]}} in %root : ($H) -> {type}
      %done = {ONE_SHOT} %fs : $F
      transform.test_emit_remark_and_erase_operand %none, "seen" : {type}"""
    status, data, errors = run(CONFLICT + library(body), peer_flag(), INTERPRET)
    assert (status, errors) == (0, "<stdin>:11:7: remark: seen\n")
    assert "memref.copy" in data.decode()


def test_the_transform_ops_of_the_bindings_still_run(runner):
    source = CONFLICT + library('transform.iree.emit_remark "here" at %root : $H')
    status, _, errors = run(source, runner, INTERPRET)
    assert (status, errors) == (0, "<stdin>: remark: here\n")
