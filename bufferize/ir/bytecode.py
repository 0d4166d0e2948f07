"""Read MLIR bytecode, whose resources must lie at aligned addresses."""

import mmap
import os

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir
from bufferize.ir.bytecode_format import PRODUCER_START
from bufferize.ir.diagnostics import InvalidIR, raising_errors

_SMALLEST_MAPPED = 4 * mmap.PAGESIZE


def read_bytecode(data: bytes, context: ir.Context, name: str) -> ir.Module:
    """Parse `data`, or raise `InvalidIR`."""
    from bufferize.ir.bytecode_priming import primed, remove_primer

    safe = primed(data)
    module = _read_aligned(safe or data, context, name)
    if safe:
        remove_primer(module)
    return module


def _read_aligned(data: bytes, context: ir.Context, name: str) -> ir.Module:
    try:
        with raising_errors(context, name):
            return ir.Module.parse(data, context)
    except InvalidIR as error:
        if not any("is not aligned" in d.message for d in error.diagnostics):
            raise
    try:
        with raising_errors(context, name):
            return _read_mapped(data, context)
    except OSError as error:
        raise BufferizeError(f"cannot write a temporary file: {error.strerror}") from None


def _read_mapped(data: bytes, context: ir.Context) -> ir.Module:
    """Read through a file, since Python cannot align bytes and a mapped file starts on a page.

    LLVM maps only files of some size that end within a page. Spaces before the producer's name see
    to both, and move everything by a multiple of any likely alignment.
    """
    import tempfile

    padding = _SMALLEST_MAPPED + (0 if len(data) % mmap.PAGESIZE else mmap.PAGESIZE // 2)
    with tempfile.TemporaryDirectory(prefix="bufferize-", ignore_cleanup_errors=True) as folder:
        path = os.path.join(folder, "input.mlirbc")
        with open(path, "wb") as file:
            file.write(data[:PRODUCER_START] + b" " * padding)
            file.write(memoryview(data)[PRODUCER_START:])
        return ir.Module.parseFile(path, context)
