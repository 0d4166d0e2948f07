"""A parsed module: verify it, locate its ops and print it."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import ir, load_hidden_dialects, new_context
from bufferize.ir.diagnostics import Diagnostic, raising_errors, read_diagnostic
from bufferize.ir.locations import place_of, with_file_name
from bufferize.support.memory_file import written_by


class Module:
    """A module and the name of the file that it was read from. `str()` is its IR.

    `handle` is a module of the bindings, or the operation of a nested one.
    """

    def __init__(self, handle: ir.Module | ir.OpView, name: str) -> None:
        self.handle = handle
        self.name = name

    def __str__(self) -> str:
        return self.text()

    @property
    def operation(self) -> ir.Operation:
        return self.handle.operation

    @property
    def context(self) -> ir.Context:
        return self.handle.context

    @property
    def body(self) -> ir.Block:
        return self.operation.regions[0].blocks[0]

    def text(
        self,
        generic: bool = False,
        locations: bool = False,
        local: bool = False,
        **flags: bool | int | None,
    ) -> str:
        """Print the module, as the `-mlir-print-...` flags of these names do.

        `flags` are further arguments of the bindings' `get_asm`.
        """
        flags |= {
            "print_generic_op_form": generic,
            "enable_debug_info": locations,
            "use_local_scope": local,
            "assume_verified": True,
        }
        text = _printed(self.operation, flags).rstrip("\n")
        text += "\n"  # In two steps, so that no third copy of a large module is held.
        return with_file_name(text, self.name) if locations else text

    def bytecode(self, version: int | None = None) -> bytes:
        """Return the module as MLIR bytecode, in the newest version of the format by default."""
        # The bindings cannot rename the file in a location, so the name goes in through text.
        text, context = self.text(generic=True, locations=True).encode(), new_context()
        load_hidden_dialects(context, text)
        named = ir.Module.parse(text, context)
        stream = io.BytesIO()
        try:
            named.operation.write_bytecode(stream, version)
        except ValueError:
            raise BufferizeError(f"cannot write this module as bytecode {version}") from None
        return stream.getvalue()

    def clone(self) -> "Module":
        """Return a copy in the same context."""
        return Module(self.operation.clone(False), self.name)

    def take_body(self, other: "Module") -> None:
        """Replace all ops by those of `other`."""
        for op in reversed(list(operations_in(self.operation))):
            op.erase()
        for op in list(operations_in(other.operation)):
            self.body.append(op)

    def place(self, location: ir.Location) -> Place:
        """Return the first file position inside `location`."""
        return place_of(location, self.name)

    def verify(self) -> None:
        """Raise a located error unless MLIR's verifier accepts the module."""
        with raising_errors(self.context, self.name):
            self.operation.verify()

    @contextmanager
    def reporting(self, report: Callable[[Diagnostic], None]) -> Iterator[None]:
        """Hand `report` the warnings and remarks of the enclosed work. Errors are raised."""

        def handle(diagnostic: ir.Diagnostic) -> bool:
            for part in read_diagnostic(diagnostic, self.name):
                report(part)
            return True

        with self.context.attach_diagnostic_handler(handle):
            yield


def _printed(op: ir.Operation, flags: dict[str, bool | int | None]) -> str:
    """`get_asm` calls Python for each token, which takes twice as long as printing to a file."""
    data = written_by(lambda path: op.print(file=path, **flags))
    return op.get_asm(**flags) if data is None else data.decode()


def operations_in(op: ir.Operation) -> Iterator[ir.Operation]:
    """Yield the ops that stand directly in the regions of `op`."""
    for region in op.regions:
        for block in region.blocks:
            yield from (inner.operation for inner in block.operations)


def all_operations(op: ir.Operation, inner_first: bool = False) -> list[ir.Operation]:
    """Return `op` and all that it holds, in program order or each after those that it holds."""
    found: list[ir.Operation] = []

    def visit(inner: ir.Operation) -> ir.WalkResult:
        found.append(inner)
        return ir.WalkResult.ADVANCE

    op.walk(visit, ir.WalkOrder.POST_ORDER if inner_first else ir.WalkOrder.PRE_ORDER)
    return found
