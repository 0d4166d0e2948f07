"""Ops of the `tensor` dialect that slice, cast or reshape."""

from collections.abc import Sequence

from bufferize.emit.buffer_types import BufferTypes
from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import Index, mixed
from bufferize.ir.layouts import (
    cast_type,
    collapsed_type,
    expanded_type,
    is_collapsible,
    kept_dimensions,
    viewable,
)
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.shapes import Size, dims, total
from bufferize.ir.types import MemRef
from bufferize.ir.window import Window


class _View(OpModel):
    """An op whose result is a view of its first operand."""

    def view_type(self, op: Op, source: MemRef) -> MemRef:
        raise NotImplementedError

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        source = types.of_use(op.uses[0])
        return source and self.view_type(op, source)


@model("tensor.cast")
class Cast(_View):
    """Becomes `memref.cast`, and keeps the layout."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.ordered_view(op.uses[0], op.results[0])

    def shape(self, op: Op) -> Sequence[Size] | None:
        return None if op.uses[0].value.type.shape is None else dims(op.uses[0].value)

    def view_type(self, op: Op, source: MemRef) -> MemRef:
        return cast_type(source, op.results[0].type.shape)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.converted(op.uses[0], rewriter.types.of(op.results[0])))


@model("tensor.extract_slice")
class ExtractSlice(_View):
    """Becomes `memref.subview`. Out of place, only the window is copied."""

    copies_window = True

    def describe(self, op: Op, facts: OpFacts) -> None:
        source, result = op.uses[0], op.results[0]
        facts.ordered_view(source, result, reshapes=len(result.shape) != len(source.value.shape))
        if not facts.window(source, Window.of(op)):
            facts.add("model_unsqueezes", source)

    def shape(self, op: Op) -> Sequence[Size]:
        sizes = Window.of(op).sizes
        static = tuple(n if isinstance(n, int) else None for n in sizes)
        return [sizes[dim] for dim in kept_dimensions(static, op.results[0].shape)]

    def buffer_type(self, op: Op, value: Value, types: BufferTypes) -> MemRef | None:
        source = types.of_operand(op.uses[0])
        view = source and Window.of(op).type_in(source, value.shape)
        if view is None or not types.is_moved(op.uses[0]):
            return view
        return types.of_site(op.uses[0].id, view.with_identity_layout())

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.window(op.uses[0], Window.of(op), op.results[0].shape))


def inserted_window(insert: Op, is_windowed: bool) -> Window[Index] | None:
    """Return the window of an insert, or None if it is a plain copy into the whole destination."""
    source, destination = insert.uses
    same_rank = len(source.value.shape) == len(destination.value.shape)
    return None if same_rank and not is_windowed else Window.of(insert)


@model("tensor.insert_slice")
class InsertSlice(OpModel):
    """Copies the source into a window of the destination, unless it is there already."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        source, destination = op.uses
        facts.moves(source, destination)
        facts.overwrites(destination, op.results[0], Window.of(op))
        facts.places(source, Window.of(op), destination.value)

    def window(self, source: Use, types: BufferTypes) -> Window[Index] | None:
        return inserted_window(source.op, source.op.uses[1].id in types.windowed)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        destination = rewriter.buffer(op.uses[1])
        rewriter.move(op.uses[0], destination, self.window(op.uses[0], rewriter.types))
        rewriter.replace(op, destination)


def _groups(op: Op) -> list[list[int]]:
    return [[dim.value for dim in items(group)] for group in items(op.attribute("reassociation"))]


@model("tensor.expand_shape")
class ExpandShape(_View):
    """Becomes `memref.expand_shape`, which any strided buffer allows."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.ordered_view(op.uses[0], op.results[0], reshapes=True)
        source, result = op.uses[0].value.shape, op.results[0].shape
        if None not in result and [n for n in source if n != 1] == [n for n in result if n != 1]:
            facts.add("model_unsqueezes", op.uses[0])

    def shape(self, op: Op) -> Sequence[Size]:
        return mixed(op.integers("static_output_shape"), op.operands(1))

    def view_type(self, op: Op, source: MemRef) -> MemRef:
        return expanded_type(source, _groups(op), op.results[0].shape)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        use = op.uses[0]
        source = rewriter.converted(use, viewable(rewriter.buffer(use).type))
        type = rewriter.types.of(op.results[0])
        rewriter.replace(
            op,
            rewriter.memory.view(
                "memref.expand_shape", source, type, op.operands(1), op.attributes()
            ),
        )


@model("tensor.collapse_shape")
class CollapseShape(_View):
    """Becomes `memref.collapse_shape`, of a copy if the dimensions may not be contiguous."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.ordered_view(op.uses[0], op.results[0], reshapes=True)
        shape = op.uses[0].value.shape
        if any(sum(shape[dim] != 1 for dim in group) > 1 for group in _groups(op)):
            facts.contiguous(op.uses[0])
        facts.add("model_merges", op.uses[0])

    def shape(self, op: Op) -> Sequence[Size]:
        sizes = dims(op.uses[0].value)
        return [total((sizes[dim] for dim in group), is_sum=False) for group in _groups(op)]

    def view_type(self, op: Op, source: MemRef) -> MemRef:
        return collapsed_type(source, _groups(op), op.results[0].shape)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source = rewriter.buffer(op.uses[0])
        if not is_collapsible(source.type, _groups(op)):
            source = rewriter.converted(op.uses[0], source.type.with_identity_layout())
        type = rewriter.types.of(op.results[0])
        rewriter.replace(
            op, rewriter.memory.view("memref.collapse_shape", source, type, [], op.attributes())
        )


@model("tensor.reshape")
class Reshape(_View):
    """Gives a contiguous buffer a shape that is read at run time. Any other is copied first."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        source, shape = op.uses
        facts.ordered_view(source, op.results[0], reshapes=True)
        facts.contiguous(source)
        facts.reads(shape)
        if _listed(shape) and op.results[0].type.shape is not None:
            facts.add("model_takes_scalars", shape)

    def view_type(self, op: Op, source: MemRef) -> MemRef:
        return MemRef(op.results[0].type.shape, source.element, None, source.space)

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, table = rewriter.dense(op.uses[0]), op.uses[1]
        type, memory = rewriter.types.of(op.results[0]), rewriter.memory
        if type.shape is None:
            # `memref.reshape` is lowered as if its shape had neither an offset nor a stride.
            handle = rewriter.dense(table).handle
            rewriter.replace(op, memory.view("memref.reshape", source, type, [handle]))
            return
        listed = _listed(table)

        def size(dim: int) -> Index:
            element = listed[dim] if listed else memory.load(rewriter.buffer(table), [dim])
            if table.value.type.element == "index":
                return element
            return rewriter.build.value("arith.index_cast", [element], "index")

        sizes = [size(dim) if static is None else static for dim, static in enumerate(type.shape)]
        rewriter.replace(op, memory.reinterpret(source, type, sizes))


def _listed(table: Use) -> list[ir.Value]:
    """Return the elements of `table`, if it is made of scalars."""
    op = table.value.op
    return op.operands() if op and op.name == "tensor.from_elements" else []
