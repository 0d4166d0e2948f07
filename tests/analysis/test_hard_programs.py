"""Programs on which a simple analysis goes wrong, each beside a twin that needs no copy."""

import pytest
from support.core import EVERY_MODE, Compiled, digest, function, with_calls
from support.execution import execute

pytestmark = pytest.mark.mlir
T = [1, 2, 3, 4]


def _filled_twice(returned: str) -> Compiled:
    body = f"""
      %u = linalg.fill ins(%k5 : i32) outs(%t : $T) -> $T
      %v = tensor.insert %k6 into %u[%c0] : $T
      %x = tensor.extract %v[%c0] : $T
      %w = linalg.fill ins(%x : i32) outs(%t : $T) -> $T
      return {returned} : $T"""
    return Compiled(function("%t: $T", body))


def test_a_second_fill_spares_a_descendant_of_the_first():
    result = _filled_twice("%v")
    assert result.rows("out_of_place") in ({"%t in %u"}, {"%t in %w"})
    assert result.cost == (0, 1)
    result.gives(([T], [[6, 5, 5, 5]]), modes=EVERY_MODE)


def test_a_second_fill_is_in_place_once_the_descendant_is_dead():
    result = _filled_twice("%w")
    assert result.rows("out_of_place") == set()
    result.gives(([T], [[6] * 4]))


def test_a_transpose_into_its_own_input_gets_a_new_buffer():
    body = """
      %r = linalg.transpose ins(%t : $M) outs(%t : $M) permutation = [1, 0]
      return %r : $M"""
    result = Compiled(function("%t: $M", body))
    write, read = "%t in %r as operand 1", "%t in %r as operand 0"
    assert result.rows("raw_conflict") == {("%t", write, read)}
    assert result.rows("out_of_place") == {write}
    assert result.cost == (0, 1)
    result.gives(([[[1, 2], [3, 4]]], [[[1, 3], [2, 4]]]), modes=EVERY_MODE)


def test_an_elementwise_op_overwrites_its_own_input():
    body = """
      %r = linalg.add ins(%t, %t : $M, $M) outs(%t : $M) -> $M
      return %r : $M"""
    result = Compiled(function("%t: $M", body))
    assert result.rows("raw_conflict") == set()
    assert result.cost == (0, 0)
    result.gives(([[[1, 2], [3, 4]]], [[[2, 4], [6, 8]]]))


def test_an_elementwise_op_spares_a_shifted_view_of_its_destination():
    body = """
      %a = tensor.extract_slice %t[0] [4] [1] : $L to $T
      %b = tensor.extract_slice %t[1] [4] [1] : $L to $T
      %r = linalg.add ins(%a, %a : $T, $T) outs(%b : $T) -> $T
      return %r : $T"""
    result = Compiled(function("%t: $L", body))
    assert result.rows("out_of_place") == {"%b in %r"}
    result.gives(([range(1, 9)], [[2, 4, 6, 8]]), modes=EVERY_MODE)


SLICE = "%s = tensor.extract_slice %t[1] [2] [1] : $T to $H"
READ = "%x = tensor.extract %s[%c0] : $H"
MATERIALIZE = "%m = bufferization.materialize_in_destination %new in %t : ($T, $T) -> $T"


@pytest.mark.parametrize(
    ("steps", "moved"), [((MATERIALIZE, READ), {"%t in %s"}), ((READ, MATERIALIZE), set())]
)
def test_a_write_that_cannot_move_has_the_view_copied(steps, moved):
    body = "\n".join([SLICE, *steps, "return %m, %x : $T, i32"])
    result = Compiled(function("%t: $T, %new: $T", body))
    assert result.rows("out_of_place") == moved
    result.gives(([T, [5, 6, 7, 8]], [[5, 6, 7, 8], 2]), modes=EVERY_MODE[:4])


@pytest.mark.parametrize(("returned", "moved"), [("%x", {"%t in %s"}), ("%early", set())])
def test_the_smaller_side_is_copied(returned, moved):
    big = "tensor<1000000xi32>"
    late = "%x = tensor.extract %s[%c1] : $T" if moved else ""
    body = f"""
      %t = tensor.splat %seed : {big}
      %s = tensor.extract_slice %t[0] [4] [1] : {big} to $T
      %early = tensor.extract %s[%c1] : $T
      %u = tensor.insert %k9 into %t[%i] : {big}
      {late}
      %y = tensor.extract %u[%c1] : {big}
      return {returned}, %y : i32, i32"""
    result = Compiled(function("%seed: i32, %i: index", body))
    assert result.rows("out_of_place") == moved
    assert result.body().count("memref.alloc() {alignment = 64 : i64} : memref<1000000x") == 1
    result.gives(([7, 1], [7, 9]))


@pytest.mark.parametrize(("returned", "conflicts"), [("%v", True), ("%u", False)])
def test_the_result_of_an_opaque_op_may_be_its_operand(returned, conflicts):
    body = f"""
      %v = "my.view"(%t) : ($T) -> $T
      %u = linalg.fill ins(%k5 : i32) outs(%t : $T) -> $T
      %x = tensor.extract {returned}[%c0] : $T
      return %x : i32"""
    result = Compiled(function("%t: $T", body), allow_unknown_ops=True)
    expected = {("%v", "%t in %u", "%v in tensor.extract")} if conflicts else set()
    assert result.rows("raw_conflict") == expected
    assert ("%t in %u" in result.rows("out_of_place")) == conflicts
    assert result.cost == (0, conflicts)
    partial = Compiled(with_calls(result.source, [([T], [])]), allow_unknown_ops=True).text
    finished = Compiled(partial.replace('"my.view"(', '"tensor.cast"('))
    assert execute(finished.text)["main_0"].value == digest([1 if conflicts else 5])
