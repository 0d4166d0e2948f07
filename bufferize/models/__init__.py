"""One module for each dialect, with an op's facts and its rewrite side by side."""

from bufferize.ir.nodes import Op
from bufferize.models import (
    arith,
    bufferization,
    cf,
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
from bufferize.models.base import ALWAYS_KEPT, MODELS, OpModel

__all__ = [
    "ALWAYS_KEPT",
    "MODELS",
    "OpModel",
    "arith",
    "bufferization",
    "cf",
    "find_model",
    "func",
    "linalg",
    "linalg_pack",
    "ml_program",
    "model_of",
    "regions",
    "scf_forall",
    "tensor_build",
    "tensor_elements",
    "tensor_views",
    "vector",
]


def find_model(op: Op) -> OpModel | None:
    """Return the model of `op`, if it has one."""
    return MODELS.get(op.name) or MODELS.get(f"{op.dialect}.*")


def model_of(op: Op) -> OpModel:
    """Return the model of an op that is being bufferized."""
    model = find_model(op)
    assert model is not None, f"'{op.name}' has no model, so it is opaque"
    return model
