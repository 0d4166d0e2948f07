"""Random memref programs keep their results and leak nothing, on either engine."""

import pytest
from memory_support import check_runs, freed
from memref_programs import batch


@pytest.mark.mlir
@pytest.mark.parametrize("plan", [False, True])
@pytest.mark.parametrize("first", [0, 20, 40])
@pytest.mark.sampled(3)
def test_results_are_kept_and_nothing_leaks(first, plan):
    source = batch(range(first, first + 20))
    check_runs(source, freed(source, plan))


@pytest.mark.souffle
@pytest.mark.parametrize("plan", [False, True])
def test_both_engines_give_the_same_output(plan):
    source = batch(range(20))
    assert freed(source, plan, "souffle") == freed(source, plan, "clingo")
