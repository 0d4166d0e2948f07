"""MLIR as it was handed to us, and its parsing."""

from pathlib import Path
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.files import decode
from bufferize.ir.bindings import ir, new_context
from bufferize.ir.module import Module, diagnostic_error

_BYTECODE = b"ML\xefR"


class Source(NamedTuple):
    """MLIR text, or bytecode, and the name that diagnostics call it by."""

    content: str | bytes
    name: str = "<string>"

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Source":
        return cls(data if data.startswith(_BYTECODE) else decode(data), name)

    @classmethod
    def from_file(cls, path: Path) -> "Source":
        try:
            return cls.from_bytes(path.read_bytes(), str(path))
        except OSError as error:
            raise BufferizeError(f"cannot read it: {error.strerror}", Place(str(path))) from None

    def parse(self, allow_unregistered: bool = True) -> Module:
        """Parse and verify, in a context of its own."""
        try:
            return Module(ir.Module.parse(self.content, new_context(allow_unregistered)), self.name)
        except ir.MLIRError as error:
            raise diagnostic_error(error, self.name) from None
