"""The specification judges the unchanged program, so it refuses a substitute that differs."""

import pytest
from support.core import Compiled, function

from bufferize.datalog import evaluate

LOOP = """
  %r = scf.for %i = %c0 to %c4 step {step} iter_args(%a = %t) -> $T {{
    %tile = tensor.extract_slice {source}[{offset}] [2] [1] : $T to $H
    %v = linalg.add ins(%tile, %tile : $H, $H) outs(%h : $H) -> $H
    %next = tensor.insert_slice %v into %a[%i] [2] [1] : $H into $T
    scf.yield %next : $T
  }}
  return %r : $T"""


@pytest.mark.parametrize(
    ("step", "source", "offset", "is_right"),
    [
        ("%c2", "%t", "%i", True),
        ("%c1", "%t", "%i", False),  # The tiles overlap.
        ("%c2", "%u", "%i", False),  # The loop does not carry this tensor.
        ("%c2", "%t", "0", False),  # An earlier iteration has replaced this tile.
    ],
)
def test_a_slice_may_take_what_a_loop_carries_only_if_that_is_equal(step, source, offset, is_right):
    body = LOOP.format(step=step, source=source, offset=offset)
    relations = Compiled(function("%t: $T, %u: $T, %h: $H", body)).job.relations
    [(slice, _)] = relations["model_view"]
    [(_, _, carried, _, _)] = relations["model_loop_slot"]
    facts = {**relations.facts, "use_substituted": [(slice, carried)]}
    found = evaluate(relations.program, facts, ["violation"])["violation"]
    assert found == ([] if is_right else [("substitute", slice)])
