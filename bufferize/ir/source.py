"""MLIR as it was handed to us, and its parsing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir, load_hidden_dialects, new_context
from bufferize.ir.bytecode_format import MAGIC
from bufferize.ir.diagnostics import InvalidIR, raising_errors
from bufferize.ir.dialects import refuse_unregistered
from bufferize.ir.hints import bytecode_hints, refuse_older_attributes, text_hints
from bufferize.ir.limits import check_nesting, check_size, code_of
from bufferize.ir.locations import without_locations
from bufferize.ir.module import Module
from bufferize.ir.strings import check_op_names
from bufferize.support import progress
from bufferize.support.files import decode, read_bytes

_T = TypeVar("_T")


class Source(NamedTuple):
    """MLIR text, or bytecode, and the name that diagnostics call it by."""

    content: str | bytes
    name: str = "<string>"

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Source":
        check_size(len(data), name)
        return cls(data if data.startswith(MAGIC) else decode(data), name)

    @classmethod
    def from_file(cls, path: Path) -> "Source":
        with suppress(OSError):  # Reading reports it.
            check_size(path.stat().st_size, str(path))
        return cls.from_bytes(read_bytes(path), str(path))

    def parse(self, allow_unregistered: bool = True) -> Module:
        """Parse and verify, in a context of its own.

        Without `allow_unregistered`, a dialect that mlir-opt does not have either is an error.
        """
        progress.stage("parsing")
        return self.locating(lambda source: source._parse(allow_unregistered))

    def locating(self, work: Callable[["Source"], _T]) -> _T:
        """Return `work(self)`. If it fails at an explicit `loc`, say where the op is in this text.

        To find out, the work is done once more on the text without its locations.
        """
        try:
            return work(self)
        except BufferizeError as error:
            if error.place is None or not isinstance(self.content, str):
                raise
            if (plain := without_locations(self.content)) == self.content:
                raise
            try:
                work(Source(plain, self.name))
            except BufferizeError as twin:
                if twin.message == error.message and twin.place != error.place:
                    if error.place.line:
                        twin.notes += (f"{error.place}: the op comes from here",)
                    raise twin from None
            raise

    def _parse(self, allow_unregistered: bool) -> Module:
        data, code = self.checked()
        if not allow_unregistered:
            with suppress(InvalidIR):
                return Module(_read(data, self.name, allow_unregistered=False), self.name)
        try:
            module = Module(_read(data, self.name, allow_unregistered=True), self.name)
        except InvalidIR as error:
            raise self.with_parser_hints(error) from None
        if not allow_unregistered:
            refuse_unregistered(module, code)
        return module

    def checked(self) -> tuple[bytes, bytes]:
        """Return what the parser gets, and its `code_of`, which is empty for bytecode."""
        if isinstance(self.content, bytes):
            from bufferize.ir.bytecode_limits import check_bytecode

            check_bytecode(self.content, self.name)
            return self.content, b""
        data = self.content.removeprefix("\ufeff").encode(errors="replace")
        check_size(len(data), self.name)
        code = code_of(data)
        check_nesting(data, code, self.name)
        check_op_names(data, self.name)
        refuse_older_attributes(code, self.name)
        return data, code

    def with_parser_hints(self, error: InvalidIR) -> InvalidIR:
        """Add to an error from parsing this source what may have caused it."""
        content = self.content
        hints = text_hints(content, error) if isinstance(content, str) else bytecode_hints(content)
        error.notes += tuple(hints)
        return error


def _read(data: bytes, name: str, allow_unregistered: bool) -> ir.Module:
    context = new_context(allow_unregistered)
    load_hidden_dialects(context, data)
    if data.startswith(MAGIC):
        from bufferize.ir.bytecode import read_bytecode

        module = read_bytecode(data, context, name)
    else:
        with raising_errors(context, name):
            module = ir.Module.parse(data, context)
    context.allow_unregistered_dialects = True  # A user's model may emit such ops.
    return module
