"""Emit operations on memrefs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple

from bufferize.errors import BufferizeError, blaming
from bufferize.ir.attributes import affine_map_text, terminator
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import Builder, Index, dynamic, move_regions, segment_sizes, static_array
from bufferize.ir.layouts import can_cast, cast_type, reshapes, shapes_clash, transposed_type
from bufferize.ir.nodes import defining_op
from bufferize.ir.types import MemRef, Shape, read_memref, row_major
from bufferize.ir.window import Window
from bufferize.options import Options


class Buffer(NamedTuple):
    """A memref value."""

    handle: ir.Value
    type: MemRef


class Emitter:
    """Builds allocations, copies, views and loops at the builder's insertion point."""

    def __init__(self, build: Builder, options: Options) -> None:
        self._build = build
        self._options = options
        self.custom_allocations: list[ir.Value] = []

    def whole(self, handle: ir.Value, type: MemRef | None = None) -> Buffer:
        """Wrap a memref."""
        type = type or read_memref(handle.type)
        assert type is not None
        return Buffer(handle, type)

    def sizes(self, buffer: Buffer) -> list[Index]:
        """Return the sizes of a ranked buffer."""
        return [self.size(buffer, dim) for dim in range(len(buffer.type.shape or ()))]

    def size(self, buffer: Buffer, dim: int) -> Index:
        if (static := (buffer.type.shape or ())[dim]) is not None:
            return static
        return self._build.value("memref.dim", [buffer.handle, self._build.index(dim)], "index")

    # Allocating, copying and freeing.

    def allocate(self, type: MemRef, sizes: Sequence[Index]) -> Buffer:
        """Allocate a ranked buffer. Its layout is the identity, or has no dynamic part."""
        build, alignment = self._build, self._options.buffer_alignment
        pairs = zip(type.shape or (), sizes, strict=True)
        operands = [build.index(size) for static, size in pairs if static is None]
        if allocate := self._options.allocation_fn:
            with blaming("allocation_fn"), build.lent():
                made = allocate(build.type(type), operands, alignment)
            results = list(getattr(made, "results", []))
            handle = results[0] if len(results) == 1 else made
            found = handle.type if isinstance(handle, ir.Value) else handle
            if not isinstance(handle, ir.Value) or found != build.type(type):
                raise BufferizeError(f"allocation_fn gives '{found}', not a value of type '{type}'")
            self.custom_allocations.append(handle)
            return self.whole(handle, type)
        attributes = {"operandSegmentSizes": segment_sizes(len(operands), 0)}
        if alignment:
            attributes["alignment"] = f"{alignment} : i64"
        return self.whole(build.value("memref.alloc", operands, type, attributes), type)

    def allocate_like(self, source: Buffer, type: MemRef) -> Buffer:
        """Allocate a buffer of `type`, whatever its layout, with the sizes of `source`."""
        source = self.ranked(source)
        if source.type.shape is None:
            return self.cast(self._allocate_unranked(source, type), type)
        dense = type._replace(shape=source.type.shape).with_identity_layout()
        sizes, layout = self.sizes(source), type.strided
        if type.shape is None or type.layout is None or can_cast(dense, type):
            return self.cast(self.allocate(dense, sizes), type)
        if layout is None:
            return self.allocate(type, sizes)
        # Static strides may leave gaps. The dynamic ones go outside of them.
        build, strides = self._build, list[Index](stride or 0 for stride in layout.strides)
        span: Index = 1
        for size, stride in zip(sizes, layout.strides, strict=True):
            span = build.add(span, build.multiply(size, stride or 0))
        for dim in reversed([dim for dim, stride in enumerate(layout.strides) if stride is None]):
            strides[dim], span = span, build.multiply(span, sizes[dim])
        total = build.add(span, layout.offset or 0)
        flat = self.allocate(
            dense._replace(shape=(total if isinstance(total, int) else None,)), [total]
        )
        return self.reinterpret(flat, type, sizes, strides)

    def ranked(self, buffer: Buffer) -> Buffer:
        """Look through a cast that only forgets the rank, so that no loop must find it out."""
        cast = defining_op(buffer.handle) if buffer.type.shape is None else None
        if cast is None or cast.name != "memref.cast":
            return buffer
        return self.whole(cast.operands[0])

    def _allocate_unranked(self, source: Buffer, type: MemRef) -> Buffer:
        build = self._build
        rank = build.value("memref.rank", [source.handle], "index")
        shape = self.allocate(MemRef((None,), "index"), [rank])
        bounds = [build.index(0), rank, build.index(1)]
        loop = build.create("scf.for", [*bounds, bounds[2]], ["index"], regions=1)
        outside = build.save()
        dim, product = items(build.block(loop.regions[0], ["index", "index"]).arguments)
        size = build.value("memref.dim", [source.handle, dim], "index")
        self.store(size, shape, [dim])
        build.create("scf.yield", [build.arithmetic("arith.muli", product, size)])
        build.restore(outside)
        flat = self.allocate(MemRef((None,), type.element, None, type.space), [loop.result])
        result = self.view("memref.reshape", flat, flat.type._replace(shape=None), [shape.handle])
        self.free(shape)
        return result

    def copy(self, source: Buffer, target: Buffer) -> None:
        if copy := self._options.memcpy_fn:
            with blaming("memcpy_fn"), self._build.lent():
                copy(source.handle, target.handle)
        elif self._options.memcpy_op == "linalg.copy" and _suits_linalg(source.type, target.type):
            self._structured("linalg.copy", source.handle, target)
        else:
            self._build.create("memref.copy", [source.handle, target.handle])

    def free(self, buffer: Buffer) -> None:
        deallocate(self._options, self._build, buffer.handle)

    # Views.

    def view(
        self,
        name: str,
        source: Buffer,
        type: MemRef,
        operands: Sequence[ir.Value] = (),
        attributes: Mapping[str, str | ir.Attribute] | None = None,
    ) -> Buffer:
        """Emit an op that shows all elements of `source` in the same order."""
        handle = self._build.value(name, [source.handle, *operands], type, attributes)
        return Buffer(handle, type)

    def cast(self, source: Buffer, type: MemRef) -> Buffer:
        if source.type == type:
            return source
        if shapes_clash(source.type.shape, type.shape):
            # Casts in the source led here, which fail if they are ever reached.
            source = self.view("memref.cast", source, cast_type(source.type, None))
        return self.view("memref.cast", source, type)

    def subview(self, source: Buffer, window: Window[Index], shape: Shape) -> Buffer:
        """Cut `window` from a strided buffer, for a result of `shape`."""
        type = window.type_in(source.type, shape)
        return self._strided_view("memref.subview", source, type, window)

    def reshape(self, source: Buffer, shape: Shape) -> Buffer:
        """Show the elements of a static buffer in the same order, with another shape."""
        for type, groups in reshapes(source.type, shape)[1:]:
            attributes, name = {"reassociation": str(groups)}, "memref.collapse_shape"
            if len(type.shape or ()) > len(source.type.shape or ()):
                name = "memref.expand_shape"
                attributes["static_output_shape"] = static_array(shape)
            source = self.view(name, source, type, (), attributes)
        return source

    def reinterpret(
        self, source: Buffer, type: MemRef, sizes: Sequence[Index], strides: Sequence[Index] = ()
    ) -> Buffer:
        """Show a whole allocation with other sizes, and with the identity's strides by default."""
        build, shape = self._build, type.shape or ()
        layout = type.strided or row_major(shape)
        if not strides:
            products = accumulate(list[Index]([1, *reversed(sizes[1:])]), build.multiply)
            strides = [*products][::-1][: len(sizes)]
        wanted = ((layout.offset,), shape, layout.strides)
        given = ((layout.offset or 0,), sizes, strides)
        window = (
            tuple(
                build.index(n) if static is None else static for static, n in zip(a, b, strict=True)
            )
            for a, b in zip(wanted, given, strict=True)
        )
        return self._strided_view("memref.reinterpret_cast", source, type, Window(*window))

    def _strided_view(
        self, name: str, source: Buffer, type: MemRef, window: Window[Index]
    ) -> Buffer:
        groups = [dynamic(indices) for indices in window]
        names = ("static_offsets", "static_sizes", "static_strides")
        attributes = dict(zip(names, map(static_array, window), strict=True))
        attributes["operandSegmentSizes"] = segment_sizes(1, *map(len, groups))
        return self.view(name, source, type, [v for group in groups for v in group], attributes)

    def transpose(self, source: Buffer, permutation: list[int]) -> Buffer:
        attributes = {"permutation": affine_map_text(len(permutation), permutation)}
        type = transposed_type(source.type, permutation)
        return self.view("memref.transpose", source, type, (), attributes)

    # Elements.

    def load(self, buffer: Buffer, at: Sequence[Index]) -> ir.Value:
        operands = [buffer.handle, *map(self._build.index, at)]
        return self._build.value("memref.load", operands, buffer.type.element)

    def load_if(
        self, condition: ir.Value, buffer: Buffer, at: Sequence[Index], otherwise: ir.Value
    ) -> ir.Value:
        """Load an element only if `condition` holds, and else give `otherwise`."""
        build = self._build
        branch = build.create("scf.if", [condition], [otherwise.type], regions=2)
        outside = build.save()
        build.block(branch.regions[0], [])
        build.create("scf.yield", [self.load(buffer, at)])
        build.block(branch.regions[1], [])
        build.create("scf.yield", [otherwise])
        build.restore(outside)
        return branch.result

    def store(self, element: ir.Value, buffer: Buffer, at: Sequence[Index]) -> None:
        self._build.create("memref.store", [element, buffer.handle, *map(self._build.index, at)])

    def fill(self, element: ir.Value, buffer: Buffer) -> None:
        if buffer.type.shape != () and _is_number(buffer.type.element):
            self._structured("linalg.fill", element, buffer)
            return
        with self.each_index(self.sizes(buffer)) as at:
            self.store(element, buffer, at)

    def _structured(self, name: str, source: ir.Value, target: Buffer) -> None:
        """Emit a linalg op that gives each element of `target` what it reads of `source`."""
        build, type = self._build, target.type.element
        attributes = {"operandSegmentSizes": segment_sizes(1, 1)}
        op = build.create(name, [source, target.handle], [], attributes, regions=1)
        outside = build.save()
        build.create("linalg.yield", [build.block(op.regions[0], [type, type]).arguments[0]])
        build.restore(outside)

    def generate(self, op: ir.Operation, buffer: Buffer) -> None:
        """Store in each element what the region of `op` yields for its indices."""
        build, rank = self._build, len(buffer.type.shape or ())
        attributes = {
            "indexing_maps": f"[{affine_map_text(rank, list(range(rank)))}]",
            "iterator_types": f"[{', '.join(['#linalg.iterator_type<parallel>'] * rank)}]",
            "operandSegmentSizes": segment_sizes(0, 1),
        }
        generic = build.create("linalg.generic", [buffer.handle], [], attributes, regions=1)
        move_regions(op, generic)
        body, outside = generic.regions[0].blocks[0], build.save()
        build.before(body.operations[0], op.location)
        for dim in range(rank):
            index = build.value("linalg.index", [], "index", {"dim": f"{dim} : i64"})
            body.arguments[0].replace_all_uses_with(index)
            body.erase_argument(0)
        body.add_argument(build.type(buffer.type.element), op.location)
        end = terminator(body)
        build.before(end)
        build.create("linalg.yield", [end.operands[0]])
        end.erase()
        build.restore(outside)

    @contextmanager
    def each_index(self, sizes: Sequence[Index]) -> Iterator[list[ir.Value]]:
        """Emit inside a nest of loops over all indices below `sizes`."""
        build, outside, at = self._build, self._build.save(), []
        for size in sizes:
            loop = build.create("scf.for", [*map(build.index, (0, size, 1))], regions=1)
            at.append(build.block(loop.regions[0], ["index"]).arguments[0])
            build.before(build.create("scf.yield"))
        yield at
        build.restore(outside)

    @contextmanager
    def only_if(self, conditions: Sequence[ir.Value]) -> Iterator[None]:
        """Emit inside branches that run if all `conditions` hold."""
        build, outside = self._build, self._build.save()
        for condition in conditions:
            build.block(build.create("scf.if", [condition], regions=2).regions[0], [])
            build.before(build.create("scf.yield"))
        yield
        build.restore(outside)


def _is_number(element: str) -> bool:
    """The named ops of linalg take nothing else."""
    return bool(re.fullmatch(r"\w+|complex<.*>", element))


def _suits_linalg(*types: MemRef) -> bool:
    return all(type.shape is not None and _is_number(type.element) for type in types)


def deallocate(options: Options, build: Builder, memref: ir.Value) -> None:
    """Free a buffer, in the way that the options say."""
    if free := options.deallocation_fn:
        with blaming("deallocation_fn"), build.lent():
            free(memref)
    else:
        build.create("memref.dealloc", [memref])
