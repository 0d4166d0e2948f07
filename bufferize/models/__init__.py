"""One module for each dialect, with an op's facts and its rewrite side by side."""

from functools import cache

from bufferize.errors import BufferizeError, blaming
from bufferize.ir.nodes import Op
from bufferize.models import (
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
from bufferize.models.base import ALWAYS_KEPT, MODELS, OpModel

__all__ = [
    "ALWAYS_KEPT",
    "DESCRIBED",
    "MODELS",
    "OpModel",
    "arith",
    "bufferization",
    "built_in_model",
    "cf",
    "find_model",
    "front_ends",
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

DESCRIBED: dict[str, OpModel] = {}
"""The models of users' own ops, by op name. `bufferize.extensions` fills it."""


def built_in_model(name: str) -> OpModel | None:
    """Return the model that the package has for ops of this name."""
    return MODELS.get(name) or MODELS.get(f"{name.partition('.')[0]}.*")


def find_model(op: Op) -> OpModel | None:
    """Return the model of `op`, if it has one."""
    model = built_in_model(op.name)
    if model and not model.replaceable:
        return model
    if op.name not in DESCRIBED and (op.uses or op.results):
        load_entry_points()
    return DESCRIBED.get(op.name, model)


def model_of(op: Op) -> OpModel:
    """Return the model of an op that is being bufferized."""
    model = find_model(op)
    if model is None:
        raise BufferizeError(f"'{op.name}' was analyzed with a description that it no longer has")
    return model


@cache
def load_entry_points() -> None:
    """Import the descriptions that installed packages offer, which registers them."""
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group="bufferize.models"), key=lambda e: (e.name, e.value)):
        with blaming(f"the entry point '{entry.name} = {entry.value}' of 'bufferize.models'"):
            entry.load()
