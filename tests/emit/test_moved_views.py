"""A view that is out of place shows a copy, whichever op makes it."""

import pytest
from support.core import FREED, Compiled, function

pytestmark = pytest.mark.mlir
FLAT = "%v = tensor.collapse_shape %m [[0, 1]] : $M into $T"
BACK = "%w = tensor.expand_shape %v [[0, 1]] output_shape [2, 2] : $T into $M"
VIEWS = {
    "collapse_shape": f"{FLAT}\n{BACK}",
    "expand_shape": """
      %v = tensor.expand_shape %m [[0], [1, 2]] output_shape [2, 1, 2] : $M into tensor<2x1x2xi32>
      %w = tensor.collapse_shape %v [[0], [1, 2]] : tensor<2x1x2xi32> into $M""",
    "reshape": f"""
      %four = arith.constant dense<4> : tensor<1xindex>
      %v = tensor.reshape %m(%four) : ($M, tensor<1xindex>) -> $T
      {BACK}""",
    "cast": """
      %v = tensor.cast %m : $M to tensor<?x?xi32>
      %w = tensor.cast %v : tensor<?x?xi32> to $M""",
    "cast without a rank": """
      %v = tensor.cast %m : $M to tensor<*xi32>
      %w = tensor.cast %v : tensor<*xi32> to $M""",
    "extract_slice": """
      %v = tensor.extract_slice %m[0, 0] [2, 2] [1, 1] : $M to $M
      %w = tensor.cast %v : $M to $M""",
}


@pytest.mark.parametrize("views", VIEWS.values(), ids=VIEWS)
def test_the_first_view_is_copied_when_the_write_is_decided_first(views):
    body = f"""{views}
      %r = tensor.insert %k9 into %w[%c1, %c0] : $M
      return %r, %m : $M, $M"""
    result = Compiled(function("%m: $M", body), analysis_heuristic="bottom-up", **FREED)
    result.gives(([[[1, 2], [3, 4]]], [[[1, 2], [9, 4]], [[1, 2], [3, 4]]]))
    assert [use.split(" as ")[0] for use in result.rows("out_of_place")] == ["%m in %v"]
