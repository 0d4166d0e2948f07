"""The attributes of `test-analysis-only`."""

import pytest
from support import tools
from support.opt import BUFFERIZE, CONFLICT, output

ANALYZE = f"{BUFFERIZE} test-analysis-only"
FUNCTIONS = """
func.func private @external(f32, tensor<4xf32>) -> tensor<4xf32>
func.func @access(%w: tensor<4xf32>, %x: f32, %r: tensor<4xf32>, %unused: tensor<4xf32>, %i: index)
    -> (f32, tensor<4xf32>) {
  %filled = linalg.fill ins(%x : f32) outs(%w : tensor<4xf32>) -> tensor<4xf32>
  %y = tensor.extract %r[%i] : tensor<4xf32>
  return %y, %filled : f32, tensor<4xf32>
}
func.func @read_only(%t: tensor<4xf32> {bufferization.writable = false}, %x: f32, %i: index) {
  %c = arith.constant dense<1.0> : tensor<4xf32>
  %a = tensor.insert %x into %c[%i] : tensor<4xf32>
  %b = tensor.insert %x into %t[%i] : tensor<4xf32>
  return
}
"""


def test_each_operand_is_marked():
    text = output(CONFLICT, ANALYZE)
    assert '%arg0[%arg2] {__inplace_operands_attr__ = ["none", "false", "none"]}' in text
    assert '%arg0[%arg2] {__inplace_operands_attr__ = ["true", "none"]}' in text
    assert "memref" not in text


def test_functions_are_summarized():
    text = output(FUNCTIONS, ANALYZE)
    accesses = [part.partition('"')[0] for part in text.split('bufferization.access = "')[1:]]
    assert accesses == ["read-write", "write", "read", "none", "read"]
    assert "__equivalent_func_args__ = [-1, 0]" in text
    assert "access =" not in output(FUNCTIONS, "-one-shot-bufferize=test-analysis-only")


def test_a_conflict_names_its_three_parts():
    lines = output(CONFLICT, f"{ANALYZE} print-conflicts").splitlines()[1:4]
    tags = ['"C_0[DEF: bbArg 0]"', '"C_0[CONFL-WRITE: 1]"', '"C_0[READ: 0]"']
    assert [tag in line for tag, line in zip(tags, lines, strict=True)] == [True] * 3


def test_alias_sets_list_their_members():
    text = output(FUNCTIONS, f"{ANALYZE} dump-alias-sets")
    assert '__opresult_alias_set_attr__ = [["%0", "%arg0"]]' in text
    assert '__bbarg_alias_set_attr__ = [[[["%0", "%arg0"], ["%arg2"], ["%arg3"]]]]' in text


@pytest.mark.mlir
@pytest.mark.parametrize("source", [CONFLICT, FUNCTIONS], ids=["conflict", "functions"])
def test_all_marks_are_those_of_mlir_opt(source):
    flag = f"{ANALYZE} print-conflicts dump-alias-sets analysis-heuristic=bottom-up"
    assert output(source, flag) == tools.opt(source, flag)
