"""MLIR's Python bindings, imported the cheap way."""

from typing import TYPE_CHECKING, Protocol, TypeVar

# `iree.compiler.ir` re-exports this module, but imports numpy on the way.
from iree.compiler._mlir_libs import _mlir

from bufferize.ir.deferred import defer

if TYPE_CHECKING:
    from bufferize.ir import stub as ir
    from bufferize.ir import stub as passmanager
else:
    ir = _mlir.ir
    passmanager = _mlir.passmanager

MLIR_VERSION = 22

_T = TypeVar("_T", covariant=True)


class _Indexed(Protocol[_T]):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _T: ...


def items(sequence: _Indexed[_T]) -> list[_T]:
    """List a sequence of the bindings. Their iterators end with a slow C++ exception."""
    return [sequence[index] for index in range(len(sequence))]


def new_context(allow_unregistered: bool = True) -> ir.Context:
    """Return a context that loads each dialect when the IR first names it."""
    context = ir.Context(load_on_create_dialects=[])
    context.enable_multithreading(False)
    context.allow_unregistered_dialects = allow_unregistered
    return context


def skip_op_classes() -> None:
    """Stop the bindings from importing a Python class for every op, which takes 0.3 s.

    This holds for the whole process, so only the command-line tools ask for it.
    """
    _mlir.globals.dialect_search_modules = []
    defer("iree.compiler.ir", vars(ir))  # The extension modules look their classes up there.


def load_dialects(context: ir.Context, *names: str) -> None:
    """Load the dialects whose ops are about to be created."""
    for name in names:
        context.get_dialect_descriptor(name)


def load_hidden_dialects(context: ir.Context, data: bytes) -> None:
    """Load `index` if `data` may use it. The bindings offer it only as a dependency of another."""
    if b"index." in data or b"index\0" in data:
        load_dialects(context, "transform")


def indexing_maps(op: ir.Operation) -> list[ir.AffineMap] | None:
    """Return the affine map of each operand of a linalg structured op, or None for other ops."""
    from iree.compiler._mlir_libs import _mlirDialectsLinalg

    maps = _mlirDialectsLinalg.get_indexing_maps(op)
    return None if maps is None else [attribute.value for attribute in items(maps)]
