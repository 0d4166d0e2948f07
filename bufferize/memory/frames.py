"""Ask the rules what goes into each frame, and lay the frames out, callees and threads first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from bufferize.datalog import Row
from bufferize.ir import ops
from bufferize.ir.nodes import Op, Value
from bufferize.ir.types import element_bytes
from bufferize.memory import formulas
from bufferize.memory.calls import CallGraph, ResultSizes, function_of, is_entry
from bufferize.memory.facts import Facts
from bufferize.memory.formulas import Formula
from bufferize.memory.layout import Block, Piece, lay_out

STACK_BYTES_PER_THREAD = 4096
STACK_BYTES_PER_CALL = 1 << 18
"""A lowering may run all threads on one stack and release nothing before the function returns."""
THREAD_SLOT_BYTES = 1 << 28
"""If the slots of all threads would take more, each thread allocates its own arena."""
_MAX_BYTES = 2**63 - 1
_PARALLEL = ("scf.forall", "scf.parallel")
_RELATIONS = (
    *("arena_buffer", "arena_certain", "arena_host", "function_lent", "heap_remains", "op_frame"),
    *("value_lent", "value_replaces", "value_rotates"),
)


class Count(NamedTuple):
    """A counter of a parallel op takes `trips` values, from `low` on."""

    low: Formula
    step: int
    trips: Formula


class Frames:
    """`blocks` has those of each function and parallel op. `lent` are those that a caller passes.

    With `result_sizes`, every function takes its memory from its caller.
    """

    def __init__(
        self, facts: Facts, alignment: int, result_sizes: ResultSizes | None, engine: str
    ) -> None:
        self.facts, self._alignment, self._workspace = facts, alignment, result_sizes is not None
        self.graph = CallGraph(facts.outline, facts.blocks, result_sizes)
        self.ops = {op.id: op for op in facts.outline.ops}
        self.values = {value.id: value for value in facts.outline.values}
        self.counts: dict[Op, list[Count]] = {}
        self.blocks: defaultdict[Op, list[Block]] = defaultdict(list)
        self.lent: defaultdict[Op, list[Block]] = defaultdict(list)
        self.threads: defaultdict[Op, list[Op]] = defaultdict(list)
        """The parallel ops that run in each frame."""
        self.frame: dict[Op, Op] = {}
        self._bytes: dict[Value, Formula] = {}
        self._pieces: defaultdict[Op, list[tuple[str | None, int | None, Piece]]]
        self._pieces = defaultdict(list)
        self._stack_bytes = 0
        wanted = (*_RELATIONS, *["value_unplanned"] * self._workspace)
        self.derived = facts.derive(wanted, engine, self._more_facts())

    def _more_facts(self) -> dict[str, list[Row]]:
        for op in self.facts.outline.ops:
            if op.name in (*_PARALLEL, "memref.alloc") and (function := function_of(op)):
                if op.name in _PARALLEL:
                    self._count_threads(op, function)
                else:
                    self._measure(op.results[0], function)
        return {
            "value_packable": [(value.id,) for value in self._bytes],
            "op_threads": [(op.id,) for op in self.counts],
            "function_internal": [(function.id,) for function in self.graph.internal],
        }

    def _measure(self, value: Value, function: Op) -> None:
        """A size that is never reached may be negative, so each is taken to be at least 0."""
        bytes: Formula | None = element_bytes(value.type.element)
        if bytes is None or value.memref.layout is not None:
            return
        factors: list[Formula] = []
        for size in map(formulas.upper_bound, self.graph.sizes[function].shape(value)):
            if size is None or not self.graph.is_known(function, size):
                return
            factors.append(formulas.apply("max", 0, size))
        self._bytes[value] = prod(sorted([*factors, bytes], key=lambda n: isinstance(n, int)))

    def _count_threads(self, op: Op, function: Op) -> None:
        counts = []
        for low, high, step in self.graph.sizes[function].bounds(op):
            span = formulas.apply("max", 0, high + low * -1)
            if not (isinstance(step, int) and step > 0 and self.graph.is_known(function, span)):
                return
            counts.append(Count(low, step, formulas.quotient(span + (step - 1), step)))
        if op.regions and not op.results and op.regions[0].index == 0:
            self.counts[op] = counts

    # Laying out

    def lay_out(self) -> None:
        derived = self.derived
        self._certain = {value: (first, last) for value, first, last in derived["arena_certain"]}
        self.frame = {self.ops[op]: self.ops[frame] for op, frame in derived["op_frame"]}
        self._result = {value: index for value, _, index in derived["value_lent"]}
        self._borrowers = {self.ops[function] for (function,) in derived["function_lent"]}
        self._received: dict[tuple[Op, int], tuple[int, int, int, int]] = {}
        for id, frame, slot, first, last in derived["arena_buffer"]:
            value = self.values[id]
            assert value.op is not None
            if value.op.name == "func.call":
                self._received[value.op, value.index] = id, slot, first, last
                continue
            piece = self._buffer(value, first, last, slot)
            self._pieces[self.ops[frame]].append((value.memref.space, self._result.get(id), piece))
        hosts = defaultdict(list)
        for id, function, first in derived["arena_host"]:
            host = self._buffer(self.values[id], first, self.ops[function].end + 1, id)
            hosts[self.ops[function], self.values[id].memref.space].append(host)
        threads = defaultdict(list)
        for op in reversed(self.counts):
            if op in self.frame:
                threads[function_of(op)].append(op)
                self.threads[self.frame[op]].append(op)
        for owner in self.graph.functions:
            self._stack_bytes = 0
            for call in self.graph.calls[owner]:
                self._lend(owner, call)
            for op in threads[owner]:
                self._lay_out_threads(op)
            self._lay_out_function(owner, hosts)

    def _buffer(self, value: Value, first: int, last: int, slot: int) -> Piece:
        assert value.op is not None
        asked, element = value.op.attribute("alignment"), element_bytes(value.type.element) or 1
        alignment = max(1 if asked is None else int(asked.value), element & -element)
        unit = element * prod(n for n in value.shape if n is not None)
        piece = Piece(value.op, self._bytes[value], unit, alignment, first, last, slot)
        piece.certain = self._certain.get(value.id)
        piece.certain_slot = self._certain.get(slot) if slot != value.id else None
        return piece

    def _lend(self, caller: Op, call: Op) -> None:
        """Each block that the callee takes is a piece of the frame that the call is in."""
        if (frame := self.frame.get(call)) is None:
            return
        callee = self.graph.callee[call]
        for block in self.lent[callee]:
            bytes = self.graph.sizes[caller].at_call(call)(block.bytes)
            piece = Piece(call, bytes, block.alignment, block.alignment, call.id, call.end)
            piece.inner, result = block, None
            if block.result is not None:
                id, piece.slot, _, piece.last = self._received[call, block.result]
                result = self._result.get(id)
            self._pieces[frame].append((block.space, result, piece))

    def _groups(self, owner: Op) -> Iterator[tuple[str | None, int | None, list[Piece]]]:
        groups = defaultdict(list)
        for space, result, piece in self._pieces[owner]:
            groups[space, result].append(piece)
        return ((*key, pieces) for key, pieces in groups.items())

    def _lay_out_threads(self, op: Op) -> None:
        threads = prod(count.trips for count in self.counts[op])
        for space, _, pieces in self._groups(op):
            (block,) = lay_out(Block(op, space, "thread", self._alignment), pieces)
            self.blocks[op].append(block)
            total = block.bytes * threads
            if self._takes_stack(block):
                block.kind = "stack"
            elif isinstance(total, int) and total > THREAD_SLOT_BYTES and not self._workspace:
                block.kind = "heap"
            else:
                piece = Piece(
                    op, total, block.alignment, block.alignment, op.id, op.end, None, block
                )
                self._pieces[self.frame[op]].append((space, None, piece))

    def _takes_stack(self, block: Block) -> bool:
        """Say whether the stack has room for every thread's `block`, and then count it in."""
        function, total = function_of(block.owner), block.bytes
        assert function is not None
        if block.space is not None or formulas.sample(total) > STACK_BYTES_PER_THREAD:
            return False
        for op in (block.owner, *block.owner.ancestors()):
            if op is function:
                break
            bounds = self.graph.sizes[function].bounds(op)
            if len(op.block.region.blocks) > 1 or not (bounds or op.name in ops.CHOICES):
                return False
            for low, high, step in bounds:
                if not (isinstance(low, int) and isinstance(high, int) and isinstance(step, int)):
                    return False
                total *= max(0, -((low - high) // max(step, 1)))
        if not isinstance(block.bytes, int) or not isinstance(total, int):
            return False
        if self._stack_bytes + total > STACK_BYTES_PER_CALL:
            return False
        self._stack_bytes += total
        return True

    def _lay_out_function(
        self, function: Op, hosts: dict[tuple[Op, str | None], list[Piece]]
    ) -> None:
        is_lent = function in self._borrowers or self._workspace
        kind = "heap" if not is_lent else "workspace" if is_entry(function) else "caller"
        blocks = self.blocks[function]
        for space, result, pieces in self._groups(function):
            like = Block(function, space, kind, self._alignment, result=result)
            blocks += lay_out(
                like, pieces, hosts.get((function, space), ()) if result is None else ()
            )
        if kind == "workspace" and not any(b.kind == kind and b.space is None for b in blocks):
            blocks.append(Block(function, None, kind, self._alignment))
        lent = (block for block in blocks if block.kind in ("workspace", "caller"))
        self.lent[function] = sorted(lent, key=lambda b: (b.result is None, b.space is None))
        for block in blocks:
            if isinstance(block.bytes, int) and block.bytes > _MAX_BYTES:
                message = f"the temporaries of this function take {block.bytes} bytes"
                raise self.facts.outline.error(function, f"{message}, more than an index holds")
