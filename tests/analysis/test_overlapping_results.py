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
