"""MLIR's diagnostics, as plain values and as our error."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import ir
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


def read_diagnostic(diagnostic: ir.Diagnostic, name: str) -> list[Diagnostic]:
    """Convert a diagnostic of the bindings, and its notes. Parsed text is called `name`."""
    found = (
        Diagnostic(d.severity.name.lower(), place_of(d.location, name), _message(d))
        for d in (diagnostic, *diagnostic.notes)
    )
    return [d for d in found if not d.message.startswith(_NOISE)]


def _message(diagnostic: ir.Diagnostic) -> str:
    try:
        return str(diagnostic.message).strip()
    except UnicodeDecodeError as error:  # It quotes a part of a character, or a binary string.
        return error.object.decode(errors="replace").strip()


@contextmanager
def raising_errors(context: ir.Context, name: str) -> Iterator[None]:
    """Turn a failure of the bindings into `InvalidIR`.

    Their own `MLIRError` cannot be built from a message that is not UTF-8, so it gets none.
    """
    groups: list[list[Diagnostic]] = []

    def collect(diagnostic: ir.Diagnostic) -> bool:
        if is_error := bool(diagnostic.severity == ir.DiagnosticSeverity.ERROR):
            groups.append(read_diagnostic(diagnostic, name))
        return is_error

    before, context.emit_error_diagnostics = context.emit_error_diagnostics, True
    try:
        with context.attach_diagnostic_handler(collect):
            yield
    except ir.MLIRError as error:
        raise invalid_ir(groups or [[Diagnostic("error", Place(name), error.message)]]) from None
    finally:
        context.emit_error_diagnostics = before


def invalid_ir(groups: Sequence[Sequence[Diagnostic]]) -> InvalidIR:
    """Make one error of several, each of which is followed by its notes. The first is shown."""
    first, *notes = groups[0]
    converted = InvalidIR(first.message, first.place, [f"{n.place}: {n.message}" for n in notes])
    converted.diagnostics = [diagnostic for group in groups for diagnostic in group]
    return converted
