"""Read MLIR bytecode, whose resources must lie at aligned addresses."""

import mmap
import os

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import Handle, ir

MAGIC = b"ML\xefR"

_PRODUCER_START = len(MAGIC) + 1  # The format's version takes one byte.
_SMALLEST_MAPPED = 4 * mmap.PAGESIZE


def producer(data: bytes) -> str | None:
    """Return the name and version of the program that wrote `data`, if that is legible."""
    name, end, _ = data[_PRODUCER_START:100].partition(b"\0")
    return name.decode() if end and name.isascii() and name.decode().isprintable() else None


def read_bytecode(data: bytes, context: Handle) -> Handle:
    """Parse `data`, or raise the bindings' `MLIRError`."""
    try:
        return ir.Module.parse(data, context)
    except ir.MLIRError as error:
        if not any("is not aligned" in d.message for d in error.error_diagnostics):
            raise
    try:
        return _read_mapped(data, context)
    except OSError as error:
        raise BufferizeError(f"cannot write a temporary file: {error.strerror}") from None


def _read_mapped(data: bytes, context: Handle) -> Handle:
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
