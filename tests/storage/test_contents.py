"""A fill is made early, or again, where that saves a copy. Some values need no buffer."""

import numpy as np
import pytest
from storage_support import H, T, check, program
from support.core import Compiled, digest, with_calls
from support.execution import execute

from bufferize import OpFilter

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


RESHAPE = "%r = tensor.reshape %a(%sizes) : ($T, tensor<2xi32>) -> tensor<?x?xi32>"
LISTED = "%sizes = tensor.from_elements %k1, %k4 : tensor<2xi32>"


@pytest.mark.parametrize(
    ("sizes", "other", "allocations", "value"),
    [
        (LISTED, "%a[%c1] : $T", 1, 4),
        (LISTED, "%sizes[%c0] : tensor<2xi32>", 2, 1),
        ("%sizes = tensor.insert %k4 into %h[%c1] : $H", "%a[%c1] : $T", 1, 4),
    ],
)
def test_sizes_that_are_listed_only_for_a_reshape_get_no_buffer(sizes, other, allocations, value):
    body = f"""%a = add %t, %t : $T
      {sizes}
      {RESHAPE}
      %x = tensor.extract {other}
      return %r, %x : tensor<?x?xi32>, i32"""
    call = [T, np.array([1, 9])], [[[2, 4, 6, 8]], value]
    check(program("%t: $T, %h: $H", body), (0, allocations), call)


def test_listed_sizes_keep_their_buffer_for_a_reshape_that_stays_on_tensors():
    body = f"""%a = add %t, %t : $T
      {LISTED}
      {RESHAPE}
      return %r : tensor<?x?xi32>"""
    results = [[[2, 4, 6, 8]]]
    source = with_calls(program("%t: $T", body), [([T], results)])
    op_filter = OpFilter().deny_operation("tensor.reshape")
    first = Compiled(source, allow_unknown_ops=True, op_filter=op_filter, verify=False)
    assert not first.rows("value_unbuffered") & {"%sizes"}
    assert execute(Compiled(first.text, verify=False).text)["main_0"][0] == digest(results)
