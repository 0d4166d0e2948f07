"""One module for each dialect, with an op's facts and its rewrite side by side.

Importing them registers them, so the layers above take the registry from here.
"""

from bufferize.facts import ALWAYS_KEPT, DESCRIBED, MODELS, built_in_model, find_model
from bufferize.models import (  # noqa: F401
    arith,
    bufferization,
    cf,
    front_ends,
    func,
    linalg,
    linalg_pack,
    ml_program,
    regions,
    scf_forall,
    tensor_build,
    tensor_elements,
    tensor_views,
    vector,
)

__all__ = ["ALWAYS_KEPT", "DESCRIBED", "MODELS", "built_in_model", "find_model"]
