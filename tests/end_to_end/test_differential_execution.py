"""Random programs compute what their evaluator says, under each kind of options."""

import pytest
from support.core import FREED, IDENTITY, ORDERS, Compiled
from support.execution import execute
from support.programs import batch

pytestmark = pytest.mark.mlir
MODES = {
    **{order: {"analysis_heuristic": order} for order in ORDERS},
    "fuzzer": {"analysis_fuzzer_seed": 23},
    "copy-before-write": {"copy_before_write": True},
    "identity layouts": IDENTITY,
    "freed": FREED,
}


def _values(text: str) -> dict[str, int]:
    return {name: outcome.value for name, outcome in execute(text, timeout=300).items()}


@pytest.mark.parametrize("first", [0, 10])
def test_default_decisions_are_certified_and_right(first):
    source, expected = batch(range(first, first + 10))
    assert _values(Compiled(source).text) == expected


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.sampled(3)
def test_results_are_right_in_every_mode(mode):
    first = 100 + 10 * list(MODES).index(mode)
    source, expected = batch(range(first, first + 4), size=8)
    assert _values(Compiled(source, **MODES[mode]).text) == expected


@pytest.mark.parametrize(
    ("first", "dialects"),
    [(200, "tensor"), (210, "linalg,vector"), (220, "scf,cf,arith"), (230, "func,tensor,scf")],
)
@pytest.mark.sampled(3)
def test_a_full_run_finishes_a_partial_one(first, dialects):
    source, expected = batch(range(first, first + 5), size=8)
    partial = Compiled(source, dialect_filter=dialects, allow_unknown_ops=True).text
    assert "bufferization.to_" in partial
    assert _values(Compiled(partial).text) == expected
