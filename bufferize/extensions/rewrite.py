"""What a user's `rewrite` can do."""

from typing import Any

from bufferize.extensions.emission import Emission


class Rewrite:
    """Emits one op on memrefs. Values, types and attributes are objects of MLIR's Python bindings.

    Operands that are not in place have been copied already. The op is erased with its regions.
    """

    def __init__(self, emission: Emission) -> None:
        self._emission = emission

    def buffer(self, operand: int) -> Any:
        """Return the memref of a tensor operand. Its layout is any, unless `contiguous`."""
        return self._emission.buffer(operand)

    def scalar(self, operand: int) -> Any:
        """Return an operand that is not a tensor."""
        return self._emission.scalar(operand)

    def allocate(self, result: int, *sizes: Any) -> Any:
        """Return the memref for a `new` result. Give its dynamic `sizes` unless it has a `like`."""
        return self._emission.allocate(result, sizes)

    def emit(self, text: str, /, **names: Any) -> list[Any]:
        """Emit the ops in `text`, and return the results of the last one.

        In the text, a value of `names` is `%name` and has the type `!name`. A type is `!name`, and
        an attribute is `#name`.
        """
        return self._emission.emit(text, names)

    def call(self, function: str, *arguments: Any, results: tuple[Any, ...] = ()) -> list[Any]:
        """Call a function with results of these types. It is declared if the module lacks it."""
        return self._emission.call(function, arguments, results)

    def replace(self, *values: Any) -> None:
        """Give one value for each result of the op: a memref for each tensor."""
        self._emission.replace(values)
