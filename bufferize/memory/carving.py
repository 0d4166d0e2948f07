"""Emit each block of a plan, and replace its buffers by views of it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, Index, dynamic, segment_sizes
from bufferize.ir.nodes import Op
from bufferize.ir.types import MemRef
from bufferize.memory.formulas import Formula, Prologue
from bufferize.memory.frames import Frames
from bufferize.memory.layout import Block, Piece
from bufferize.memory.widening import Widener
from bufferize.memory.workspace import add_parameters, bytes_type


class Carver:
    """`arenas` has each new allocation, and the op behind which it is dead if that is known."""

    def __init__(self, frames: Frames) -> None:
        self._frames = frames
        self._builder = Builder(frames.facts.outline.module.context)
        self._passed: defaultdict[Op, dict[Block, ir.Value]] = defaultdict(dict)
        self._replaced: list[Op] = []
        self.arenas: list[tuple[ir.Value, Op | None]] = []

    def carve(self) -> None:
        for function in self._frames.graph.functions:
            self._entry = function.handle.regions[0].blocks[0]
            self._prologue = Prologue(self._builder, self._entry, function.handle.location)
            lent = self._frames.lent[function]
            given = dict(zip(lent, add_parameters(self._builder, function, lent), strict=True))
            for call in self._frames.graph.calls[function]:
                if self._frames.graph.callee[call] in self._frames.graph.recursive:
                    self._pass_on(call, given)
            self._frame(function, given)

    def finish(self) -> None:
        """Replace the old ops. Their handles are valid until now."""
        widener, frames = Widener(self._builder), self._frames
        for call, blocks in self._passed.items():
            widener.widen(call, [blocks[each] for each in frames.lent[frames.graph.callee[call]]])
        widener.finish()
        for op in self._replaced:
            op.handle.erase()

    def _pass_on(self, call: Op, given: dict[Block, ir.Value]) -> None:
        """A recursive function needs no bytes, so any workspace will do for it."""
        if lent := self._frames.lent[self._frames.graph.callee[call]]:
            self._passed[call] = dict.fromkeys(lent, [*given.values()][-1])

    def _frame(self, owner: Op, given: dict[Block, ir.Value]) -> None:
        blocks = [block for block in self._frames.blocks[owner] if block.pieces]
        top = owner.regions[0].blocks[0].ops if blocks else []
        ids = [op.id for op in top]
        for block in blocks:
            first = min(piece.op.id for piece, _ in block.pieces)
            self._builder.before(top[bisect_right(ids, first) - 1].handle, owner.handle.location)
            if block.kind == "thread":
                memory = self._view(given[block], self._thread_offset(block), block.bytes, block)
            elif block in given:
                memory = self._view(given[block], 0, block.bytes, block)
            else:
                memory = self._allocate(block)
            if block.kind == "heap":
                last = top[bisect_right(ids, max(piece.last for piece, _ in block.pieces)) - 1]
                is_plain = len(owner.regions[0].blocks) == 1 and last.id != last.block.last
                self.arenas.append((memory, last if is_plain else None))
            for piece, offset in block.pieces:
                self._piece(piece, memory, offset)
        for op in self._frames.threads[owner]:
            self._frame(op, self._passed.pop(op, {}))

    def _index(self, formula: Formula) -> Index:
        return formula if isinstance(formula, int) else self._prologue.index(formula)

    def _allocate(self, block: Block) -> ir.Value:
        sizes = dynamic([self._index(block.bytes)])
        attributes = {
            "alignment": f"{block.alignment} : i64",
            "operandSegmentSizes": segment_sizes(len(sizes), 0),
        }
        if block.kind == "result":
            self._builder.location = block.pieces[0][0].op.handle.location
        name = "memref.alloca" if block.kind == "stack" else "memref.alloc"
        return self._builder.value(name, sizes, _type(block.bytes, block), attributes)

    def _view(self, memory: ir.Value, offset: Index, bytes: Formula, block: Block) -> ir.Value:
        operands = [memory, self._builder.index(offset), *dynamic([self._index(bytes)])]
        return self._builder.value("memref.view", operands, _type(bytes, block))

    def _piece(self, piece: Piece, memory: ir.Value, offset: Formula) -> None:
        build, op = self._builder, piece.op
        build.before(op.handle)
        if piece.inner is None:
            old = op.results[0].handle
            operands = [memory, self._prologue.index(offset), *op.handle.operands]
            old.replace_all_uses_with(build.value("memref.view", operands, old.type))
            self._replaced.append(op)
            return
        operands = [memory, self._prologue.index(offset), self._prologue.index(piece.bytes)]
        view = build.value("memref.view", operands, bytes_type(piece.inner))
        self._passed[op][piece.inner] = view

    def _thread_offset(self, block: Block) -> Index:
        """Number the threads in row-major order."""
        build = self._builder
        number: Index = 0
        counters = block.owner.regions[0].blocks[0].handle.arguments
        for counter, (low, step, trips) in zip(
            counters, self._frames.counts[block.owner], strict=False
        ):
            digit = build.add(counter, self._index(low * -1))
            digit = digit if step == 1 else build.arithmetic("arith.divui", digit, step)
            is_first = isinstance(number, int)
            number = (
                digit if is_first else build.add(build.multiply(number, self._index(trips)), digit)
            )
        return build.multiply(number, self._index(block.bytes))


def _type(bytes: Formula, block: Block) -> MemRef:
    return MemRef((bytes if isinstance(bytes, int) else None,), "i8", None, block.space)
