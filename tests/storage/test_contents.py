"""A fill is made early, or again, where that saves a copy."""

import pytest
from storage_support import H, check, program

pytestmark = pytest.mark.mlir


@pytest.mark.parametrize(
    ("scalar", "cost", "value"),
    [
        ("arith.constant 7 : i32", (0, 1), 7),
        ("tensor.extract %v[%c1] : $H", (1, 2), 40),
    ],
)
def test_a_fill_runs_before_what_is_inserted_if_its_value_is_known(scalar, cost, value):
    body = f"""%v = add %h, %h : $H
      %x = {scalar}
      %z = fill %x : $T
      %r = tensor.insert_slice %v into %z[0] [2] [2] : $H into $T
      return %r : $T"""
    check(program("%h: $H", body), cost, ([H], [[20, value, 40, value]]))


def test_a_fill_that_is_read_is_not_written_early():
    body = """%v = add %h, %h : $H
      %z = fill %k7 : $T
      %x = tensor.extract %z[%c0] : $T
      %r = tensor.insert_slice %v into %z[0] [2] [2] : $H into $T
      return %r, %x : $T, i32"""
    check(program("%h: $H", body), (1, 2), ([H], [[20, 7, 40, 7], 7]))


@pytest.mark.parametrize(
    ("vector", "mask", "cost", "rest"),
    [
        ("dense<7>", "", (0, 2), [7, 7]),
        ("dense<[7, 7, 7, 8]>", "", (1, 2), [7, 8]),
        ("dense<7>", ", %mask", (1, 2), [7, 5]),
    ],
)
def test_a_splat_that_a_vector_writes_whole_is_a_fill(vector, mask, cost, rest):
    body = f"""%v = arith.constant {vector} : vector<4xi32>
      %mask = vector.constant_mask [3] : vector<4xi1>
      %e = {"fill %k5" if mask else "tensor.empty()"} : $T
      %z = vector.transfer_write %v, %e[%c0]{mask} {{in_bounds = [true]}} : vector<4xi32>, $T
      %a = tensor.insert %k1 into %z[%c0] : $T
      %b = tensor.insert %k2 into %z[%c1] : $T
      return %a, %b : $T, $T"""
    check(program("", body), cost, ([], [[1, 7, *rest], [7, 2, *rest]]))
