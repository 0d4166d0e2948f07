"""Read the attributes that `test-analysis-only` leaves on a module."""

from bufferize.errors import BufferizeError, Place
from bufferize.ir.attributes import argument_attribute, without_argument_attributes
from bufferize.ir.nodes import Op
from bufferize.ir.outline import Outline

_MARKS = "__inplace_operands_attr__"
_EQUIVALENT = "__equivalent_func_args__"
_ACCESS = "bufferization.access"
_HOW_TO_MARK = "mark it with: mlir-opt -one-shot-bufferize='test-analysis-only ...'"


def out_of_place_uses(outline: Outline) -> set[int]:
    """Return the ids of the uses that are marked "false". Each tensor operand must have a mark."""
    users = [op for op in outline.ops if op.uses]
    if users and all(op.attribute(_MARKS) is None for op in users):
        message = f"no op has the attribute '{_MARKS}', so there are no decisions to audit"
        raise BufferizeError(message, Place(outline.module.name), [_HOW_TO_MARK])
    found = set()
    for op in users:
        marks = _marks(outline, op)
        for use in op.uses:
            if marks[use.index] not in ("true", "false"):
                message = f"operand #{use.index} of '{op.name}' is a tensor, and is marked"
                raise outline.error(op, f'{message} {marks[use.index]!r}, not "true" or "false"')
            if marks[use.index] == "false":
                found.add(use.id)
    return found


def _marks(outline: Outline, op: Op) -> list[str]:
    attribute = op.attribute(_MARKS)
    if attribute is None:
        message = f"'{op.name}' has tensor operands, but no attribute '{_MARKS}'"
        raise outline.error(op, message, "were ops added or changed after the analysis?")
    try:
        marks = [getattr(mark, "value", None) for mark in attribute]
    except TypeError:
        marks = [None]
    if not all(isinstance(mark, str) for mark in marks):
        raise outline.error(op, f"'{_MARKS}' must be an array of strings, not {attribute}")
    if len(marks) != (wanted := len(op.handle.operands)):
        message = f"'{_MARKS}' needs one entry for each operand of '{op.name}'"
        raise outline.error(op, f"{message}, so {wanted} and not {len(marks)}")
    return [str(mark) for mark in marks]


def _defined_functions(outline: Outline) -> list[Op]:
    return [op for op in outline.ops if op.name == "func.func" and op.regions]


def has_function_boundaries(outline: Outline, out_of_place: set[int]) -> bool:
    """Infer whether the marks were made with `bufferize-function-boundaries`.

    With it, upstream leaves each return in place, and notes the access of each tensor argument.
    Without it, arguments and the results of calls are read-only.
    """
    returns = [op for op in outline.ops if op.name == "func.return"]
    if any(use.id in out_of_place for op in returns for use in op.uses):
        return False
    if any(op.attribute(_EQUIVALENT) is not None for op in returns):
        return True
    noted = {
        function: argument_attribute(function, argument.index, _ACCESS) is not None
        for function in _defined_functions(outline)
        for argument in function.regions[0].blocks[0].arguments
    }
    # A function that is, or leads to, a recursion gets no notes either way.
    callers = {outer for op in outline.ops if op.name == "func.call" for outer in op.ancestors()}
    return any(noted.values()) or noted.keys() <= callers


def forget_access(outline: Outline) -> None:
    """Remove what the audited tool has concluded of functions' bodies, since it may be wrong."""
    for function in _defined_functions(outline):
        without_argument_attributes(function, (_ACCESS,))
