"""Count a dialect as unregistered only if mlir-opt would, though the bindings have fewer."""

import re

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import load_dialects
from bufferize.ir.module import Module, all_operations

_LACKING = """
    acc amx async dlti irdl mpi omp ptr smt sparse_tensor test test_dyn test_irdl_to_cpp wasmssa
    x86vector xegpu xevm
"""
GENERIC_ONLY = frozenset(_LACKING.split())
"""mlir-opt has these dialects and the bindings do not, so they are read as unregistered ones."""

_DIALECT_PREFIX = re.compile(rb"[#!]([A-Za-z_][\w$]*+)[.<]")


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
