"""The ops of a transform script that would run upstream's bufferizer, read as requests."""

import re
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import ir, items
from bufferize.ir.exchange import own_name
from bufferize.ir.module import Module
from bufferize.ir.nodes import defining_op
from bufferize.ir.strings import readable, symbol_name

ONE_SHOT = "transform.bufferization.one_shot_bufferize"
APPLY_PASS = "transform.apply_registered_pass"
TO_ALLOCATION = "transform.structured.bufferize_to_allocation"
ELIMINATE_INPUTS = "transform.structured.eliminate_empty_tensors"
_ELIMINATE = "transform.bufferization.eliminate_empty_tensors"
_HOIST = "transform.bufferization.buffer_loop_hoisting"
_OTHER_BUFFERIZERS = re.compile(r"transform\..*(bufferize|eliminate_empty_tensors)")

_LAYOUTS = ("infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map")
_SWITCHES = (
    "allow_unknown_ops",
    "bufferize_function_boundaries",
    "check_parallel_regions",
    "dump_alias_sets",
    "print_conflicts",
    "test_analysis_only",
)
_PARAMETER = re.compile(r"#\w*transform\.param_operand<index *= *(\d+)")
_ALLOCATING = ("tensor.pad", "bufferization.alloc_tensor")


class Request(NamedTuple):
    """The transform op called `op` asks for the pass `name`, or for none if that is empty."""

    op: str
    name: str
    options: str
    place: Place

    def check_targets(self, targets: list[ir.Operation]) -> None:
        """Refuse the payload ops that the request cannot be applied to."""
        for target in targets:
            if self.op == TO_ALLOCATION and target.name not in _ALLOCATING:
                message = f"'{self.op}' would run upstream's bufferizer on '{target.name}'"
                note = "add {bufferize_destination_only}, and bufferize the op with the rest"
                raise BufferizeError(message, self.place, [note])
            if self.op == ONE_SHOT and target.name != "builtin.module":
                if "function_type" not in target.attributes:
                    raise BufferizeError("expected module or function target", self.place)
                if "bufferize-function-boundaries=true" in self.options:
                    raise BufferizeError("expected module target", self.place)


def read_request(op: ir.Operation, module: Module) -> Request | None:
    """Return what `op` asks for, if it runs any pass or a part of a bufferizer."""
    kind = own_name(op)
    if kind not in (APPLY_PASS, _HOIST) and not _OTHER_BUFFERIZERS.match(kind):
        return None
    place = module.place(op.location)
    if kind == ONE_SHOT:
        return Request(kind, "one-shot-bufferize", _one_shot_options(op), place)
    if kind == APPLY_PASS:
        return Request(kind, symbol_name(op.attributes["pass_name"]), _options(op), place)
    if kind == TO_ALLOCATION and "bufferize_destination_only" in op.attributes:
        return None
    names = {_ELIMINATE: "eliminate-empty-tensors", _HOIST: "buffer-loop-hoisting"}
    if kind not in (*names, TO_ALLOCATION, ELIMINATE_INPUTS):
        message = f"a transform script cannot run '{kind}', which may be upstream's bufferizer"
        raise BufferizeError(message, place, [f"use '{ONE_SHOT}'"])
    return Request(kind, names.get(kind, ""), "", place)


def _one_shot_options(op: ir.Operation) -> str:
    """`allow_return_allocs_from_loops` is left out, since false cannot be told from absent."""
    given = op.attributes
    words = [f"{key.replace('_', '-')}={given[key]}" for key in _SWITCHES if key in given]
    if "function_boundary_type_conversion" in given:
        layout = _LAYOUTS[given["function_boundary_type_conversion"].value]
        words.append(f"function-boundary-type-conversion={layout}")
    if "memcpy_op" in given:
        words.append(f"memcpy-op={symbol_name(given['memcpy_op'])}")
    return " ".join(words)


def _options(op: ir.Operation) -> str:
    """Spell the options of `apply_registered_pass`. One that is computed has the value "?"."""

    def spelt(attribute: ir.Attribute) -> str:
        if isinstance(attribute, ir.ArrayAttr):
            return ",".join(map(spelt, items(attribute)))
        if isinstance(attribute, ir.StringAttr):
            return readable(attribute.value_bytes)
        if parameter := _PARAMETER.match(str(attribute)):
            source = defining_op(op.operands[1 + int(parameter[1])])
            is_constant = source is not None and own_name(source) == "transform.param.constant"
            return spelt(source.attributes["value"]) if source and is_constant else "?"
        return str(attribute).partition(" : ")[0]

    pairs = items(op.attributes["options"]) if "options" in op.attributes else []
    return " ".join(f"{pair.name}={{{spelt(pair.attr)}}}" for pair in pairs)
