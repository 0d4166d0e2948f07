"""What a user's `rewrite` can do."""

from bufferize.extensions.emission import Emission
from bufferize.ir.bindings import ir
from bufferize.ir.fragments import Named


class Rewrite:
    """Emits one op on memrefs. Values, types and attributes are objects of MLIR's Python bindings.

    Operands that are not in place have been copied already. The op is erased with its regions.
    """

    def __init__(self, emission: Emission) -> None:
        self._emission = emission

    def buffer(self, operand: int) -> ir.Value:
        """Return the memref of a tensor operand. Its layout is any, unless `contiguous`."""
        return self._emission.buffer(operand)

    def scalar(self, operand: int) -> ir.Value:
        """Return an operand that is not a tensor."""
        return self._emission.scalar(operand)

    def allocate(self, result: int, *sizes: ir.Value) -> ir.Value:
        """Return the memref for a `new` result. Give its dynamic `sizes` unless it has a `like`."""
        return self._emission.allocate(result, sizes)

    def emit(self, text: str, /, **names: Named) -> list[ir.Value]:
        """Emit the ops in `text`, and return the results of the last one.

        In the text, a value of `names` is `%name` and has the type `!name`. A type is `!name`, and
        an attribute is `#name`.
        """
        return self._emission.emit(text, names)

    def call(
        self, function: str, *arguments: ir.Value, results: tuple[ir.Type, ...] = ()
    ) -> list[ir.Value]:
        """Call a function with results of these types. It is declared if the module lacks it."""
        return self._emission.call(function, arguments, results)

    def replace(self, *values: ir.Value) -> None:
        """Give one value for each result of the op: a memref for each tensor."""
        self._emission.replace(values)
