"""MLIR's diagnostics, as plain values and as our error."""

from collections.abc import Sequence
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import Handle
from bufferize.ir.locations import place_of

_NOISE = ("see current operation", "Available dialects", "in bytecode version")


class Diagnostic(NamedTuple):
    """One message. `severity` is "error", "warning", "remark" or "note"."""

    severity: str
    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message}"


class InvalidIR(BufferizeError):
    """An error from MLIR's parser, verifier or passes. `diagnostics` has all that they reported."""

    diagnostics: Sequence[Diagnostic] = ()


def read_diagnostic(diagnostic: Handle, name: str) -> list[Diagnostic]:
    """Convert a diagnostic of the bindings, and its notes. Parsed text is called `name`."""
    found = (
        Diagnostic(d.severity.name.lower(), place_of(d.location, name), _message(d))
        for d in (diagnostic, *diagnostic.notes)
    )
    return [d for d in found if not d.message.startswith(_NOISE)]


def _message(diagnostic: Handle) -> str:
    try:
        return str(diagnostic.message).strip()
    except UnicodeDecodeError as error:  # It quotes a part of a character, or a binary string.
        return error.object.decode(errors="replace").strip()


def diagnostic_error(error: Handle, name: str) -> InvalidIR:
    """Convert the bindings' `MLIRError`. Its first diagnostic is the one that is shown."""
    groups = [read_diagnostic(diagnostic, name) for diagnostic in error.error_diagnostics]
    first, *notes = groups[0] if groups else [Diagnostic("error", Place(name), error.message)]
    converted = InvalidIR(first.message, first.place, [f"{n.place}: {n.message}" for n in notes])
    converted.diagnostics = [diagnostic for group in groups for diagnostic in group] or [first]
    return converted
