"""`-verify-diagnostics`."""

import pytest
from support.opt import BUFFERIZE, CONFLICT, failure, output

FLAGS = ("-split-input-file", "-verify-diagnostics", BUFFERIZE)


def program(above="", beside="", below=""):
    return f"""func.func @u(%t: tensor<f32>) {{
  // {above}
  "test.op"(%t) : (tensor<f32>) -> () // {beside}
  // {below}
  return
}}
"""


@pytest.mark.parametrize(
    "source",
    [
        program(beside="expected-error {{op was not bufferized}}"),
        program(above="expected-error @+1 {{op was not bufferized}}"),
        program(above="expected-error@below{{op was not bufferized}}"),
        program(below="expected-error @-1 {{op was not bufferized}}"),
        program(below="expected-error @above {{op was not bufferized}}"),
        program(beside="expected-error-re {{bufferized: '{{[a-z]+\\.op}}' works}}"),
    ],
)
def test_an_expected_error_is_no_failure(source):
    assert output(f"{CONFLICT}// -----\n{source}", *FLAGS) == (
        output(CONFLICT, BUFFERIZE) + "// -----\n"
    )


@pytest.mark.parametrize(
    "comment", ["error {{other}}", "error @+1 {{not bufferized}}", "warning {{not bufferized}}"]
)
def test_text_line_and_severity_must_all_match(comment):
    unexpected, missing = failure(program(beside=f"expected-{comment}"), *FLAGS).splitlines()
    assert unexpected.startswith("<stdin>:3:3: error: unexpected error: op was not bufferized")
    assert missing.startswith("<stdin>:3:42: error: expected ")
    assert missing.endswith("was not produced")


def test_mlirs_notes_must_be_expected_too():
    source = """
    func.func private @f()  // NOTE
    // expected-error @below {{redefinition of symbol}}
    func.func private @f()"""
    assert "unexpected note" in failure(source, *FLAGS)
    assert output(source, "-verify-diagnostics=only-expected") == ""
    assert output(source.replace("NOTE", "expected-note {{see existing}}"), *FLAGS) == ""


def test_remarks_of_passes_are_matched():
    source = """
    // expected-remark @below {{one}}
    // expected-remark @below {{two}}
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op) {
        transform.iree.emit_remark "one" at %root : !transform.any_op
        transform.iree.emit_remark "two" at %root : !transform.any_op
        transform.yield
      }
    }"""
    assert "named_sequence" in output(source, "-transform-interpreter", "-verify-diagnostics")


def test_a_bad_pattern_is_located():
    errors = failure(program(beside="expected-error-re {{a {{(}} b}}"), *FLAGS)
    assert errors.startswith("<stdin>:3:42: error: invalid regular expression")
