"""Plan a module: replace its temporaries by views of a few blocks of bytes."""

from bufferize.errors import BufferizeError
from bufferize.ir.builder import Builder
from bufferize.ir.module import Module
from bufferize.memory import workspace
from bufferize.memory.calls import ResultSizes, function_of, is_entry, name_of
from bufferize.memory.carving import Carver
from bufferize.memory.facts import Facts
from bufferize.memory.formulas import Formula
from bufferize.memory.frames import Frames
from bufferize.memory.frees import memref_dealloc
from bufferize.memory.layout import Block, Piece
from bufferize.memory.plan import Arena, Plan, PlannedBuffer
from bufferize.memory.rotation import rotate

_ROTATIONS = 3
"""Buffers are taken out of so many levels of loops."""


def plan_arenas(module: Module, alignment: int = 64, engine: str = "clingo") -> Plan:
    """Plan `module` in place. The arenas are not freed: `free_buffers` does that."""
    return Planner(module, alignment, engine).run()


class Planner:
    """With `result_sizes`, public functions take a workspace, and can be asked for these sizes."""

    def __init__(
        self,
        module: Module,
        alignment: int,
        engine: str,
        result_sizes: ResultSizes | None = None,
    ) -> None:
        if alignment < 1 or alignment & (alignment - 1):
            message = f"the alignment of an arena must be a power of two, not {alignment}"
            raise BufferizeError(message)
        self._module, self._result_sizes = module, result_sizes
        self._settings = alignment, result_sizes, engine
        self.has_freed = False

    def run(self, frees: bool = False) -> Plan:
        """With `frees`, free the arenas if nothing else needs a free, and say so in `has_freed`."""
        frames, sizes = Frames(Facts(self._module), *self._settings), self._result_sizes
        spares = 0
        for _ in range(_ROTATIONS):
            if rings := rotate(frames):
                spares += sum(rings) - len(rings)
                frames = Frames(Facts(self._module), *self._settings)
        frames.lay_out()
        if sizes is not None:
            workspace.refuse_obstacles(frames)
        owners = sorted(frames.blocks, key=lambda op: op.id)
        arenas = [self._arena(b) for owner in owners for b in frames.blocks[owner] if b.pieces]
        carver = Carver(frames)
        carver.carve()
        if sizes is not None:
            workspace.add_size_functions(frames, sizes)
        if frees and not frames.derived["heap_remains"]:
            self._free(carver)
        carver.finish()
        public = (op for op in owners if op.name == "func.func" and is_entry(op))
        signatures = (workspace.signature(frames, op, sizes or {}) for op in public)
        return Plan(tuple(arenas), tuple(signatures), spares)

    def _free(self, carver: Carver) -> None:
        ends = [(memory, last) for memory, last in carver.arenas if last is not None]
        self.has_freed = len(ends) == len(carver.arenas)
        builder = Builder(self._module.context)
        for memory, last in ends if self.has_freed else ():
            builder.after(last.handle)
            memref_dealloc(builder, memory)

    def _arena(self, block: Block) -> Arena:
        name = name_of(function_of(block.owner) or block.owner)
        buffers = tuple(self._buffer(*each) for each in block.pieces)
        sizes = _static(block.bytes), block.bound
        return Arena(name, block.space, block.alignment, *sizes, buffers, block.kind)

    def _buffer(self, piece: Piece, offset: Formula) -> PlannedBuffer:
        type = workspace.bytes_type(piece.inner) if piece.inner else piece.op.results[0].type
        role = (
            "buffer" if not piece.inner else "call" if piece.op.name == "func.call" else "threads"
        )
        numbers = _static(offset), _static(piece.bytes), piece.first, piece.last
        return PlannedBuffer(
            self._module.place(piece.op.handle.location), str(type), *numbers, role
        )


def _static(formula: Formula) -> int | None:
    return formula if isinstance(formula, int) else None
