"""A parsed module: verify it, locate its ops, run passes on it and print it."""

import io

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import Handle, ir, passmanager

_UNNAMED = "-"


class Module:
    """A module and the name of the file that it was read from. `str()` is its IR."""

    def __init__(self, handle: Handle, name: str) -> None:
        self.handle = handle
        self.name = name

    def __str__(self) -> str:
        return self.text()

    @property
    def operation(self) -> Handle:
        return self.handle.operation

    @property
    def context(self) -> Handle:
        return self.handle.context

    def text(self, generic: bool = False, locations: bool = False, local: bool = False) -> str:
        """Print the module, as the `-mlir-print-...` flags of these names do."""
        text = self.operation.get_asm(
            print_generic_op_form=generic,
            enable_debug_info=locations,
            use_local_scope=local,
            assume_verified=True,
        )
        return str(text).rstrip("\n") + "\n"

    def bytecode(self) -> bytes:
        """Return the module as MLIR bytecode."""
        stream = io.BytesIO()
        self.operation.write_bytecode(stream)
        return stream.getvalue()

    def place(self, location: Handle) -> Place:
        """Return the first file position inside `location`."""
        return place_of(location, self.name)

    def verify(self) -> None:
        """Raise a located error unless MLIR's verifier accepts the module."""
        try:
            self.operation.verify()
        except ir.MLIRError as error:
            raise diagnostic_error(error, self.name) from None

    def run_passes(self, pipeline: str) -> None:
        """Run a textual pipeline of the bindings' passes. A ValueError says that one is unknown."""
        manager = passmanager.PassManager.parse(pipeline, self.context)
        try:
            manager.run(self.operation)
        except ir.MLIRError as error:
            raise diagnostic_error(error, self.name) from None


def place_of(location: Handle, name: str) -> Place:
    """Return the first file position inside `location`. Parsed text is called `name`."""
    pending = [location]
    while pending:
        location = pending.pop()
        if location.is_a_file():
            file = name if location.filename == _UNNAMED else location.filename
            return Place(file, location.start_line, location.start_col)
        if location.is_a_name():
            pending.append(location.child_loc)
        elif location.is_a_callsite():
            pending += [location.caller, location.callee]
        elif location.is_a_fused():
            pending += reversed(location.locations)
    return Place(name)


def diagnostic_error(error: Handle, name: str) -> BufferizeError:
    """Convert the first diagnostic of the bindings' `MLIRError`."""
    if not error.error_diagnostics:
        return BufferizeError(error.message, Place(name))
    first = error.error_diagnostics[0]
    notes = [
        f"{place_of(note.location, name)}: {note.message}"
        for note in first.notes
        if not note.message.startswith("see current operation")
    ]
    return BufferizeError(first.message, place_of(first.location, name), notes)
