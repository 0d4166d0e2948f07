"""Read MLIR bytecode, whose resources must lie at aligned addresses."""

import mmap
import os

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir
from bufferize.ir.bytecode_format import MAGIC
from bufferize.ir.diagnostics import InvalidIR, raising_errors

_PRODUCER_START = len(MAGIC) + 1  # The format's version takes one byte.
_SMALLEST_MAPPED = 4 * mmap.PAGESIZE


def producer(data: bytes) -> str | None:
    """Return the name and version of the program that wrote `data`, if that is legible."""
    name, end, _ = data[_PRODUCER_START:100].partition(b"\0")
    return name.decode() if end and name.isascii() and name.decode().isprintable() else None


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
            file.write(data[:_PRODUCER_START] + b" " * padding)
            file.write(memoryview(data)[_PRODUCER_START:])
        return ir.Module.parseFile(path, context)
