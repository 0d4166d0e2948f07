"""How a function gives its tensor results back, as its two signatures show."""

from __future__ import annotations

from typing import NamedTuple

from bufferize.ir.bindings import items
from bufferize.ir.nodes import Op
from bufferize.ir.types import read_tensor
from bufferize.models.signatures import read_signature
from bufferize.options import Options
from bufferize.verifier.trace import Shape


class Signature(NamedTuple):
    """The output takes `arguments` of the source's, and then `out_params` more.

    `left_in` gives the argument that holds each result which the output does not return.
    """

    arguments: int
    out_params: int
    left_in: dict[int, int]


class Result(NamedTuple):
    """The `argument` whose memory a result surely is, and its `shape`, if that is always the same.

    `arguments` has the function's own terms for the shape or the value of each argument.
    """

    argument: int | None
    shape: Shape | None
    arguments: list[Shape]


def signature_of(source: Op, output: Op) -> Signature:
    """Read the convention. If the output returns no tensor result, each is left in an argument."""
    if source.name != "func.func":
        return Signature(len(source.regions[0].blocks[0].arguments), 0, {})
    ours, theirs = (op.attribute("function_type").value for op in (source, output))
    count, results = len(ours.inputs), items(ours.results)
    tensors = [index for index, type in enumerate(results) if read_tensor(type)]
    if len(theirs.results) != len(results) - len(tensors):
        return Signature(count, 0, {})
    donors = read_signature(source, Options()).donated
    others = [index for index in tensors if index not in donors]
    return Signature(count, len(others), donors | {r: count + n for n, r in enumerate(others)})
