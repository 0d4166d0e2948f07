"""Say why text or bytecode did not parse: it is from another version of MLIR, or is no MLIR."""

import re

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import MLIR_VERSION, new_context
from bufferize.ir.bytecode_format import producer
from bufferize.ir.dialects import GENERIC_ONLY
from bufferize.support.patterns import lazy

_VERSION = f"bufferize reads the syntax of MLIR {MLIR_VERSION}, and other versions may differ"
_RENAMED_OPS = {
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "bufferization.to_memref": "bufferization.to_buffer",
    "builtin.func": "func.func",
    "linalg.elemwise_binary": "linalg.elementwise",
    "linalg.elemwise_unary": "linalg.elementwise",
    "linalg.indexed_generic": "linalg.generic",
    "linalg.init_tensor": "tensor.empty",
    "linalg.matmul_transpose_a": "linalg.matmul indexing_maps = [...]",
    "linalg.matmul_transpose_b": "linalg.matmul indexing_maps = [...]",
    "linalg.pad_tensor": "tensor.pad",
    "linalg.tensor_collapse_shape": "tensor.collapse_shape",
    "linalg.tensor_expand_shape": "tensor.expand_shape",
    "linalg.tiled_loop": "scf.forall",
    "memref.buffer_cast": "bufferization.to_buffer",
    "memref.clone": "bufferization.clone",
    "memref.tensor_load": "bufferization.to_tensor",
    "memref.tensor_store": "bufferization.materialize_in_destination",
    "scf.foreach_thread": "scf.forall",
    "scf.foreach_thread.perform_concurrently": "scf.forall.in_parallel",
    "std.subtensor": "tensor.extract_slice",
    "std.subtensor_insert": "tensor.insert_slice",
    "tensor.pack": "linalg.pack",
    "tensor.unpack": "linalg.unpack",
    "vector.extractelement": "vector.extract",
    "vector.insertelement": "vector.insert",
    "vector.splat": "vector.broadcast",
}
_HEIRS_OF_STD = ("arith", "func", "cf", "memref", "math", "tensor")
_CHANGED_FORMS = {
    r"bufferization\.to_tensor(?!.* to )": "'to_tensor %m : memref<...> to tensor<...>'",
    r"bufferization\.to_buffer(?!.* to )": "'to_buffer %t : tensor<...> to memref<...>'",
    r"\.expand_shape(?!.*output_shape)": "'expand_shape %t [...] output_shape [...] : ...'",
    r"linalg\.fill\(": "'linalg.fill ins(...) outs(...)'",
    r"operand_segment_sizes": "'operandSegmentSizes = array<i32: ...>'",
    r"memref<(?!.*strided<).*offset *:": "'memref<..., strided<[...], offset: ...>>'",
}
_RENAMED_ATTRIBUTES = {
    "linalg.inplaceable": "bufferization.writable",
    "linalg.buffer_layout": "bufferization.buffer_layout",
}
_UNKNOWN_OP = lazy(r"(?:custom op|unregistered operation) '([^']+)'")
_ATTRIBUTE_ERROR = lazy("requires attribute|SegmentSizes")
_SYNTAX_ERRORS = (
    "expected",
    "custom op",
    "unknown",
    "invalid properties",
    "unregistered operation",
)


def refuse_older_attributes(code: bytes, name: str) -> None:
    """Refuse the old attributes that MLIR would ignore, though they decide what may be written."""
    for old, new in _RENAMED_ATTRIBUTES.items():
        if (at := code.find(old.encode())) >= 0:
            place = Place(name, code.count(b"\n", 0, at) + 1, at - code.rfind(b"\n", 0, at))
            raise BufferizeError(f"'{old}' is from an older MLIR; write '{new}'", place)


def text_hints(text: str, error: BufferizeError) -> list[str]:
    """Return notes for an error that the parser or the verifier found in `text`."""
    if "\0" in text:
        return ["this looks like a binary file, or like UTF-16 without a byte order mark"]
    if unknown := _UNKNOWN_OP.search(error.message):
        op = unknown[1]
        if new := _todays_name(op):
            return [f"'{op}' is from an older MLIR; write '{new}'"]
        if (dialect := op.partition(".")[0]) == "sparse_tensor":
            advice = "lower them first, with mlir-opt's -sparsification-and-bufferization"
            return [f"sparse tensors are not supported; {advice}"]
        if dialect in GENERIC_ONLY:
            advice = "print the input with mlir-opt's -mlir-print-op-generic"
            return [f"the dialect '{dialect}' can be read only in generic form; {advice}"]
    is_syntax = error.message.startswith(_SYNTAX_ERRORS) or _ATTRIBUTE_ERROR.search(error.message)
    number = error.place.line if error.place else 0
    # The parser may stop at the first word after the op, which is on the next line.
    lines = [line[:2_000] for line in text.split("\n", number)[max(number - 2, 0) : number]]
    for pattern, form in _CHANGED_FORMS.items():
        if is_syntax and any(re.search(pattern, line) for line in lines):
            return [f"this may be the syntax of an older MLIR; today's is {form}"]
    return [_VERSION] if is_syntax or unknown else []


def bytecode_hints(data: bytes) -> list[str]:
    """Return notes for an error in reading the bytecode `data`."""
    writer = producer(data)
    is_other = writer and not writer.startswith(f"MLIR{MLIR_VERSION}.")
    origin = f"was written by {writer}" if is_other else "may be damaged"
    return [f"bufferize reads the bytecode of MLIR {MLIR_VERSION}, and this file {origin}"]


def _todays_name(op: str) -> str | None:
    bare = op.removeprefix("std.")
    if op in _RENAMED_OPS or "." in bare:
        return _RENAMED_OPS.get(op)
    context = new_context()
    for dialect in _HEIRS_OF_STD:
        context.get_dialect_descriptor(dialect)
        if context.is_registered_operation(f"{dialect}.{bare}"):
            return f"{dialect}.{bare}"
    return _RENAMED_OPS.get(f"std.{bare}")
