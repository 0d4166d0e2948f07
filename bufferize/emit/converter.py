"""The memref types that the options choose where nothing can be inferred."""

from collections.abc import Callable

from bufferize.errors import blaming
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder
from bufferize.ir.nodes import Op, Value
from bufferize.ir.outline import Outline
from bufferize.ir.types import Mapped, MemRef, Tensor, read_memref
from bufferize.options import Options


class TypeConverter:
    """Converts tensor types for new buffers, function signatures and values of unknown ops."""

    def __init__(self, outline: Outline, options: Options, build: Builder) -> None:
        self.options = options
        self._outline = outline
        self._build = build
        self._at_boundary: dict[tuple[Op, Tensor], MemRef] = {}
        self._spaces: dict[tuple[str, str | None], str | None] = {}
        self.infers_results = options.infer_function_result_layout
        if self.infers_results is None:
            self.infers_results = options.function_boundary_type_conversion == "infer-layout-map"

    def fresh(self, tensor: Tensor, op: Op) -> MemRef:
        """Return the type of a new buffer for `op`, in the default memory space."""
        if self.options.must_infer_memory_space:
            note = "'must-infer-memory-space' is set, so there is no default"
            raise self._outline.error(op, "could not infer memory space", note)
        if tensor.encoding and self.options.use_encoding_for_memory_space:
            return self.in_space(tensor, tensor.encoding, op)
        return self.in_space(tensor, None, op)

    def in_space(self, tensor: Tensor, space: str | ir.Attribute | None, op: Op) -> MemRef:
        """Return the type of a new buffer for `op` in a memory space, spelt as MLIR would."""
        key = tensor.element, None if space is None else str(space)
        if key not in self._spaces:
            self._spaces[key] = self._checked_space(*key, op)
        return MemRef(tensor.shape, tensor.element, None, self._spaces[key])

    def _checked_space(self, element: str, space: str | None, op: Op) -> str | None:
        """Refuse what no memref can be. Without a rank, a space is not mistaken for a layout."""
        if self._parsed(str(MemRef(None, element))) is None:
            message = f"op was not bufferized: a memref cannot hold elements of type '{element}'"
            note = "convert them to integers, floats or vectors first"
            raise self._outline.error(op, message, note)
        if (type := self._parsed(str(MemRef(None, element, None, space)))) is None:
            message = f"op was not bufferized: '{space}' cannot be the memory space of a memref"
            note = "use an integer, a string, a dictionary or an attribute of a registered dialect"
            raise self._outline.error(op, message, note)
        return type.space

    def with_layout(self, type: MemRef, layout: ir.Attribute, function: Op) -> MemRef:
        """Return `type` with the layout of a `bufferization.buffer_layout` attribute."""
        text = str(type._replace(layout=Mapped(str(layout), None)))
        return self._checked(text, type, function, "'bufferization.buffer_layout'")

    def at_boundary(self, tensor: Tensor, function: Op) -> MemRef:
        """Return the type of an argument of `function`, or of a result that is not inferred."""
        if (function, tensor) not in self._at_boundary:
            type = self.fresh(tensor, function)
            if convert := self.options.function_arg_type_converter:
                arguments = (self._build.type(tensor), self._space(type), function.handle)
                type = self._ask("function_arg_type_converter", convert, arguments, type, function)
            elif self.options.function_boundary_type_conversion != "identity-layout-map":
                type = type.with_dynamic_layout()
            self._at_boundary[function, tensor] = type
        return self._at_boundary[function, tensor]

    def unknown(self, value: Value) -> MemRef:
        """Return the type of the buffer of a value that stays a tensor."""
        owner = value.op or value.block.region.op
        type = self.fresh(value.tensor, owner)
        if convert := self.options.unknown_type_converter:
            arguments = (value.handle, self._space(type))
            return self._ask("unknown_type_converter", convert, arguments, type, owner)
        if self.options.unknown_type_conversion == "identity-layout-map":
            return type
        return type.with_dynamic_layout()

    def _space(self, type: MemRef) -> ir.Attribute | None:
        return None if type.space is None else self._build.attribute(type.space)

    def _ask(
        self,
        name: str,
        convert: Callable[..., object],
        arguments: tuple[object, ...],
        like: MemRef,
        op: Op,
    ) -> MemRef:
        place = self._outline.module.place(op.handle.location)
        with blaming(name, place), self._build.context, op.handle.location:
            answer = convert(*arguments, self.options)
        return self._checked(str(answer), like, op, name)

    def _parsed(self, text: str) -> MemRef | None:
        try:
            return read_memref(self._build.type(text))
        except ir.MLIRError:
            return None

    def _checked(self, text: str, like: MemRef, op: Op, culprit: str) -> MemRef:
        type = self._parsed(text)
        if type is None or (type.shape, type.element) != (like.shape, like.element):
            wanted = MemRef(like.shape, like.element)
            message = (
                f"{culprit} gives '{text}', which is not '{wanted}' with a layout or memory space"
            )
            raise self._outline.error(op, message)
        return type
