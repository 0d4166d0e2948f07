"""What a function's attributes and the options say of its arguments and results."""

from typing import NamedTuple

from bufferize.facts import result_shape
from bufferize.ir.attributes import argument_attribute
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op
from bufferize.ir.shapes import Dim, Formula, dims
from bufferize.ir.types import read_memref, read_tensor
from bufferize.options import Options

WRITABLE = "bufferization.writable"
LAYOUT = "bufferization.buffer_layout"
ACCESS = "bufferization.access"
_DONATIONS = ("tf.aliasing_output", "iree.abi.output")


class Signature(NamedTuple):
    """`donated` gives the argument that must hold a result, and `out` lists the results that get an
    out-parameter, all by number. `ignored` says why each other donation cannot be honoured.
    """

    inputs: list[ir.Type]
    results: list[ir.Type]
    donated: dict[int, int]
    out: list[int]
    has_out_params: bool
    ignored: list[str]

    def is_returned(self, index: int) -> bool:
        """Say whether the function still returns this result."""
        return not (self.has_out_params and (index in self.donated or index in self.out))


def has_body(function: Op) -> bool:
    return len(function.handle.regions[0].blocks) > 0


def is_private(function: Op) -> bool:
    visibility = function.attribute("sym_visibility")
    return visibility is not None and visibility.value == "private"


def is_read_only(function: Op, index: int) -> bool:
    writable, access = (argument_attribute(function, index, name) for name in (WRITABLE, ACCESS))
    return (writable is not None and not writable.value) or (
        access is not None and access.value == "read"
    )


def is_donor(function: Op, index: int) -> bool:
    """Say whether the caller has no further use for an argument's buffer."""
    marks = (argument_attribute(function, index, name) for name in ("jax.buffer_donor", WRITABLE))
    return any(mark is not None and str(mark) in ("true", "unit") for mark in marks)


def _grows(function: Op, index: int, result: int) -> bool:
    """Say whether a result adds to a dynamic size of an argument. Else a donation is trusted."""
    blocks = function.regions[0].blocks if function.regions else []
    returns = [op for block in blocks for op in block.ops[-1:] if op.name == "func.return"]
    pending = [(size, False) for op in returns for size in dims(op.use(result).value)]
    seen = set()
    while pending:
        size, is_part = pending.pop()
        if isinstance(size, Formula) and size.is_sum:
            pending += [(part, True) for part in size.parts]
        elif isinstance(size, Dim) and (size, is_part) not in seen:
            seen.add((size, is_part))
            value, op = size.value, size.value.op
            if op is None:
                if is_part and value is blocks[0].argument(index):
                    return True
            elif op.dialect == "linalg" or op.name in ("tensor.insert", "tensor.insert_slice"):
                destination = op.uses[value.index - len(op.results)].value
                pending.append((Dim(destination, size.dim), is_part))
            elif sizes := result_shape(op):
                pending.append((sizes[size.dim], is_part))
    return False


def read_signature(function: Op, options: Options) -> Signature:
    type = function.attribute("function_type").value
    inputs, results = list(type.inputs), list(type.results)
    donated: dict[int, int] = {}
    ignored = []
    has_attributes = has_body(function) and function.attribute("arg_attrs") is not None
    for index, given in enumerate(inputs if has_attributes else ()):
        marks = (argument_attribute(function, index, name) for name in _DONATIONS)
        if (mark := next((each for each in marks if each is not None), None)) is None:
            continue
        result = getattr(mark, "value", None)
        if not isinstance(result, int) or not 0 <= result < len(results):
            why = f"there is no result {mark}"
        elif given != results[result] or (tensor := read_tensor(given)) is None:
            why = f"it has the type '{given}', and result #{result} the type '{results[result]}'"
        elif tensor.shape is None:
            why = "its rank is not known"
        elif _grows(function, index, result):
            why = f"result #{result} is longer than it"
        elif is_read_only(function, index):
            why = "it is read-only"
        elif any(map(read_memref, results)):
            why = "the function returns a memref, which may show it"
        elif donated.setdefault(result, index) != index:
            why = f"argument #{donated[result]} is donated to result #{result} already"
        else:
            continue
        ignored.append(f"the donation of argument #{index} is ignored, since {why}")
    has_out = options.out_params and has_body(function) and not is_private(function)
    out = [
        k for k, type in enumerate(results) if has_out and k not in donated and read_tensor(type)
    ]
    return Signature(inputs, results, donated, out, has_out, ignored)
