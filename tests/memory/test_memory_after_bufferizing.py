"""What the bufferizer emits for random tensor programs is freed and packed correctly."""

import pytest
from support.execution import execute
from support.programs import batch

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options


@pytest.mark.mlir
@pytest.mark.parametrize("plan", [False, True])
def test_results_are_right_and_nothing_leaks(plan):
    source, expected = batch(range(15), without=["*mask*"])
    options = Options(bufferize_function_boundaries=True, create_deallocs=True, plan_memory=plan)
    module = Job(Source(source), options).rewrite().module
    assert execute(str(module)) == {name: (value, 0) for name, value in expected.items()}
