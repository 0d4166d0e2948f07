"""Alignment, memory spaces, skipping the analysis, loop yields, and the spelling of options."""

import re

import pytest
from support.core import ORDERS, Compiled, function

from bufferize import BufferizeError, Options
from bufferize.options import parse_options

INSERT = "%u = tensor.insert %k9 into %t[%c0] : $T\n return %u : $T"
CONSTANT = function("", "%t = arith.constant dense<[1, 2, 3, 4]> : $T\n" + INSERT)


def _allocated(result: Compiled) -> list[str]:
    return re.findall(r"memref\.alloc\(.* : (memref<.*)", result.text)


@pytest.mark.parametrize(("alignment", "found"), [(64, ["64"] * 2), (8, ["8"] * 2), (0, [])])
def test_alignment_applies_to_allocations_and_constants(alignment, found):
    text = Compiled(CONSTANT, buffer_alignment=alignment).text
    assert re.findall(r"alignment = (\d+)", text) == found


SPACED = """
  %e = bufferization.alloc_tensor() {memory_space = 3 : i64} : $T
  %t = linalg.fill ins(%k1 : i32) outs(%e : $T) -> $T
  %u = tensor.insert %k9 into %t[%c0] : $T
"""


@pytest.mark.parametrize("must_infer", [False, True])
def test_copies_and_results_stay_in_the_memory_space_of_their_source(must_infer):
    source = function("", SPACED + "return %u, %t : $T, $T")
    result = Compiled(source, must_infer_memory_space=must_infer)
    assert _allocated(result) == ["memref<4xi32, 3>"] * 2
    assert "-> (memref<4xi32, 3>, memref<4xi32, 3>)" in result.text


def test_without_a_default_memory_space_a_new_buffer_is_an_error():
    source = function("", "%t = tensor.splat %k1 : $T\n" + INSERT)
    with pytest.raises(BufferizeError, match=r"in.mlir:5:\d+: error: could not infer memory space"):
        Compiled(source, must_infer_memory_space=True).job.rewrite()


@pytest.mark.parametrize(("use", "type"), [(True, "memref<4xi32, 2>"), (False, "memref<4xi32>")])
def test_an_encoding_may_be_the_memory_space(use, type):
    body = "%t = tensor.splat %k1 : tensor<4xi32, 2>\n return %t : tensor<4xi32, 2>"
    assert _allocated(Compiled(function("", body), use_encoding_for_memory_space=use)) == [type]


def test_branches_in_different_memory_spaces_meet_in_one():
    body = """
      %a = bufferization.alloc_tensor() copy(%t) {memory_space = 1 : i64} : $T
      %r = arith.select %p, %a, %t : $T
      return %r : $T"""
    result = Compiled(function("%t: $T, %p: i1", body))
    assert result.cost == (2, 2)


def test_only_the_listed_functions_skip_the_analysis():
    source = function("%t: $T", INSERT) + function("%t: $T", INSERT, "g")
    result = Compiled(source, no_analysis_func_filter=["g"])
    assert result.rows("copy_reason") == {("%t in %u", "no analysis")}
    assert ("memref.copy" in result.body("f"), "memref.copy" in result.body("g")) == (False, True)


def test_copy_before_write_copies_a_dead_operand():
    source = function("%t: $T", INSERT)
    assert (Compiled(source).cost, Compiled(source, copy_before_write=True).cost) == (
        (0, 0),
        (1, 1),
    )


def _loop(step: str, **options) -> Compiled:
    body = f"""
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> $T {{
        %next = {step} : $T
        scf.yield %next : $T
      }}
      return %r : $T"""
    return Compiled(function("%t: $T, %n: index", body), **options)


@pytest.mark.parametrize("heuristic", ["default", *ORDERS])
def test_a_loop_may_be_forbidden_to_yield_a_new_buffer(heuristic):
    options = {"allow_return_allocs_from_loops": False, "analysis_heuristic": heuristic}
    assert _loop("tensor.insert %k1 into %a[%i]", **options).cost == (0, 0)
    with pytest.raises(BufferizeError, match="Yield operand #0 is not equivalent"):
        _loop("tensor.splat %k1", **options).job.rewrite()


@pytest.mark.parametrize(
    ("heuristic", "moved"), [("bottom-up", "%t in %a"), ("top-down", "%t in %b")]
)
def test_the_order_says_which_of_two_writes_moves(heuristic, moved):
    body = """
      %a = linalg.fill ins(%k1 : i32) outs(%t : $T) -> $T
      %b = linalg.fill ins(%k2 : i32) outs(%t : $T) -> $T
      return %a, %b : $T, $T"""
    result = Compiled(function("%t: $T", body), analysis_heuristic=heuristic)
    assert result.rows("out_of_place") == {moved}


@pytest.mark.parametrize("older", ["allow-return-allocs", "allow-return-memref"])
def test_older_names_are_accepted(older):
    assert parse_options([(older, "0")]) == {"allow_return_allocs_from_loops": False}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"buffer_alignment": 48}, "not a power of two"),
        ({"buffer_alignment": -1}, "must be a whole number"),
        ({"analysis_heuristic": "topdown"}, "did you mean 'top-down'"),
        ({"dialect_filter": [1]}, "must be a list of names"),
        ({"print_conflicts": True}, "requires 'test-analysis-only'"),
        ({"copy_before_write": True, "test_analysis_only": True}, "cannot be used with"),
        ({"must_infer_memory_space": True, "use_encoding_for_memory_space": True}, "cannot be"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, message):
    with pytest.raises(BufferizeError, match=message):
        Options(**options)
