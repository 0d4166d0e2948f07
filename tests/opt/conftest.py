"""Fixtures of the tests of `bufferize-opt`."""

import pytest
from opt_support import NO_TOOL, peer_flag


@pytest.fixture(params=["bindings", pytest.param("mlir-opt", marks=pytest.mark.mlir)])
def runner(request) -> str:
    """Give the flag for each of the two things that can run passes."""
    return NO_TOOL if request.param == "bindings" else peer_flag()
