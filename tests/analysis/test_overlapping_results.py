"""A call's result may lie in the buffer of its donated one, whichever buffer that is."""

import pytest
from support.core import EVERY_MODE, ORDERS, Compiled, function

pytestmark = pytest.mark.mlir
T, U = [1, 2, 3, 4], [5, 6, 7, 8]
MODES = [*EVERY_MODE, *({"analysis_heuristic": order} for order in ORDERS[1:])]

TWICE = function(
    "%a: $T {tf.aliasing_output = 0 : i64}",
    """%v = linalg.fill ins(%k3 : i32) outs(%a : $T) -> $T
       return %v, %v : $T, $T""",
    "twice",
)


def _updating_the_second(given: str, written: str, kept: str, read: str = "%x#0") -> Compiled:
    body = f"""
      %e = tensor.empty() : $T
      %x:2 = func.call @twice({given}) : ($T) -> ($T, $T)
      %j = arith.select %p, %x#1, %u : $T
      %w = tensor.insert %k9 into {written}[%c0] : $T
      %old = tensor.extract {read}[%c0] : $T
      return %w, %old, {kept} : $T, i32, $T"""
    return Compiled(TWICE + function("%t: $T, %u: $T, %z: $T, %p: i1", body))


@pytest.mark.parametrize(
    ("given", "written", "kept"),
    [
        pytest.param("%t", "%j", "%z", id="behind a join"),
        pytest.param("%t", "%j", "%t", id="in a copy of the operand"),
        pytest.param("%e", "%x#1", "%z", id="in the buffer of an empty tensor"),
    ],
)
def test_a_write_spares_the_donated_result(given, written, kept):
    result = _updating_the_second(given, written, kept)
    assert f"{written} in %w" in result.rows("out_of_place")
    result.gives(([T, U, T, True], [[9, 3, 3, 3], 3, T]), modes=MODES)


def test_the_write_is_in_place_once_the_donated_result_is_dead():
    result = _updating_the_second("%t", "%j", "%z", read="%z")
    assert result.rows("out_of_place") == set()
    result.gives(([T, U, T, True], [[9, 3, 3, 3], 1, T]))


def test_results_overlap_if_they_may_be_one_new_buffer():
    callee = function(
        "%p: i1",
        """%a = tensor.from_elements %k1, %k2, %k3, %k4 : $T
          %b = tensor.from_elements %k5, %k6, %k7, %k8 : $T
          %j = arith.select %p, %a, %b : $T
          return %j, %a : $T, $T""",
        "pair",
    )
    body = """%r:2 = func.call @pair(%p) : (i1) -> ($T, $T)
      %new = tensor.insert %k9 into %r#0[%c0] : $T
      return %new, %r#1 : $T, $T"""
    Compiled(callee + function("%p: i1", body)).gives(([1], [[9, 2, 3, 4], T]))


def test_a_result_may_be_a_slice_of_an_argument():
    cut = "%s = tensor.extract_slice %x[1] [2] [1] : $T to $H\nreturn %s : $H"
    body = """%s = func.call @cut(%t) : ($T) -> $H
      %new = tensor.insert %k9 into %s[%c0] : $H
      return %new, %t : $H, $T"""
    Compiled(function("%x: $T", cut, "cut") + function("%t: $T", body)).gives(([T], [[9, 3], T]))


REPEATED = "%s = tensor.extract_slice %t[1] [2] [0] : $T to $H"


@pytest.mark.parametrize(
    "view",
    ["%v = func.call @repeat(%t) : ($T) -> $H", f"{REPEATED}\n%v = tensor.cast %s : $H to $H"],
    ids=["a result", "a view of it"],
)
def test_a_slice_with_the_stride_0_is_not_written_under_another_name(view):
    body = f"{view}\n%new = tensor.insert %k9 into %v[%c0] : $H\nreturn %new : $H"
    callee = function("%t: $T", f"{REPEATED}\nreturn %s : $H", "repeat")
    Compiled(callee + function("%t: $T", body)).gives(([T], [[9, 2]]))


def test_results_overlap_if_one_is_a_view_of_the_other_which_the_callee_never_writes():
    callee = function(
        "",
        """%a = tensor.from_elements %k1, %k2, %k3, %k4 : $T
          %s = tensor.extract_slice %a[0] [2] [1] : $T to $H
          return %s, %a : $H, $T""",
        "pair",
    )
    body = """%s, %a = func.call @pair() : () -> ($H, $T)
      %new = tensor.insert %k9 into %a[%c0] : $T
      return %new, %s : $T, $H"""
    Compiled(callee + function("", body)).gives(([], [[9, 2, 3, 4], [1, 2]]), modes=MODES)
