"""Count a dialect as unregistered only if mlir-opt would, though the bindings have fewer."""

import re
from functools import cache

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import ir, load_dialects, new_context
from bufferize.ir.bytecode_format import MAGIC
from bufferize.ir.limits import STRING_OR_COMMENT
from bufferize.ir.module import Module, all_operations
from bufferize.support.patterns import lazy

_LACKING = """
    acc amx async dlti irdl mpi omp ptr smt sparse_tensor test test_dyn test_irdl_to_cpp wasmssa
    x86vector xegpu xevm
"""
GENERIC_ONLY = frozenset(_LACKING.split())
"""mlir-opt has these dialects and the bindings do not, so they are read as unregistered ones."""

_IREE = """
    check chlo flow hal hal_inline hal_loader io_parameters iree_codegen iree_cpu iree_encoding
    iree_gpu iree_linalg_ext iree_tensor_ext iree_vector_ext pcf rocm stablehlo stream tm_tensor
    torch torch_c transform.iree util vhlo vm vmvx
"""
_IREE_NAME = lazy(
    rb"(?:[#!]|(?<![\w.$%%@^-]))(%b)\.\w" % "|".join(map(re.escape, _IREE.split())).encode()
)
_OP_OR_STRING = lazy(rb'"([\w.]++)"(?=\s*+\()|' + STRING_OR_COMMENT.encode())
_DIALECT_PREFIX = lazy(rb"[#!]([A-Za-z_][\w$]*+)[.<]")


@cache
def bindings_dialects() -> frozenset[str]:
    """Return the dialects that the bindings have. Only an error of theirs lists them."""
    names = ""
    try:
        ir.Module.parse("none.such", new_context(allow_unregistered=False))
    except ir.MLIRError as error:
        names = str(error).partition("Available dialects:")[2].partition(";")[0]
    return frozenset({"index", *re.findall(r"\w+", names)})


def iree_dialects(data: bytes) -> set[str]:
    """Return the dialects in text or bytecode that the bindings have and plain mlir-opt lacks."""
    if data.startswith(MAGIC):
        return {name for name in _IREE.split() if b"\0%b\0" % name.encode() in data}
    if not any(b"%b." % name.encode() in data for name in _IREE.split()):
        return set()
    code = _OP_OR_STRING.sub(lambda match: match[1] or b"", data)
    return {name.decode() for name in _IREE_NAME.findall(code)}


def refuse_unregistered(module: Module, code: bytes) -> None:
    """Raise an error if mlir-opt would lack a dialect of the module, whose text is `code`."""
    known = {*GENERIC_ONLY, "index"}

    def check(dialect: str, what: str, place: Place) -> None:
        if dialect not in known:
            try:
                load_dialects(module.context, dialect)
            except ValueError:
                message = f"{what} belongs to an unregistered dialect, '{dialect}'"
                note = "pass -allow-unregistered-dialect if that is intended"
                raise BufferizeError(message, place, [note]) from None
            known.add(dialect)

    for op in all_operations(module.operation):
        if (dialect := op.name.partition(".")[0]) not in known:
            check(dialect, f"'{op.name}'", module.place(op.location))
    for match in _DIALECT_PREFIX.finditer(code):
        if (dialect := match[1].decode()) not in known:
            line = code.count(b"\n", 0, match.start()) + 1
            check(dialect, "a type or attribute", Place(module.name, line))
